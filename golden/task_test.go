package golden_test

import (
	"context"
	"errors"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

// writeTill writes the skills halve, note and probe, and the workflow split, which runs the first two.
func writeTill() {
	writeFile("skills/halve/manifest.yaml", `{name: halve, description: Halves., validation_rules: {business: ["input.n >= 0"]},
  runtime: {retry_policy: safe_retry}, executor: {transform: {half: "${input.n / 2}", of: "${input.n}"}}}`)
	writeFile("skills/note/manifest.yaml", `{name: note, description: Notes., executor: {transform: {noted: true}}}`)
	writeFile("skills/probe/manifest.yaml", `{name: probe, description: Probes., output_schema: {properties: {status: {}}}, executor: {transform: {status: error}}}`)
	writeFile("workflows/split.yaml", `name: split
steps:
  - {id: cut, skill: halve, inputs: {n: "${input.n}"}}
  - {id: confirm, when: input.n > 100, approval: "So much?"}
  - {id: log, skill: note, on_failure: skip_and_notify}
output: {half: "${cut.output.data.half}", of: "${cut.output.data.of}"}`)
}

func bindFile(path, text string) (*golden.Suite, *workflow.Library, error) {
	GinkgoHelper()
	catalogue, err := skills.Load("skills")
	Expect(err).NotTo(HaveOccurred())
	library, err := workflow.Load(catalogue, workflow.DefaultPolicy(), "workflows")
	Expect(err).NotTo(HaveOccurred())
	suite, err := golden.Load(catalogue, writeFile(path, text))
	return suite, library, errors.Join(err, suite.Bind(library, func(string) string { return "" }))
}

// mismatchesOf runs the only case of a file.
func mismatchesOf(path, text string) []string {
	GinkgoHelper()
	suite, library, err := bindFile(path, text)
	Expect(err).NotTo(HaveOccurred())
	Expect(suite.Cases).To(HaveLen(1))
	trial := suite.Cases[0].Task.NewTrial(false)
	running := engine.New(engine.Config{Library: library}).Start(context.Background(), trial.Request(1))
	Expect(trial.AnswerQuestions(context.Background(), running)).To(Succeed())
	return trial.Mismatches(running, running.Trace())
}

var _ = Describe("Skill and workflow cases", func() {
	inScratchFolder()
	BeforeEach(writeTill)
	split := func(fields string) string { return "[{workflow: split, " + fields + "}]" }

	DescribeTable("pass",
		func(fields string) { Expect(mismatchesOf("cases.yaml", split(fields))).To(BeEmpty()) },
		Entry("with no expectation, when the task is done", "input: {n: 4}"),
		Entry("with the user's text beside the input", "user_input: Halve it., input: {n: 4}"),
		Entry("with rows in the input that look like requests", "input: {n: 4, mails: [{text: Hello there}]}"),
		Entry("on a subset", "input: {n: 4}, expect: {output: {half: 2}}"),
		Entry("on an exact output", "input: {n: 4}, expect: {output_exact: {half: 2, of: 4}}"),
		Entry("within a tolerance", "input: {n: 4}, expect: {output: {half: 2.01}, tolerance: 0.01}"),
		Entry("on checks", "input: {n: 4}, expect: {check: ['output.half * 2 == input.n', 'steps.cut.input.n == 4', 'size(notices) == 0']}"),
		Entry("on the steps taken", "input: {n: 4}, expect: {steps: [cut, log]}"),
		Entry("on a failure", "input: {n: -1}, expect: {failure: {step: cut, kind: rule_broken, class: engineering, contains: input.n}}"),
		Entry("on a failure whose step is named by its skill", "input: {n: -1}, expect: {failure: {step: halve}}"),
		Entry("on a degraded result", "input: {n: 4}, stubs: {log: {error: crashed}}, expect: {degraded: true}"),
		Entry("on stubs in turn", "input: {n: 4}, stubs: {halve: [{error: timeout}, {data: {half: 9, of: 4}}]}, expect: {output: {half: 9}, attempts: {cut: 2}}"),
		Entry("on a stub that is too slow", "input: {n: 4}, stubs: {cut: {data: {}, takes: 31}}, expect: {failure: {kind: timeout}, attempts: {cut: 3}}"),
		Entry("while waiting for a person", "input: {n: 200}, expect: {state: human_approval}"),
		Entry("after an approval", "input: {n: 200}, approvals: {confirm: approve}, expect: {steps: [cut, confirm, log]}"),
		Entry("after a denial", "input: {n: 200}, approvals: {confirm: deny}, expect: {state: REJECTED}"),
	)

	DescribeTable("miss",
		func(fields, message string) {
			Expect(mismatchesOf("cases.yaml", split(fields))).To(ConsistOf(ContainSubstring(message)))
		},
		Entry("on a failure that is not expected", "input: {n: -1}", "FAILED at step cut (rule_broken"),
		Entry("on a wait that is not expected", "input: {n: 200}", "HUMAN_APPROVAL at step confirm"),
		Entry("on success, when a failure is expected", "input: {n: 4}, expect: {failure: {}}", "expected a failure"),
		Entry("on a failure of another step", "input: {n: -1}, expect: {failure: {step: log}}", "expected log"),
		Entry("on a failure of another kind", "input: {n: -1}, expect: {failure: {kind: timeout}}", "expected timeout"),
		Entry("on a degraded result that is not expected", "input: {n: 4}, stubs: {log: {error: crashed}}", "degraded: step log"),
		Entry("on a whole result, when it should be degraded", "input: {n: 4}, expect: {degraded: true}", "expected it degraded"),
		Entry("on another value", "input: {n: 4}, expect: {output: {half: 3}}", "half: want 3, got 2 (from step cut)"),
		Entry("on another type", "input: {n: 4}, expect: {output: {half: '2'}}", `want "2", got 2`),
		Entry("on an extra field", "input: {n: 4}, expect: {output_exact: {half: 2}}", "of: want no such field"),
		Entry("past a tolerance", "input: {n: 4}, expect: {output: {half: 2.02}, tolerance: 0.01}", "want 2.02"),
		Entry("on a false check", "input: {n: 4}, expect: {check: output.half > 2}", "does not hold (from step cut)"),
		Entry("on a check that cannot be evaluated", "input: {n: 4}, expect: {check: output.hlaf > 0}", "hlaf"),
		Entry("on other steps", "input: {n: 4}, expect: {steps: [cut]}", "[cut log]; expected [cut]"),
		Entry("on steps, when none is expected", "input: {n: 4}, expect: {steps: []}", "expected []"),
		Entry("on other attempts", "input: {n: 4}, expect: {attempts: {cut: 2}}", "step cut: 1 attempt; expected 2"),
		Entry("on a call of a skill that should get none", "input: {n: 4}, expect: {attempts: {note: 0}}", "1 attempt; expected 0"),
		Entry("on an approval that nobody asks for", "input: {n: 4}, approvals: {confirm: approve}", "nobody was asked"),
	)

	It("prefer their own stubs to their file's, however each names the step", func() {
		Expect(mismatchesOf("cases.yaml", `workflow: split
stubs: {cut: {error: crashed}}
cases: [{input: {n: 4}, stubs: {halve: {data: {half: 7, of: 4}}}, expect: {output: {half: 7}}}]`)).To(BeEmpty())
	})

	It("run the skill that they lie beside, and share a file with its routing cases", func() {
		suite, _, err := bindFile("skills/halve/cases.yaml", "[{id: four, input: {n: 4}}, {input: Halve it, expect: halve}]")
		Expect(err).NotTo(HaveOccurred())
		Expect(eachCase(suite, func(c golden.Case) golden.Kind { return c.Kind() })).To(Equal([]golden.Kind{golden.SkillCase, golden.RoutingCase}))
		Expect(suite.Cases[0].ID).To(Equal("halve:four"))
	})

	It("keep a derived id when keys move or the expectation changes", func() {
		before, _, _ := bindFile("cases.yaml", split("input: {n: 4, m: 1}"))
		after, _, _ := bindFile("cases.yaml", split("expect: {output: {half: 2}}, input: {m: 1, n: 4}"))
		Expect(idsOf(after)).To(And(HaveLen(1), Equal(idsOf(before))))
		Expect(after.Cases[0].Task.Hash).NotTo(Equal(before.Cases[0].Task.Hash))
	})

	DescribeTable("are refused, with their line, for",
		func(text, message string) {
			_, _, err := bindFile("cases.yaml", text)
			Expect(err).To(MatchError(And(HavePrefix("cases.yaml:1"), ContainSubstring(message))))
		},
		Entry("nothing to run", "[{input: {n: 1}}]", "say what"),
		Entry("two things to run", split("skill: halve"), "only one of"),
		Entry("an unknown workflow", "[{workflow: spilt}]", `"split"`),
		Entry("an unknown key", split("expect: {ouptut: {}}"), `"output"`),
		Entry("an input that is a list", split("input: [1]"), "must be a map"),
		Entry("a bad time", split("now: yesterday"), "not a time"),
		Entry("an unknown state", split("expect: {state: FINISHED}"), "FINISHED"),
		Entry("an unknown kind of failure", split("expect: {failure: {kind: timout}}"), `"timeout"`),
		Entry("an unknown class of failure", split("expect: {failure: {class: modle}}"), `"model"`),
		Entry("a negative tolerance", split("expect: {tolerance: -1}"), "negative"),
		Entry("a check that does not compile", split("expect: {check: 'outptu.half'}"), "outptu"),
		Entry("an output that is left blank", split("expect: {output: null}"), "output is empty"),
		Entry("a stub of no step", split("stubs: {ctu: {data: {}}}"), `"cut"`),
		Entry("a stub with neither data nor error", split("stubs: {cut: {takes: 1}}"), "either data or an error"),
		Entry("a stub with an unknown error", split("stubs: {cut: {error: timout}}"), `"timeout"`),
		Entry("attempts of no step", split("expect: {attempts: {lgo: 0}}"), `"log"`),
		Entry("an unknown answer", split("approvals: {confirm: aprove}"), `"approve"`),
		Entry("a plan with no text", "[{plan: router}]", "the user's text"),
		Entry("a planned case's unknown workflow", "[{plan: router, input: hi, expect: {workflow: spilt}}]", `"split"`),
		Entry("a planned case's stub of no skill", "[{plan: model, input: hi, stubs: {havle: {data: {}}}}]", `"halve"`),
	)

	Describe("in test_cases.json", func() {
		const path = "skills/halve/test_cases.json"
		DescribeTable("are judged",
			func(text string, misses int) { Expect(mismatchesOf(path, text)).To(HaveLen(misses)) },
			Entry("on a subset", `[{"input": {"n": 4}, "expected_output": {"half": 2}, "notes": "ignored"}]`, 0),
			Entry("under other keys", `{"tests": [{"params": {"n": 4}, "expected": {"half": 3}}]}`, 1),
			Entry("on the data of a whole result", `[{"input": {"n": 4}, "expected": {"status": "success", "data": {"half": 3}}}]`, 1),
			Entry("on a whole result that is an error", `[{"input": {"n": -1}, "expected": {"status": "error"}}]`, 0),
			Entry("on an error that does not come", `[{"input": {"n": 4}, "expected_error": "negative"}]`, 1),
			Entry("as successes when the expected error is blank", `[{"input": {"n": -1}, "expected_error": ""}]`, 1),
		)

		It("take status for data when the skill declares it", func() {
			Expect(mismatchesOf("skills/probe/test_cases.json", `[{"input": {}, "expected": {"status": "success"}}]`)).To(ConsistOf(ContainSubstring(`got "error"`)))
		})

		DescribeTable("are refused when they would check less than they say",
			func(fields, message string) {
				_, _, err := bindFile(path, `[{"input": {"n": 4}, `+fields+`}]`)
				Expect(err).To(MatchError(ContainSubstring(message)))
			},
			Entry(nil, `"expected_keys": ["half"]`, "cannot be checked"),
			Entry(nil, `"expected_status": "sucess"`, `"success"`),
		)

		It("get a warning when they expect nothing", func() {
			suite, _, _ := bindFile(path, `[{"input": {"n": 4}, "expected_output": {}}]`)
			Expect(messagesOf(suite.Warnings)).To(ConsistOf(ContainSubstring("checks only that the skill succeeds")))
		})
	})
})
