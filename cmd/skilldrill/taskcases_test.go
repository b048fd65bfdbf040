package main

import (
	"encoding/json"
	"net/http"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/history"
)

func answering(body string) http.HandlerFunc { return modelstub.Raw(http.StatusOK, body) }

func hangs(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

var _ = Describe("The backends of a golden run", func() {
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		w.env["TOKEN"] = "token"
	})

	DescribeTable("a skill with side effects is reached only with --live",
		func(scope, approvals string) {
			remote := newBackend(answering(`{"sent": true}`))
			writeHTTPSkill("send", scope, "")
			write("workflows/notify.yaml", "{name: notify, steps: [{id: post, skill: send}]}")
			write("cases.yaml", "[{id: sent, workflow: notify, "+approvals+" expect: {output: {sent: true}}}]")
			Expect(w.judge()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("step post", "no stub", "--live"))))

			write("stubs.yaml", "routes: [{skill: send, replies: [{json: {sent: true}}]}]")
			Expect(w.judge()).To(exitWith(exitPass))
			Expect(remote.received()).To(BeEmpty())

			Expect(w.judge("--live").report()).To(And(HaveField("Verdict", "pass"), HaveField("Notes", ContainElement(HavePrefix("Live")))))
			Expect(remote.received()).To(HaveLen(1))
		},
		Entry("write", "write", ""),
		Entry("production", "production", "approvals: {post: approve},"),
		Entry("undeclared", "null", "approvals: {post: approve},"),
	)

	It("a live production skill is not approved unless its case says so", func() {
		remote := newBackend(answering(`{}`))
		writeHTTPSkill("send", "production", "")
		write("skills/send/cases.yaml", "[{id: sent, input: {}}]")
		Expect(w.judge("--live").details(gate.Fail)).To(HaveKeyWithValue("send:sent", ContainSubstring("HUMAN_APPROVAL")))
		Expect(remote.received()).To(BeEmpty())
	})

	DescribeTable("an outage of a real one is an error",
		func(handler http.HandlerFunc, step, expect string) {
			if remote := newBackend(handler); handler == nil {
				remote.Close()
			}
			writeHTTPSkill("fetch", "read_only", "runtime: {retry_policy: safe_retry}")
			write("workflows/report.yaml", "{name: report, steps: ["+step+"]}")
			write("cases.yaml", "[{id: a, workflow: report, expect: "+expect+"}]")
			got := w.judge()
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().WorkflowSuccess.Value).To(BeNil())
			Expect(got.details(gate.Inconclusive)).To(HaveKeyWithValue("report:a", ContainSubstring("step get")))
		},
		Entry("not a miss, when it is down", nil, "{id: get, skill: fetch}", "{}"),
		Entry("not a miss, on 503", modelstub.Raw(503, ""), "{id: get, skill: fetch}", "{}"),
		Entry("not a miss, on 401", modelstub.Raw(401, ""), "{id: get, skill: fetch}", "{}"),
		Entry("not a pass, for a case that expects to fail", modelstub.Raw(503, ""), "{id: get, skill: fetch}", "{state: FAILED}"),
		Entry("not a pass, for a case that expects to degrade", modelstub.Raw(503, ""), "{id: get, skill: fetch, on_failure: skip_and_notify}", "{degraded: true}"),
		Entry("when it outlasts its group", http.HandlerFunc(hangs), "{id: all, timeout_seconds: 0.05, parallel: [{id: get, skill: fetch}]}", "{}"),
		Entry("when the case expects that failure of another step", modelstub.Raw(503, ""),
			"{id: get, skill: fetch, on_failure: skip_and_notify}, {id: again, skill: fetch}", "{failure: {step: again, kind: server_error}}"),
	)

	It("a retry makes up for an outage, unless the case counts attempts", func() {
		var calls atomic.Int32
		newBackend(func(w http.ResponseWriter, _ *http.Request) {
			if calls.Add(1)%2 == 1 {
				w.WriteHeader(http.StatusServiceUnavailable)
			}
		})
		writeHTTPSkill("fetch", "read_only", "runtime: {retry_policy: safe_retry}")
		write("skills/fetch/cases.yaml", "[{id: any, input: {}}, {id: once, input: {}, expect: {attempts: {fetch: 1}}}]")
		Expect(w.judge("--id", "fetch:any")).To(exitWith(exitPass))
		Expect(w.judge("--id", "fetch:once")).To(exitWith(exitNotMeasured))
	})

	It("a stub's hours of backoff and timeouts are not waited out", func() {
		writeHTTPSkill("fetch", "read_only", "runtime: {retry_policy: safe_retry, timeout_seconds: 3600}")
		write("skilldrill.yaml", "tasks: {backoff_seconds: 3600}")
		write("stubs.yaml", "routes: [{skill: fetch, replies: [{status: 503}]}]")
		write("skills/fetch/cases.yaml", `
- {id: declared, input: {}, expect: {failure: {kind: server_error}, attempts: {fetch: 3}}}
- {id: scripted, input: {}, stubs: {fetch: [{error: timeout}, {data: {}}]}, expect: {attempts: {fetch: 2}}}`)
		Expect(w.judge()).To(exitWith(exitPass))
	})
})

