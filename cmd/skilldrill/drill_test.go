package main

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
)

var _ = Describe("Generated drills", func() {
	var w *workspace
	BeforeEach(func() { w = newStore() })

	It("pass a sound project that has no stubs and no cases, and reach nothing real", func() {
		var reached atomic.Int32
		backend := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { reached.Add(1) }))
		DeferCleanup(backend.Close)
		write("skilldrill.yaml", "environments: {default: {STORE_URL: '"+backend.URL+"'}}")
		w.env["STORE_TOKEN"] = "the-real-token"

		got := w.drill()
		Expect(got).To(exitWith(exitPass))
		Expect(got.statuses()).To(And(HaveEach(gate.Pass), HaveKey("restock:stock:malformed-form-html:persistent"), HaveKey("restock:order:lost_reply:once")))
		Expect(got.drills().Undrilled).To(BeEmpty())
		Expect(reached.Load()).To(BeZero())
		for _, result := range got.drills().Results {
			Expect(result.Ledger.Fired).To(HaveKey(result.Kind), result.ID)
		}
	})

	Context("on a write that is marked safe_retry", func() {
		const id = "restock:order:lost_reply:once"
		BeforeEach(func() { edit(orderFile, "no_auto_retry", "safe_retry") })

		It("fail when its backend ignores keys, name the line, and print a command that replays just that", func() {
			got := w.drill("--fault", "lost_reply", "--seed", "9")
			Expect(got).To(exitWith(exitFail))
			Expect(got.findings(id)).To(ConsistOf(contain("fail at_most_once "+orderFile+":6", "POST /orders took effect more than once", "no_auto_retry")))
			Expect(got.drill(id).Replay).To(Equal("skilldrill drill --id " + id + " --seed 9"))

			again := w.drill(strings.Fields(got.drill(id).Replay)[2:]...)
			Expect(again.statuses()).To(Equal(map[string]gate.Status{id: gate.Fail}))
			Expect(again.findings(id)).To(Equal(got.findings(id)))
		})

		It("pass with a waiver, and show its reason", func() {
			write("skilldrill.yaml", "drills: {waive: [{step: place_order, fault: lost_reply, reason: Doubles are cancelled nightly.}]}")
			got := w.skilldrill("drill", "--fault", "lost_reply")
			Expect(got).To(And(exitWith(exitPass), HaveField("Stdout", contain("Waived", "Doubles are cancelled nightly."))))
			Expect(w.drill("--fault", "stall")).To(exitWith(exitFail))
		})

		It("are in every report, and `report` draws them again", func() {
			got := w.skilldrill("drill", "--fault", "lost_reply", "--out", "out")
			Expect(got.Stdout).To(contain("FAIL: 2 drills failed", "x0.001", "restock:stock .", "restock:order F", "fix: "+orderFile+":6", "replay: skilldrill drill --id "+id))
			Expect(read("out/report.md")).To(contain("## FAIL", "| restock:order | F |"))
			Expect(read("out/junit.xml")).To(contain(`<testsuite name="drills" tests="4" failures="2"`, "replay: skilldrill drill"))
			Expect(read("out/report.json")).To(contain(`"format_version": 1`, `"verdict": "fail"`))
			Expect(read("out/record.jsonl")).To(contain(`"kind":"drill"`, `"factor":0.001`, `"doubled":true`))
			Expect(w.skilldrill("report")).To(And(exitWith(exitFail), HaveField("Stdout", got.Stdout)))
			Expect(w.skilldrill("report", "out").Stdout).To(Equal(got.Stdout))
		})
	})

	It("are inconclusive when a fault never fires", func() {
		got := w.drill("--fault", "reset:calls=5")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.findings("restock:stock:reset-calls-5")).To(ConsistOf(contain("inconclusive fired", "never fired")))
	})

	It("leave --resume, history and baselines alone", func() {
		write("cases.yaml", "cases: [{input: Counts what is in stock, expect: get_stock}]")
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
		golden, history := latestRecord().ID, w.skilldrill("history").Stdout
		Expect(w.drill("--fault", "reset", "--out", "out")).To(exitWith(exitPass))

		Expect(latestRecord().ID).To(Equal(golden))
		Expect(w.skilldrill("history").Stdout).To(Equal(history))
		Expect(w.skilldrill("run", "--baseline", "out")).To(beRefused("cannot be a baseline"))
		Expect(w.skilldrill("report", "out", "--save-baseline", "baseline.json").Stderr).To(ContainSubstring("baseline not saved"))
		Expect(w.skilldrill("run", "--resume").Stderr).To(ContainSubstring("run " + golden + " is finished"))
	})

	It("keep sensitive values out of the record", func() {
		edit(orderFile, "no_auto_retry", "safe_retry")
		edit(orderFile, "{count: {type: integer}}", "{count: {type: integer}, card: {type: string, sensitive: true}}")
		edit(restockFile, "inputs: {count:", "inputs: {card: card-4111, count:")
		Expect(w.drill("--fault", "lost_reply", "--out", "out")).To(exitWith(exitFail))
		Expect(read("out/record.jsonl") + read("out/report.json")).NotTo(ContainSubstring("card-4111"))
	})

	It("say in one line that there is no Docker, and fall back to nothing", func() {
		GinkgoT().Setenv("DOCKER_HOST", "unix://"+GinkgoT().TempDir()+"/absent.sock")
		got := w.drill("--containers")
		Expect(got).To(And(exitWith(exitNotMeasured), HaveField("Stdout", BeEmpty())))
		Expect(strings.Split(strings.TrimSpace(got.Stderr), "\n")).To(ConsistOf(ContainSubstring("Docker")))
	})

	DescribeTable("refuse bad input",
		func(settings string, flags []string, words ...string) {
			write("skilldrill.yaml", "drills: {"+settings+"}")
			Expect(w.drill(flags...)).To(beRefused(words...))
		},
		Entry("an unknown fault", "", []string{"--fault", "timout"}, "timeout"),
		Entry("an id that matches nothing", "", []string{"--id", "restock:stock:timeout:onse"}, "restock:stock:timeout:once"),
		Entry("a container's fault with no container", "", []string{"--fault", "kill"}, "--containers"),
		Entry("a route with no program", "", []string{"--route", "/orders"}, "--exec"),
		Entry("a waiver with no reason", "waive: [{step: order}]", nil, "skilldrill.yaml:1", "reason"),
		Entry("a waiver of no step", "waive: [{step: ordre, reason: x}]", nil, "skilldrill.yaml:1", "order"),
		Entry("a backend of no skill", "backends: [{image: x, port: 80, skills: [get_stok]}]", nil, "get_stock"),
	)
})
