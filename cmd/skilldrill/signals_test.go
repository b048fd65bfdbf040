//go:build unix

package main

import (
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gexec"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/record"
)

func keyOf(request modelstub.Request) string {
	return strings.TrimPrefix(request.HTTP.Header.Get("Authorization"), "Bearer ")
}

var _ = Describe("A run that is stopped by a signal", Ordered, ContinueOnFailure, func() {
	const inFlight, cases = 4, 200
	var w *workspace
	var e *endpoint
	var unbroken outcome
	BeforeEach(func() {
		w, e = newShop(), serve(patchy)
		writeCases(cases/4, "invoices", "refunds", "shipping", "no_skill")
		unbroken = w.run(e)
		Expect(os.RemoveAll(record.StateDir)).To(Succeed())
	})
	start := func(key string, flags ...string) *gexec.Session {
		command := exec.Command(realBinary(), append(append(e.runArgs(), "--concurrency", strconv.Itoa(inFlight)), flags...)...)
		command.Env = []string{"OPENAI_BASE_URL=" + e.url, "OPENAI_API_KEY=" + key}
		session, err := gexec.Start(command, nil, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Kill().Wait() })
		return session
	}
	// stall starts a run, and returns once it has stored so many trials and hangs on the next ones.
	stall := func(answered int, flags ...string) *gexec.Session {
		var seen atomic.Int32
		e.become(func(request modelstub.Request) modelstub.Reply {
			if int(seen.Add(1)) > answered {
				return hanging()
			}
			return patchy(request)
		})
		session := start("stalled", flags...)
		Eventually(seen.Load).Should(BeEquivalentTo(answered + inFlight))
		Eventually(func() int { return len(latestRecord().Trials) }).Should(Equal(answered))
		return session
	}
	// The server may read a killed process's request late, so each process is known by its key.
	inputsUnder := func(key string) (inputs []string) {
		for _, request := range e.asked() {
			if keyOf(request) == key {
				inputs = append(inputs, request.Input)
			}
		}
		return inputs
	}
	expectResumeToAsk := func(calls int) {
		GinkgoHelper()
		e.become(patchy)
		Expect(w.run(e, "--resume").figures()).To(Equal(unbroken.figures()))
		Expect(inputsUnder("")).To(HaveLen(calls))
	}

	It("exits 130 on Ctrl-C, reports what was done, and saves no baseline", func() {
		session := stall(30, "--out", "out", "--save-baseline", "baseline.json")
		Eventually(session.Interrupt()).Should(gexec.Exit(exitInterrupted))
		got := outcome{Stdout: string(session.Out.Contents())}
		Expect(got.report()).To(And(HaveField("Finished", false), HaveField("Verdict", Not(Equal("pass")))))
		Expect(got.model()).To(And(HaveField("Trials", 30), HaveField("Errors", 0)))
		Expect("out/junit.xml").To(BeAnExistingFile())
		Expect("baseline.json").NotTo(BeAnExistingFile())
		expectResumeToAsk(cases - 30)
	})

	It("loses only the trials in flight to kill -9, and is not taken for finished", func() {
		Eventually(stall(30).Kill()).Should(gexec.Exit())
		Expect(w.skilldrill("report", "--format", "json").report()).To(And(HaveField("Finished", false), HaveField("Verdict", Not(Equal("pass")))))
		expectResumeToAsk(cases - 30)
	})

	It("gives the figures of an unbroken run after kill -9 at random moments, and never asks for a stored trial", func() {
		random := rand.New(rand.NewPCG(uint64(GinkgoRandomSeed()), 0))
		var stored []record.Trial
		for round := range 8 {
			key, moment, reached := strconv.Itoa(round), 1+random.Int32N(20), make(chan struct{})
			var seen atomic.Int32
			e.become(func(request modelstub.Request) modelstub.Reply {
				if keyOf(request) != key {
					return hanging()
				}
				switch n := seen.Add(1); {
				case n == moment:
					close(reached)
				case n > moment+inFlight: // a slow kill must not let the run finish
					return hanging()
				}
				return patchy(request)
			})
			session := start(key, "--resume")
			select {
			case <-reached:
			case <-session.Exited:
				Fail("the run ended before it was killed")
			}
			Eventually(session.Kill()).Should(gexec.Exit())
			run := latestRecord()
			for _, c := range run.Cases {
				if slices.ContainsFunc(stored, func(t record.Trial) bool { return t.Case == c.ID }) {
					Expect(inputsUnder(key)).NotTo(ContainElement(c.Input))
				}
			}
			Expect(len(run.Trials)).To(BeNumerically(">=", len(stored)))
			stored = run.Trials
		}
		expectResumeToAsk(cases - len(stored))
	})
})
