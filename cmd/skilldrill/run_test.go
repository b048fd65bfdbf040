package main

import (
	"encoding/json"
	"os"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/summary"
)

var _ = Describe("run", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(perfect) })

	It("prints the JSON that scripts rely on, and nothing else", func() {
		got := w.skilldrill("run", "--format", "json")
		Expect(got).To(And(exitWith(exitPass), HaveField("Stderr", "")))
		var printed map[string]any
		Expect(json.Unmarshal([]byte(got.Stdout), &printed)).To(Succeed())
		rate := And(HaveKey("value"), HaveKey("hits"), HaveKey("total"), HaveKey("low"), HaveKey("high"))
		Expect(printed).To(And(HaveKeyWithValue("format_version", 1.0), HaveKeyWithValue("verdict", "pass")))
		Expect(printed["models"]).To(ConsistOf(And(
			HaveKeyWithValue("model", "builtin"), HaveKeyWithValue("cases", 16.0), HaveKeyWithValue("trials", 16.0), HaveKeyWithValue("errors", 0.0),
			HaveKeyWithValue("accuracy", rate), HaveKeyWithValue("false_trigger_rate", rate),
			HaveKeyWithValue("recall_at", map[string]any{"1": 1.0, "5": 1.0, "10": 1.0}))))
	})

	It("runs several models side by side, and asks afresh every time", func() {
		for range 2 {
			got := w.run(e, "--model", "builtin", "--model", "openai:other", "--repeat", "2")
			Expect(got.report().Models).To(And(HaveLen(3), HaveEach(HaveField("Accuracy", count(24, 24)))))
		}
		Expect(e.asked()).To(HaveLen(2 * 2 * 32))
	})

	It("keeps one model's figures when another cannot be reached", func() {
		e.become(always(failing(401, "expired")))
		got := w.run(e, "--model", "builtin")
		Expect(got).To(exitWith(exitNotMeasured))
		Expect(got.report().Models[1].Accuracy).To(count(12, 12))
	})

	It("passes a repeated case on a majority, calls it flaky, and does not narrow the interval", func() {
		once := w.run(e).model().Accuracy
		Expect(w.run(e, "--repeat", "10").model().Accuracy.Low).To(Equal(once.Low))

		var asked atomic.Int32
		e.become(func(request modelstub.Request) modelstub.Reply {
			if request.Input == "refunds 1" && asked.Add(1) == 1 {
				return calling("shipping")
			}
			return perfect(request)
		})
		m := w.run(e, "--repeat", "3").model()
		Expect(m.Accuracy).To(count(35, 36))
		Expect(m.PassRate).To(count(16, 16))
		Expect(m.Flaky).To(ConsistOf("refunds-1"))
	})

	It("gives each skill's precision and recall, and who takes whose requests", func() {
		e.become(perfectBut(calling("shipping"), "refunds 1", "refunds 2", "no_skill 1"))
		m := w.run(e).model()
		Expect(m.Skills[1]).To(And(HaveField("Name", "refunds"), HaveField("Recall", count(2, 4)), HaveField("Precision", count(2, 2))))
		Expect(m.Skills[2]).To(And(HaveField("Precision", count(4, 7)), HaveField("FalseTriggerRate", count(1, 4))))
		Expect(m.Confusions).To(Equal([]summary.Confusion{{Expected: "refunds", Got: "shipping", Trials: 2}, {Expected: "no_skill", Got: "shipping", Trials: 1}}))
	})

	DescribeTable("counts a no_skill case that also names a skill once against that skill",
		func(project string, forbidding int) {
			write("skilldrill.yaml", project)
			write("golden/both.yaml", "- {input: hello, expect: no_skill, not: refunds}")
			e.become(perfectBut(calling("refunds"), "hello"))
			Expect(w.run(e).model().Skills[1].FalseTriggerRate).To(count(1, forbidding))
		},
		Entry("an ordinary skill", "repeat: 1", 5),
		Entry("a neutral one", "neutral_skills: [refunds]", 1),
	)

	It("shows a positive that called nothing with the model's text", func() {
		e.become(perfectBut(modelstub.Reply{Text: "Which order?"}, "refunds 2"))
		Expect(w.run(e, "--format", "table").Stdout).To(contain("golden/refunds.yaml:3 called nothing", "< Which order?"))
	})

	It("prices the tokens where prices are given", func() {
		Expect(w.run(e).model().Cost).To(BeNil())
		write("skilldrill.yaml", "models: {'openai:stub': {prices: {input: 2, output: 10}}}")
		m := w.run(e).model()
		Expect(m.Tokens.Input).To(BeNumerically(">", 0))
		Expect(*m.Cost).To(BeNumerically("~", float64(2*m.Tokens.Input+10*m.Tokens.Output)/1e6))
	})

	DescribeTable("judges 9 of 12, with flags over the project file",
		func(code int, project string, flags ...string) {
			write("skilldrill.yaml", project)
			e.become(perfectBut(calling("refunds", "shipping"), "refunds 1", "invoices 1", "shipping 1"))
			Expect(w.run(e, flags...)).To(exitWith(code))
		},
		Entry("by default", exitFail, "# nothing set"),
		Entry("at exactly its threshold", exitPass, "gates: {min_accuracy: 3/4}"),
		Entry("just under it", exitFail, "gates: {min_accuracy: 3/4}", "--min-accuracy", "75.01%"),
		Entry("with a floor on each skill", exitFail, "gates: {min_accuracy: 0.5}", "--min-skill-accuracy", "8/10"),
	)

	It("fails on one critical case", func() {
		edit("golden/refunds.yaml", "id: refunds-1,", "id: refunds-1, critical: true,")
		e.become(perfectBut(calling("shipping"), "refunds 1"))
		Expect(w.run(e).failed()).To(ConsistOf("refunds-1: critical case"))
	})

	It("fails despite errors only when they could not have saved the gate", func() {
		wrong := perfectBut(calling("shipping"), "refunds")
		e.become(func(request modelstub.Request) modelstub.Reply {
			if strings.HasPrefix(request.Input, "no_skill") {
				return failing(400, "rejected")
			}
			return wrong(request)
		})
		Expect(w.run(e)).To(exitWith(exitFail))
	})

	DescribeTable("filters cases, still offers every skill, and calls the run partial",
		func(inputs []string, flags ...string) {
			write("golden/extra.yaml", "- {input: refunds now, not: invoices, tags: [smoke]}")
			Expect(w.run(e, flags...).report()).To(And(HaveField("Partial", true), HaveField("Reason", ContainSubstring("partial: "+flags[0]))))
			Expect(e.inputs()).To(ConsistOf(inputs))
			Expect(e.asked()).To(HaveEach(HaveField("Tools", HaveLen(3))))
		},
		Entry("by skill", []string{"invoices 1", "invoices 2", "invoices 3", "invoices 4", "refunds now"}, "--skill", "invoices"),
		Entry("by tag", []string{"refunds now"}, "--tag", "smoke"),
		Entry("by id", []string{"refunds 1", "shipping 2"}, "--id", "refunds-1,shipping-2"),
		Entry("by a wildcard and a skill", []string{"refunds 3"}, "--skill", "refunds", "--id", "*-3"),
	)

	It("names what the verdict does not cover", func() {
		Expect(os.Remove("golden/refunds.yaml")).To(Succeed())
		Expect(os.Remove("golden/no_skill.yaml")).To(Succeed())
		Expect(w.run(e).report().Reason).To(contain("1 of 3 skills has no cases", "false triggers not judged"))
	})
})

