package golden_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
)

const triggerSetText = `[{"query": "Sales?", "should_trigger": true, "why": "direct"},
{"query": "Rain?", "should_trigger": false}]`

var _ = Describe("Loading other tools' files", func() {
	inScratchFolder()

	DescribeTable("reads a prompt that should not trigger as forbidding only that skill",
		func(path, text string) {
			suite := mustLoad(writeFile(path, text))
			Expect(contentOf(suite)).To(Equal([]golden.Case{
				{Input: "Sales?", Expect: []string{"orders"}},
				{Input: "Rain?", Not: []string{"orders"}},
			}))
			Expect(suite.Warnings).To(BeEmpty())
		},
		Entry("a trigger set of any name, for the skill whose folder holds it", "skills/orders/evals/mine.json", triggerSetText),
		Entry("a trigger set wrapped with its skill's name", "a.json", `{"skill_name": "orders", "evals": `+triggerSetText+"}"),
		Entry("a waza file, for the skill that it names", "skills/weather/trigger_tests.yaml",
			"skill: orders\nshould_trigger_prompts:\n  - {prompt: 'Sales?', confidence: high}\nshould_not_trigger_prompts:\n  - prompt: Rain?"),
		Entry("a waza file of bare prompts that names no skill", "skills/orders/a.yaml", "should_trigger_prompts: ['Sales?']\nshould_not_trigger_prompts: ['Rain?']"),
	)

	DescribeTable("refuses to guess",
		func(path, text, message string) {
			Expect(loadProblems(writeFile(path, text))).To(ConsistOf(HavePrefix(path + message)))
		},
		Entry("a missing should_trigger", "skills/orders/a.json", `[{"query": "x"}]`, ":1: should_trigger is missing"),
		Entry("a null should_trigger", "skills/orders/a.json", `[{"query": "x", "should_trigger": null}]`, ":1: should_trigger is missing"),
		Entry("an unclear should_trigger", "skills/orders/a.json", `[{"query": "x", "should_trigger": "maybe"}]`, `:1: should_trigger must be true or false, not "maybe"`),
		Entry("a missing query", "skills/orders/a.json", `[{"should_trigger": true}]`, ":1: query is missing or empty"),
		Entry("a prompt that is a list", "a.yaml", "skill: orders\nshould_trigger_prompts:\n- prompt: [x]", ":3: prompt must be text"),
		Entry("a trigger set outside any skill", "a.json", triggerSetText, ": the file does not say which skill it tests"),
		Entry("a misspelt skill", "a.yaml", "should_trigger_prompts: [x]\nskill: order", `:2: the skill that this file tests: "order" names no skill; did you mean "orders"?`),
	)

	It("does not give a skill's trigger set to the skill around it", func() {
		writeFile("skills/orders/inner/SKILL.md", "")
		Expect(loadProblems(writeFile("skills/orders/inner/eval_set.json", triggerSetText))).To(ConsistOf(ContainSubstring(`"inner" names no skill`)))
	})

	It("skips the positives of a hidden skill, with a warning", func() {
		suite := mustLoad(writeFile("skills/deploy/eval_set.json", triggerSetText))
		Expect(inputsOf(suite)).To(Equal([]string{"Rain?"}))
		Expect(messagesOf(suite.Warnings)).To(ConsistOf(HaveSuffix("deploy is hidden from routing, so its positives are skipped (1 of 2 prompts)")))
	})

	Describe("evals.json", func() {
		const text = `{"skill_name": "orders", "evals": [{"id": 1, "prompt": "Sales?", "assertions": ["has a total"]}]}`

		It("is read as positives when it is named, and says so", func() {
			suite := mustLoad("./"+writeFile("skills/orders/evals/evals.json", text), writeFile("skills/orders/cases.yaml", "- {input: x, not: orders}"), "skills")
			Expect(contentOf(suite)).To(ContainElement(golden.Case{Input: "Sales?", Expect: []string{"orders"}}))
			Expect(messagesOf(suite.Warnings)).To(ConsistOf(ContainSubstring("every prompt is read as a positive")))
		})

		It("has weak labels when it is found, under any name and in any usual place", func() {
			writeFile("golden/renamed.json", strings.Replace(text, "Sales", "Totals", 1))
			writeFile("evals/evals.json", strings.Replace(text, "Sales", "Sums", 1))
			writeFile("skills/orders/evals/evals.json", text)
			suite, err := loadProject(golden.Sources{Paths: []string{"golden"}})
			Expect(err).NotTo(HaveOccurred())
			Expect(inputsOf(suite)).To(ConsistOf("Sales?", "Totals?", "Sums?"))
			Expect(suite.Cases).To(HaveEach(HaveField("Weak", true)))
			Expect(suite.Warnings).To(BeEmpty())
		})

		It("may mark only its negatives", func() {
			writeFile("skills/orders/evals/evals.json",
				`{"evals": [{"prompt": "Sales?"}, {"prompt": "Rain?", "should_trigger": false}]}`)
			Expect(discover().Cases).To(HaveExactElements(
				HaveField("Expect", ConsistOf("orders")), HaveField("Not", ConsistOf("orders"))))
			Expect(discover().Warnings).To(BeEmpty())
		})

		It("is not reported as unread when it is both named and found", func() {
			path := writeFile("skills/orders/evals/evals.json", text)
			suite, err := loadProject(golden.Sources{Paths: []string{path}})
			Expect(err).NotTo(HaveOccurred())
			Expect(suite.Cases).To(ConsistOf(HaveField("Weak", false)))
			Expect(suite.PassedOver).To(BeEmpty())
			Expect(messagesOf(suite.Warnings)).NotTo(ContainElement(ContainSubstring("not read")))
		})

		It("leaves the id of a labelled case with the same prompt alone", func() {
			writeFile("skills/orders/evals/eval_set.json", triggerSetText)
			before := discover().Cases
			writeFile("skills/orders/evals/evals.json", text)
			Expect(discover().Cases).To(Equal(before))
		})

		DescribeTable("stops no run when it was found and is odd", func(text, why string) {
			path := writeFile("skills/orders/evals/evals.json", text)
			Expect(discover().Cases).To(BeEmpty())
			Expect(messagesOf(discover().PassedOver)).To(ConsistOf(And(HavePrefix(path), ContainSubstring(why))))
		},
			Entry("cut off", `{"evals": [`, ""),
			Entry("for another skill", `{"skill_name": "gone", "evals": [{"prompt": "x"}]}`, `"gone" names no skill`),
			Entry("with an empty prompt", `{"evals": [{"prompt": "x"}, {"prompt": ""}]}`, "prompt is missing"),
			Entry("in another shape", `[{"question": "x"}, {"question": "y"}]`, `input: "${row.question}"`),
		)
	})

	DescribeTable("uses a key that states which skill should fire", func(text string, want golden.Case) {
		want.Input = "x"
		suite := mustLoad(writeFile("skills/orders/a.yaml", text))
		Expect(contentOf(suite)).To(ConsistOf(want))
		Expect(messagesOf(suite.Warnings)).NotTo(ContainElement(ContainSubstring("ignored")))
	},
		Entry("a sibling", "- {query: x, should_trigger: false, expected_skill: weather}",
			golden.Case{Expect: []string{"weather"}, Not: []string{"orders"}}),
		Entry("null", "- {query: x, should_trigger: false, expectedSkill: null}",
			golden.Case{Expect: []string{"no_skill"}, Not: []string{"orders"}}),
		Entry("in waza", "should_not_trigger_prompts: [{prompt: x, should_route_to: refunds}]",
			golden.Case{Expect: []string{"refunds"}, Not: []string{"orders"}}),
		Entry("in evals", "evals: [{prompt: x, expected: refunds, expected_output: y}]", golden.Case{Expect: []string{"refunds"}}),
	)

	DescribeTable("warns once of such a key when it cannot be used", func(stated string) {
		row := "- {query: x, should_trigger: false, " + stated + "}\n"
		suite := mustLoad(writeFile("skills/orders/a.yaml", row+row))
		key, _, _ := strings.Cut(stated, ":")
		Expect(messagesOf(suite.Warnings)).To(ConsistOf(MatchRegexp(key + " is ignored.*and 1 more like it")))
	},
		EntryDescription("%s"),
		Entry(nil, "expected_skill: gone"), Entry(nil, "expected_skill: orders"), Entry(nil, "skill: weather"),
		Entry(nil, "forbidden_skills: [gone]"),
	)
})
