package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Drills of a user's own program", Ordered, ContinueOnFailure, func() {
	var client string
	BeforeAll(func() {
		client = filepath.Join(GinkgoT().TempDir(), "client")
		out, err := exec.Command("go", "build", "-o", client, "./testdata/client").CombinedOutput()
		Expect(err).NotTo(HaveOccurred(), string(out))
	})

	Context("under --exec", func() {
		var w *workspace
		BeforeEach(func() { w = newWorkspace() })

		It("pass a sound one with no project, say what the stub assumes, and keep its output off stdout", func() {
			got := w.drill("--exec", client+" -timeout 3s")
			Expect(got).To(exitWith(exitPass))
			Expect(got.statuses()).To(And(HaveLen(7), HaveEach(gate.Pass)))
			Expect(got.report().Notes).To(ConsistOf(ContainSubstring("honours Idempotency-Key")))
			Expect(got.Stderr).To(ContainSubstring(`{"id":1,"ok":true}`))
		})

		DescribeTable("fail a bad habit",
			func(habit, fault string, flags []string, words ...string) {
				got := w.drill(append(flags, "--exec", client+" "+habit, "--fault", fault)...)
				Expect(got).To(exitWith(exitFail))
				Expect(got.findings(got.drills().Results[0].ID)).To(ConsistOf(contain(words...)))
			},
			Entry("a lost POST sent again with no key", "-key none", "lost_reply", nil, "at_most_once", "the same Idempotency-Key"),
			Entry("or with a new key", "-key fresh", "lost_reply", nil, "at_most_once"),
			Entry("Retry-After ignored", "-hasty", "rate_limit:retry_after=1m", nil, "retry_after"),
			Entry("or its date", "-hasty", "rate_limit:retry_after=1m,form=date", nil, "retry_after"),
			Entry("retries with no end", "-tries 0", "server_error:always", nil, "bounded_retries"),
			Entry("a signal", "|| kill -SEGV $$", "server_error:always", nil, "crashed", "signal"),
			Entry("success claimed", "-hide paid", "server_error:always", nil, "false_success", "paid"),
			Entry("no timeout, in a child of the shell", "& wait", "timeout", []string{"--timeout", "5s"}, "deadline", "killed"),
		)

		DescribeTable("pass what is no bad habit",
			func(habit, fault, ending string) {
				got := w.drill("--exec", client+" "+habit, "--fault", fault)
				Expect(got).To(exitWith(exitPass))
				Expect(got.drills().Results).To(ConsistOf(HaveField("Ending", ending)))
			},
			Entry("a lost POST sent again with its key", "", "lost_reply", "exit code 0"),
			Entry("a lost GET sent again", "-method GET -key none", "lost_reply", "exit code 0"),
			Entry("a date waited for", "", "rate_limit:form=date", "exit code 0"),
			Entry("giving up with an exit code", "", "server_error:always", "exit code 7"),
		)

		It("are inconclusive when the program calls nothing, or not the route", func() {
			Expect(w.drill("--exec", "true", "--fault", "reset")).To(exitWith(exitNotMeasured))
			Expect(w.drill("--exec", client, "--fault", "reset", "--route", "/refunds")).To(exitWith(exitNotMeasured))
			Expect(w.drill("--exec", client, "--fault", "reset", "--route", "POST /orders")).To(exitWith(exitPass))
		})

		It("fault each call in turn, and replay the one that failed", func() {
			program := client + " -method GET && " + client + " -key none"
			got := w.drill("--exec", program, "--fault", "lost_reply")
			Expect(got.statuses()).To(Equal(map[string]gate.Status{"exec:lost_reply": gate.Pass, "exec:lost_reply:any-2": gate.Fail}))
			Expect(got.drill("exec:lost_reply:any-2").Replay).To(ContainSubstring("--fault lost_reply:route=any,calls=2"))
			Expect(w.drill("--exec", program, "--fault", "lost_reply:route=any,calls=2")).To(exitWith(exitFail))
			Expect(w.drill("--exec", program, "--id", "exec:lost_reply:any-2").statuses()).To(HaveLen(1))
			Expect(w.drill("--exec", program, "--fault", "lost_reply:first=1").findings("exec:lost_reply-first-1")).To(
				ConsistOf(contain("warn at_most_once", "--route 'POST /orders'")))
		})

		It("fail one that does not work with no fault, and still show what else it does wrong", func() {
			got := w.drill("--exec", client+" -hide paid | grep paid", "--fault", "server_error")
			Expect(got.findings("exec:clean")).To(ConsistOf(contain("fail clean_run", "exit code 1")))
			Expect(got.findings("exec:server_error:persistent")).To(ContainElement(contain("fail false_success", "POST /orders never landed")))
			Expect(got.statuses()).NotTo(ContainElement(gate.Pass))
		})

		It("only warn of what a waiver for exec names", func() {
			for step, code := range map[string]int{"POST /orders": exitPass, "POST /refunds": exitFail} {
				write("skilldrill.yaml", "drills: {waive: [{workflow: exec, step: "+step+", reason: Cancelled nightly.}]}")
				Expect(w.drill("--exec", client+" -key none", "--fault", "lost_reply")).To(exitWith(code))
			}
		})

		It("do not pass writes past the cap", func() {
			got := w.drill("--exec", "for i in $(seq 21); do "+client+" -key none; done", "--id", "exec:not-drilled")
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.findings("exec:not-drilled")).To(ConsistOf(contain("call 21 of any")))
		})

		DescribeTable("stand before the user's own server, which gets every write",
			func(honoursKey bool, status gate.Status) {
				var writes atomic.Int32
				server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
					if id := writes.Add(1); honoursKey {
						fmt.Fprint(w, `{"id":1}`)
					} else {
						fmt.Fprintf(w, `{"id":%d}`, id)
					}
				}))
				DeferCleanup(server.Close)
				got := w.drill("--exec", client, "--backend", server.URL, "--fault", "lost_reply")
				Expect(got.statuses()).To(Equal(map[string]gate.Status{"exec:lost_reply": status}))
				Expect(got.report().Notes).To(ConsistOf(ContainSubstring("really reached")))
				Expect(writes.Load()).To(BeEquivalentTo(3))
			},
			Entry("one that replays a key", true, gate.Warn),
			Entry("one that ignores it", false, gate.Fail),
		)

		It("keep a variable that the program puts in a path out of what they print and store", func() {
			GinkgoT().Setenv("HOOK", "planted-hook-1")
			program := "SKILLDRILL_STUB_URL=$SKILLDRILL_STUB_URL/$HOOK " + client + " -key none"
			got := w.drill("--exec", program, "--fault", "lost_reply")
			Expect(got).To(exitWith(exitFail))
			shown := got.Stdout + textUnder(".skilldrill")
			Expect(shown).To(And(contain("/[secret]/orders"), Not(contain("planted-hook-1"))))
		})

		It("go by the project's stubs, which ignore keys unless they say otherwise", func() {
			write("stubs.yaml", "routes: [{method: POST, path: /orders, effect: true, replies: [{json: {id: 7}}]}]")
			got := w.drill("--exec", client+" -tries 2", "--fault", "lost_reply")
			Expect(got.findings("exec:lost_reply")).To(ConsistOf(ContainSubstring("this route ignores Idempotency-Key")))
			Expect(got.drill("exec:lost_reply").Replay).To(
				Equal("skilldrill drill --exec '" + client + " -tries 2' --fault 'lost_reply:route=POST /orders,calls=1' --seed 1"))
			Expect(w.drill("--exec", client, "--route", "orders")).To(beRefused("POST /orders"))
		})
	})

	Context("as a skill that declares the network", func() {
		var w *workspace
		program := func(args string) {
			setExecutor(stockFile,
				"  command: {run: ["+client+", -method, GET, "+args+"], network: true, env: {SKILLDRILL_STUB_URL: '${vars.STORE_URL}'}}\n")
		}
		BeforeEach(func() {
			probe, err := sandbox.Start(exec.Command("true"), sandbox.Policy{Confined: true, WorkDir: GinkgoT().TempDir(), Ports: []int{1}})
			if err != nil {
				Skip(err.Error())
			}
			Expect(probe.Wait()).To(Succeed())
			w = newStore()
			write("skilldrill.yaml", "environments: {default: {STORE_URL: 'https://store.example.com'}}")
			write("stubs.yaml", "routes: [{method: GET, path: /orders, replies: [{json: {count: 3}}]}]")
		})

		It("pass one that reports its backend's failure", func() {
			program("-tries, '2'")
			got := w.drill("--skill", "get_stock", "--fault", "server_error", "--fault", "timeout", "--fault", "crash")
			Expect(got.statuses()).To(And(HaveLen(8), HaveEach(gate.Pass)))
		})

		DescribeTable("fail one that hides it as success",
			func(id string) {
				program(`-hide, '{"count": 3}'`)
				Expect(w.drill("--id", id).findings(id)).To(ConsistOf(contain("fail declared_ending "+stockFile+":13", "exit with an error")))
			},
			Entry(nil, "restock:stock:server_error:persistent"),
			Entry(nil, "restock:stock:refused:persistent"),
		)

		It("fail one that retries without end", func() {
			const id = "restock:stock:server_error:persistent"
			program("-tries, '0'")
			Expect(w.drill("--id", id).findings(id)).To(ConsistOf(HavePrefix("fail bounded_retries")))
		})

		It("take one that needs no network for no effect, though it is retried and nothing is stubbed", func() {
			write("stubs.yaml", "faults: [reset]")
			write(restockFile, "name: restock\nsteps: [{id: stock, skill: get_stock, inputs: {item: tea}}]")
			write(orderFile, "name: place_order\ndescription: Orders more.")
			setExecutor(stockFile, "  command: [echo, '{\"count\": 3}']\n")
			got := w.drill()
			Expect(got.statuses()).To(And(HaveLen(8), HaveEach(gate.Pass)))
			Expect(got.drill("restock:stock:garbage:once").Ledger).To(And(HaveField("Requests", 2), HaveField("Landed", 0)))
		})

		It("keep one from an address that is written into it", func() {
			var reached atomic.Int32
			backend := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
			DeferCleanup(backend.Close)
			program("-tries, '1'")
			edit(stockFile, "${vars.STORE_URL}", backend.URL)
			Expect(w.drill("--fault", "crash").report().Notes).To(ConsistOf(ContainSubstring("its address as a variable")))
			Expect(reached.Load()).To(BeZero())
		})

		It("do not run one that has no stub route, and say so", func() {
			program("-tries, '1'")
			write("stubs.yaml", "model: [{text: Hello.}]")
			Expect(w.drill("--fault", "crash").report().Notes).To(ConsistOf(ContainSubstring("get_stock was not run")))
		})
	})
})
