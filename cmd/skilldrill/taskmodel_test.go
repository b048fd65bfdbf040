package main

import (
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/gate"
)

// greeter is rude in its first so many replies, and polite after that.
func greeter(rude int32) modelstub.Model {
	var seen atomic.Int32
	return func(modelstub.Request) modelstub.Reply {
		if seen.Add(1) <= rude {
			return modelstub.Reply{Text: "Go away."}
		}
		return modelstub.Reply{Text: "Hello."}
	}
}

var _ = Describe("Cases that depend on a model", func() {
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		writeManifest("greet", "executor: {model: {prompt: 'Greet ${input.who}'}}")
		writeManifest("shout", "executor: {transform: {text: '${input.text.upperAscii()}'}}")
		write("skills/shout/cases.yaml", "[{id: hi, input: {text: hi}, expect: {output: {text: HI}}}]")
		write("workflows/welcome.yaml", `{name: welcome, description: Welcomes a guest., steps: [
  {id: write, skill: greet, inputs: {who: the guest}}, {id: loud, skill: shout, inputs: '${write.output.data}'}]}`)
		write("cases.yaml", "[{id: polite, workflow: welcome, expect: {output: {text: HELLO.}}}]")
	})

	DescribeTable("need 8 of 10 trials, and every figure counts all ten",
		func(rude, code, failures int) {
			got := w.run(serve(greeter(int32(rude))))
			Expect(got).To(exitWith(code))
			Expect(got.model()).To(And(HaveField("WorkflowSuccess", count(10-rude, 10)), HaveField("SkillSuccess", count(1, 1)), HaveField("Planned", 11), HaveField("Calls", 10)))
			Expect(w.skilldrill("report", "--format", "junit").junit().Failures).To(Equal(failures))
		},
		Entry(nil, 2, exitPass, 0),
		Entry(nil, 3, exitFail, 1),
	)

	It("are tried ten times for a threshold with no number of trials in it", func() {
		edit("cases.yaml", "expect:", "pass: 70%, expect:")
		Expect(w.run(serve(greeter(3)))).To(exitWith(exitPass))
	})

	It("are judged on each model alone", func() {
		write("skilldrill.yaml", "models:\n  kind: {model: a, base_url: "+serve(greeter(0)).url+"}\n  rude: {model: b, base_url: "+serve(greeter(4)).url+"}\n")
		got := w.judge().report()
		Expect(got.Models).To(HaveExactElements(HaveField("WorkflowSuccess", count(10, 10)), HaveField("WorkflowSuccess", count(6, 10))))
		Expect(got.Gates).To(ContainElement(And(HaveField("Status", gate.Fail), HaveField("Model", "rude"), HaveField("Detail", contain("6/10", "from step loud")))))
		Expect(got.Reason).To(HavePrefix("1 gate failed"))
	})

	It("run once on builtin, against the stub model, and are an error without one", func() {
		Expect(w.judge().details(gate.Inconclusive)).To(HaveKeyWithValue("welcome:polite", ContainSubstring("needs a language model")))
		write("stubs.yaml", "model: [{text: Hello.}]")
		Expect(w.judge().model().WorkflowSuccess).To(count(1, 1))
	})

	DescribeTable("are errors when the model gives no answer, even if a fallback covers for it",
		func(reply modelstub.Reply) {
			writeManifest("canned", "executor: {transform: {text: Hello.}}")
			edit("workflows/welcome.yaml", "skill: greet,", "skill: greet, on_failure: {fallback: canned},")
			edit("cases.yaml", "expect: {", "expect: {degraded: true, ")
			got := w.run(serve(always(reply)))
			Expect(got).To(exitWith(exitNotMeasured))
			Expect(got.model().Errors).To(Equal(10))
		},
		Entry("a refused key", failing(401, "no")),
		Entry("a refused request", failing(400, "no")),
		Entry("a reply that is cut off", modelstub.Reply{Text: "Hel", CutOff: true}),
	)

	It("give up on a model that keeps outlasting their step's timeout", func() {
		edit("workflows/welcome.yaml", "skill: greet,", "skill: greet, timeout_seconds: 0.05,")
		got := w.run(serve(always(hanging())), "--repeat", "40")
		Expect(got).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("gave up on the model"))))
		Expect(got.model()).To(And(HaveField("Errors", 40), HaveField("Calls", BeNumerically("<", 20))))
	})

	It("are replayed from the cache, each trial with its own reply, until the prompt changes", func() {
		e := serve(greeter(2))
		recorded := w.run(e, "--cache", "replies")
		replayed := w.run(e, "--cache", "replies", "--offline")
		Expect(replayed.figures()).To(Equal(recorded.figures()))
		Expect(replayed.report().Notes).To(ContainElement(ContainSubstring("10 of 10 replies were reused")))
		edit("skills/greet/manifest.yaml", "Greet", "Welcome")
		Expect(w.run(e, "--cache", "replies", "--offline")).To(exitWith(exitNotMeasured))
		Expect(e.asked()).To(HaveLen(10))
	})

	It("stop at a cap, and resume with only the trials that are left", func() {
		e := serve(greeter(0))
		Expect(w.run(e, "--dry-run").Stdout).To(ContainSubstring(`"calls": 10`))
		Expect(w.run(e, "--max-calls", "4")).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("cap of 4 calls"))))
		Expect(w.run(e, "--resume")).To(exitWith(exitPass))
		Expect(e.asked()).To(HaveLen(10))
	})

	It("are not resumed after a change to what they run", func() {
		e := serve(greeter(0))
		w.run(e, "--max-calls", "4")
		edit("skills/greet/manifest.yaml", "Greet", "Welcome")
		Expect(w.run(e, "--resume")).To(beRefused("changed since"))
	})

	It("give merged shards the verdict of one run", func() {
		e := serve(greeter(0))
		w.run(e, "--save-baseline", "baseline.json")
		e.become(greeter(10))
		w.run(e, "--shard", "1/2", "--out", "one")
		w.run(e, "--shard", "2/2", "--out", "two")
		merged := w.skilldrill("merge", "one", "two", "--baseline", "baseline.json", "--format", "json")
		Expect(merged.failed()).To(ContainElement("task success regression"))
	})

	It("keep their trials in a baseline, so that two baselines can be compared", func() {
		w.run(serve(greeter(0)), "--save-baseline", "before.json")
		w.run(serve(greeter(1)), "--save-baseline", "close.json")
		w.run(serve(greeter(6)), "--accept", "--save-baseline", "worse.json")
		Expect(w.skilldrill("compare", "before.json", "close.json")).To(exitWith(exitPass))
		Expect(w.skilldrill("compare", "before.json", "worse.json")).To(And(exitWith(exitFail), HaveField("Stdout", contain("1 lost", "task success 100.0% (10/10) -> 40.0% (4/10)"))))
	})

	It("may be routed by the model", func() {
		write("cases.yaml", "[{id: routed, plan: router, input: A guest is here, expect: {workflow: welcome}}]")
		choosing := func(tool string) modelstub.Model {
			return func(request modelstub.Request) modelstub.Reply {
				if len(request.Tools) > 0 {
					return modelstub.Reply{Calls: []string{tool}, Arguments: `{"text": "hi"}`}
				}
				return modelstub.Reply{Text: "Hello."}
			}
		}
		Expect(w.run(serve(choosing("welcome")))).To(exitWith(exitPass))
		Expect(w.run(serve(choosing("shout"))).details(gate.Fail)).To(HaveKeyWithValue("routed", ContainSubstring("shout was chosen; expected welcome")))

		writeHTTPSkill("send", "write", "")
		Expect(w.run(serve(choosing("send")))).To(exitWith(exitFail), "a wrong choice is a miss even if it cannot be run")
	})

	It("may be planned by the model, whose reply is kept when it names no real skill", func() {
		write("cases.yaml", "[{id: planned, plan: model, input: hi, expect: {steps: [shout], output: {text: HI}}}]")
		plan := `{"steps": [{"id": "one", "skill": "shout", "inputs": {"text": "${user_input}"}}]}`
		Expect(w.run(serve(always(modelstub.Reply{Text: plan})))).To(exitWith(exitPass))
		got := w.run(serve(always(modelstub.Reply{Text: strings.Replace(plan, "shout", "yell", 1)})), "--out", "out")
		Expect(got.details(gate.Fail)).To(HaveKeyWithValue("planned", ContainSubstring(`unknown skill "yell"`)))
		Expect(read("out/record.jsonl")).To(ContainSubstring(`\"skill\": \"yell\"`))
	})
})
