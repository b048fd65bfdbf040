package main

import (
	"fmt"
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

	DescribeTable("show how the task ends",
		func(id, ending string, requests, effects int) {
			Expect(w.drill("--id", id).drill(id)).To(And(HaveField("Ending", HavePrefix(ending)), HaveField("Ledger.Requests", requests), HaveField("Ledger.Landed", effects)))
		},
		Entry("a read is retried", "restock:stock:timeout:once", "DONE", 3, 1),
		Entry("as often as it may be", "restock:stock:stall:persistent", "FAILED at step stock (timeout", 3, 0),
		Entry("but not with expired credentials", "restock:stock:expired_credentials:once", "FAILED at step stock", 1, 0),
		Entry("after a real Retry-After", "restock:stock:rate_limit-form-date:once", "DONE", 3, 1),
		Entry("a write in doubt waits for a person", "restock:order:lost_reply:once", "HUMAN_APPROVAL at step order", 2, 1),
		Entry("and one that was never sent fails", "restock:order:refused:once", "FAILED at step order (unreachable", 2, 0),
	)

	It("never time a healthy step out, however short its timeout", func() {
		edit(stockFile, "safe_retry", "safe_retry, timeout_seconds: 0.001")
		Expect(w.drill("--fault", "latency", "--skill", "get_stock").drills().Results).To(HaveEach(And(HaveField("Ending", "DONE"), HaveField("Ledger.Requests", 2))))
	})

	It("hit one member of a group alone, and keep to the group's timeout", func() {
		write(restockFile, `name: restock
steps:
  - id: both
    timeout_seconds: 40
    join: {on_conflict: first}
    parallel:
      - {id: tea, skill: get_stock, inputs: {item: tea}}
      - {id: rice, skill: get_stock, inputs: {item: rice}}`)
		got := w.drill("--fault", "refused", "--fault", "timeout", "--skill", "restock")
		Expect(got).To(exitWith(exitPass))
		Expect(got.drill("restock:tea:refused:persistent")).To(And(HaveField("Ending", "DONE, degraded"), HaveField("Ledger.Requests", 3+1)))
		Expect(got.drill("restock:tea:timeout:persistent")).To(And(HaveField("Ending", "DONE, degraded"), HaveField("Ledger.Requests", 2+1)))
	})

	It("say why a skill with no scope is taken for a write", func() {
		const id = "restock:stock:lost_reply:once"
		edit(stockFile, "auth: {scope: read_only}\n", "")
		Expect(w.drill("--id", id).findings(id)).To(ConsistOf(contain("fail at_most_once", "add auth: {scope: read_only}")))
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

		It("pass when it honours them", func() {
			write("stubs.yaml", "routes: [{skill: place_order, idempotency_key: honoured, replies: [{json: {id: a}}]}]")
			got := w.drill("--fault", "lost_reply")
			Expect(got).To(exitWith(exitPass))
			Expect(got.drill(id)).To(And(HaveField("Ending", "DONE"), HaveField("Ledger.Requests", 3), HaveField("Ledger.Landed", 1)))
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

	Context("with a schema that is too loose", func() {
		const id = "restock:stock:wrong_value:once"
		BeforeEach(func() { edit(stockFile, ", minimum: 0", "") })

		It("fail when a wrong value reaches a write, and name the field's line", func() {
			got := w.drill("--fault", "wrong_value")
			Expect(got).To(exitWith(exitFail))
			Expect(got.findings(id)).To(ConsistOf(contain("fail bad_data "+stockFile+":9", "wrong_value in count", "what step order wrote", "minimum: 0")))
		})

		It("fail even if the write's stub has no reply for that value", func() {
			write("stubs.yaml", "routes: [{skill: place_order, replies: [{when: body.count >= 0, json: {id: a}}]}]")
			Expect(w.drill("--fault", "wrong_value").statuses()).To(HaveKeyWithValue(id, gate.Fail))
		})

		It("fail when it reaches the write of any one scenario", func() {
			edit(restockFile, "  - {id: order,", `  - {id: usual, when: "input.item == 'rice'", skill: place_order, inputs: {count: 5}}
  - {id: order, when: "input.item == 'tea'",`)
			write("cases.yaml", "workflow: restock\ncases: [{id: rice, input: {item: rice}}, {id: tea, input: {item: tea}}]")
			Expect(w.drill("--id", id).drill(id)).To(And(HaveField("Status", gate.Fail), HaveField("Scenario", "the case restock:tea")))
		})

		It("fail when it reaches a prompt that a write follows", func() {
			write("skills/decide/manifest.yaml", `name: decide
description: Decides how many to order.
output_schema: {type: object, required: [count], properties: {count: {type: integer}}}
executor: {model: {prompt: "We have ${input.have}."}}`)
			edit(restockFile, `  - {id: order, skill: place_order, inputs: {count: "${stock.`, `  - {id: think, skill: decide, inputs: {have: "${stock.output.data.count}"}}
  - {id: order, skill: place_order, inputs: {count: "${think.`)
			Expect(w.drill("--fault", "wrong_value").findings(id)).To(ConsistOf(contain("fail bad_data", "the prompt of step think, after which step order wrote")))
		})

		It("only warn when it reaches the task's output", func() {
			edit(restockFile, `"${stock.output.data.count}"}}`, "5}}\noutput: {had: '${stock.output.data.count}'}")
			got := w.drill("--fault", "wrong_value")
			Expect(got).To(exitWith(exitPass))
			Expect(got.findings(id)).To(ConsistOf(contain("warn bad_data", "changed the task's output")))
		})

		It("pass when a later step's own schema stops it", func() {
			edit(orderFile, "{count: {type: integer}}", "{count: {type: integer, minimum: 0}}")
			Expect(w.drill("--fault", "wrong_value").statuses()).To(HaveEach(gate.Pass))
		})
	})

	It("fail a mapping that makes a success of an error, and only warn where nothing says what a success is", func() {
		const id = "restock:order:hidden_error:persistent"
		edit(orderFile, "/orders\",", "/orders\", reply: {id: sent},")
		Expect(w.drill("--id", id).findings(id)).To(ConsistOf(contain("fail declared_ending "+orderFile+":8", "error_when")))
		write(orderFile, strings.Replace(orderManifest, "required: [id], ", "", 1))
		Expect(w.drill("--id", id).findings(id)).To(ContainElement(HavePrefix("warn declared_ending")))
		Expect(w.drill("--id", id)).To(exitWith(exitPass))
	})

	It("warn of a step that may be skipped, though the next cannot do without it", func() {
		const id = "restock:stock:reset:persistent"
		edit(restockFile, "skill: get_stock,", "skill: get_stock, on_failure: skip_and_notify,")
		Expect(w.drill("--id", id).findings(id)).To(ConsistOf(contain("warn declared_ending "+restockFile+":3", "placeholder")))
	})

	It("give the same faults and verdicts for the same seed, and others for another", func() {
		fired := func(seed string) map[string]string {
			seen := map[string]string{}
			got := w.drill("--fault", "reset:probability=0.5", "--fault", "server_error:probability=0.5,status=500", "--fault", "malformed:probability=0.7", "--seed", seed)
			for _, result := range got.drills().Results {
				seen[result.ID] = fmt.Sprint(result.Ledger.Fired, result.Status)
			}
			return seen
		}
		first := fired("1")
		Expect(fired("1")).To(Equal(first))
		Expect([]map[string]string{fired("2"), fired("3")}).To(ContainElement(Not(Equal(first))))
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
		Expect(w.skilldrill("run", "--resume").Stdout).To(ContainSubstring("Resumed: 1 trial"))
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