var _ = Describe("Bad input", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() { w, e = newShop(), serve(perfect) })
	AfterEach(func() { Expect(e.asked()).To(BeEmpty()) })

	It("is reported all at once, with file, line and the nearest name, before any call", func() {
		write("skilldrill.yaml", "repeet: 2\nneutral_skills: [shiping]\n")
		write("skills.yaml", shopSkills+"  - {name: extra, description: More., exampels: [x]}\n")
		write("golden/bad.yaml", "- {input: a, expect: refund}\n- {input: b, expcet: refunds}\n")
		Expect(w.run(e, "--api-key-env", "UNSET", "--baseline", "missing.json")).To(beRefused(
			"skilldrill.yaml:1", `"repeat"`, "skilldrill.yaml:2", `"shipping"`, "skills.yaml:5", `"examples"`,
			"golden/bad.yaml:1", `"refunds"`, "golden/bad.yaml:2", `"expect"`, "UNSET", "missing.json"))
		Expect(".skilldrill").NotTo(BeADirectory())
	})

	DescribeTable("in a flag exits 2",
		func(words string, flags ...string) { Expect(w.run(e, flags...)).To(beRefused(words)) },
		Entry(nil, `"--repeat"`, "--repet", "2"),
		Entry(nil, "repeat must be from 1", "--repeat", "0"),
		Entry(nil, "write it as 8/10", "--min-accuracy", "80"),
		Entry(nil, "not a time above zero", "--timeout", "-1s"),
		Entry(nil, `"junit"`, "--format", "junt"),
		Entry(nil, `did you mean "junit"`, "--format", "xml"),
		Entry(nil, "openai:gpt-4", "--model", "gpt-4"),
		Entry(nil, `"refunds"`, "--skill", "shipping,refund"),
		Entry(nil, "no case matches all of", "--skill", "refunds", "--id", "shipping-1"),
		Entry(nil, "a false-trigger threshold is set", "--skill", "refunds", "--max-false-trigger", "5%"),
		Entry(nil, "nowhere.md", "--system-prompt", "nowhere.md"),
		Entry(nil, "nowhere.yaml", "--config", "nowhere.yaml"),
		Entry(nil, "not a shard", "--shard", "3/2"),
		Entry(nil, "--blame needs a baseline", "--blame"),
		Entry(nil, "--offline needs recorded replies", "--offline"),
		Entry(nil, "a cost cap needs prices", "--max-cost", "1"),
		Entry(nil, "max_cost must be above 0", "--max-cost", "NaN"),
		Entry(nil, "not a directory", "--out", "skills.yaml/out"),
		Entry(nil, "all read as cases", "--save-baseline", "golden/baseline.json"),
		Entry(nil, "all read as cases", "--cache", "golden/replies"),
		Entry(nil, "all read as cases", "--out", "golden"),
	)

	It("includes a setting that skilldrill sends itself", func() {
		write("skilldrill.yaml", "models:\n  openai:stub:\n    settings: {stream: true}\n")
		Expect(w.run(e)).To(beRefused("skilldrill.yaml:", `cannot hold "stream"`))
	})

	It("includes an endpoint given to builtin, which would ignore it", func() {
		Expect(w.skilldrill("run", "--base-url", e.url)).To(beRefused("need a language model"))
	})

	It("includes a path with no flag", func() {
		Expect(w.skilldrill("run", "golden")).To(beRefused(`takes no argument such as "golden"`, "--cases"))
	})

	It("includes a slip in a model's prefix", func() {
		Expect(w.skilldrill("run", "--model", "opnai:x")).To(beRefused(`did you mean "openai:x"?`))
	})

	It("includes an unknown verb", func() {
		Expect(w.skilldrill("rnu")).To(beRefused("unknown command", "run"))
	})
})