var _ = Describe("Skill and workflow cases", func() {
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		writeManifest("double", "executor: {transform: {n: '${input.n * 2}'}}")
		writeManifest("negate", "executor: {transform: {n: '${-input.n}'}}")
		write("skills/double/test_cases.json", `[{"name": "two", "input": {"n": 2}, "expected_output": {"n": 4}}]`)
		write("skills/negate/cases.yaml", "[{id: two, input: {n: 2}, expect: {output: {n: -2}}}]")
		write("workflows/grow.yaml", "{name: grow, steps: [{id: twice, skill: double, inputs: '${input}'}]}")
		write("workflows/grow.cases.yaml", "[{id: three, workflow: grow, input: {n: 3}, expect: {output: {n: 6}}}]")
	})
	breakDouble := func() { edit("skills/double/manifest.yaml", "* 2", "+ 2") }

	It("are each one test in JUnit, and a line in Markdown", func() {
		breakDouble()
		suite := w.judge("--format", "junit").junit()
		Expect(suite.Cases).To(HaveLen(3))
		Expect(suite.Failures).To(Equal(1))
		Expect(w.judge("--format", "markdown").Stdout).To(contain("Workflow cases", "grow:three", "want 6, got 5", "from step twice", "grow.cases.yaml:1"))
	})

	It("fail against a baseline, which shows the flip", func() {
		Expect(w.judge("--save-baseline", "baseline.json")).To(exitWith(exitPass))
		breakDouble()
		for _, got := range []outcome{w.judge("--baseline", "baseline.json"), w.skilldrill("compare", "baseline.json", "latest", "--format", "json")} {
			Expect(got.failed()).To(ConsistOf("grow:three: workflow case"))
			Expect(got.report().Comparison.Models[0].Flips).To(ConsistOf(And(HaveField("ID", "grow:three"), HaveField("Worse", true))))
		}
	})

	It("fail even if they failed in the baseline too", func() {
		breakDouble()
		w.judge("--save-baseline", "baseline.json")
		Expect(w.judge("--baseline", "baseline.json")).To(exitWith(exitFail))
	})

	It("are in the history, with a row for each way that a skill was carried out", func() {
		w.judge()
		edit("skills/double/manifest.yaml", "* 2", "* 3")
		w.judge()
		var table history.Table
		Expect(json.Unmarshal([]byte(w.skilldrill("history", "double", "--format", "json").Stdout), &table)).To(Succeed())
		Expect(table.Rows).To(HaveExactElements(
			HaveField("Cells", HaveKeyWithValue("builtin", HaveField("Success", count(1, 1)))),
			HaveField("Cells", HaveKeyWithValue("builtin", HaveField("Success", count(0, 1)))),
		))
		Expect(w.skilldrill("history", "grow").Stdout).To(ContainSubstring("OK 0/1"))
	})

	Describe("under `skill test`", func() {
		It("are those of the skill and of the workflows that use it, whatever the routing thresholds", func() {
			write("skilldrill.yaml", "gates: {min_accuracy: 90%}")
			write("cases.yaml", "[{input: Twice two, expect: double}]")
			Expect(w.skilldrill("skill", "test", "double")).To(exitWith(exitPass))
			Expect(latestRecord().Cases).To(ConsistOf(HaveField("ID", "double:two"), HaveField("ID", "grow:three")))
			breakDouble()
			Expect(w.skilldrill("skill", "test")).To(exitWith(exitFail))
			Expect(w.skilldrill("skill", "test", "negate")).To(exitWith(exitPass))
		})

		It("must exist", func() {
			Expect(w.skilldrill("skill", "test", "doubel")).To(beRefused(`"double"`))
			Expect(w.skilldrill("skill", "tset")).To(beRefused(`"test"`))
		})
	})
})

var _ = Describe("A project that only routes", func() {
	It("runs, with a warning, beside tests and manifests that cannot be executed", func() {
		w := newWorkspace()
		writeSkill("skills/refunds", "Returns money for faulty goods.")
		write("skills/refunds/test_cases.json", `{"suites": {"any": "shape"}}`)
		write("skills/invoices/manifest.yaml", "name: invoices\ndescription: Sends bills.\nvalidation_rules: {business: [The total must add up]}\n")
		write("skills/invoices/test_cases.json", `[{"input": {}, "expected_output": {}}]`)
		write("cases.yaml", "[{input: Return my money for these faulty goods, expect: refunds}]")
		Expect(w.judge()).To(And(exitWith(exitPass), HaveField("Stderr", contain("refunds/test_cases.json: not run", "invoices/test_cases.json: not run"))))
		Expect(w.skilldrill("skill", "test")).To(beRefused("no skill or workflow cases"))
	})
})
