package golden_test

import (
	"context"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
)

// promptLog is a model that keeps its prompts.
type promptLog []string

func (log *promptLog) Complete(_ context.Context, prompt string, _ bool) (string, *failure.Failure) {
	*log = append(*log, prompt)
	return "Done.", nil
}

var _ = Describe("No part of a case is dropped", func() {
	inScratchFolder()
	BeforeEach(writeTill)
	const halveCases = "skills/halve/test_cases.json"

	DescribeTable("an expected failure", func(code, file, expectation string, misses int) {
		writeFile("skills/tax/manifest.yaml", "{name: tax, description: Taxes.}")
		writeFile("skills/tax/execute.py", code)
		Expect(mismatchesOf("skills/tax/"+file, `[{"input": {}, `+expectation+`}]`)).To(HaveLen(misses))
	},
		Entry("is met by its text, in any letter case", "def execute(i): raise ValueError('Too  low')",
			"test_cases.json", `"expected_error": "too low"`, 0),
		Entry("is not met by another text", "def execute(i): raise ValueError('no')", "test_cases.json",
			`"expected_error": "too low"`, 1),
		Entry("has its text compared in a whole result", "def execute(i): raise ValueError('no')",
			"test_cases.json", `"expected": {"status": "error", "error": {"message": "too low"}}`, 1),
		Entry("with no text is met by an exception", "def execute(i): raise ValueError('no')", "test_cases.json",
			`"should_fail": true`, 0),
		Entry("is not met by a syntax error", "syntax error here", "test_cases.json", `"expected_error": true`, 1),
		Entry("is not met by a missing module", "import no_such_module", "test_cases.json",
			`"expected_status": "error"`, 1),
		Entry("is not met by a missing result", "def execute(i): pass", "test_cases.json", `"should_fail": true`, 1),
		Entry("is not met by a crash under failure", "syntax error here", "cases.json",
			`"expect": {"failure": {"step": "tax"}}`, 1),
		Entry("is not met by a crash under state", "syntax error here", "cases.json",
			`"expect": {"state": "FAILED"}`, 1),
		Entry("is met by a crash that it names", "syntax error here", "cases.json",
			`"expect": {"failure": {"kind": "crashed"}}`, 0),
		Entry("is met by a crash that a stub gives", "", "cases.json",
			`"stubs": {"tax": {"error": "crashed"}}, "expect": {"failure": {}}`, 0),
	)

	DescribeTable("test_cases.json is judged", func(fields string, misses int) {
		Expect(mismatchesOf(halveCases, `[{`+fields+`}]`)).To(HaveLen(misses))
	},
		Entry(nil, `"input": {"n": 4}, "expected_status": "success", "output_contains": {"half": 2}`, 0),
		Entry(nil, `"input": {"n": 4}, "expected_status": "success", "output_contains": {"half": 1}`, 1),
		Entry(nil, `"input": {"n": 4}, "output_contains": "half"`, 0),
		Entry(nil, `"input": {"n": 4}, "output_contains": ["2", "third"]`, 1),
		Entry("on a rule's refusal, whose words are not the skill's",
			`"input": {"n": -1}, "expected_error": "negative"`, 0),
	)

	DescribeTable("test_cases.json is refused", func(fields, message string) {
		_, _, err := bindFile(halveCases, `[{"input": {"n": 4}, `+fields+`}]`)
		Expect(err).To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, `"result": {"half": 3}`, "cannot be checked"),
		Entry(nil, `"output_matches": "x"`, "cannot be checked"),
		Entry(nil, `"output_contains": []`, "is empty"),
		Entry(nil, `"expected": {"half": 2}, "output": {"half": 3}`, "not both"),
		Entry(nil, `"params": {"n": 6}`, "not both"),
		Entry(nil, `"expected_status": "ok", "should_fail": true`, "both success and an error"),
		Entry(nil, `"should_fail": true, "expected": {"half": 2}`, "no output to compare"),
		Entry(nil, `"expected_error": {"code": 7}`, "only an error's message"),
	)

	DescribeTable("a native case is refused", func(fields, message string) {
		_, _, err := bindFile("cases.yaml", "[{"+fields+"}]")
		Expect(err).To(MatchError(ContainSubstring(message)))
	},
		Entry(nil, "workflow: split, expect: {output: {}}", "output is empty"),
		Entry(nil, "workflow: split, expect: {check: []}", "check is empty"),
		Entry(nil, "workflow: split, expect: {attempts: null}", "attempts is empty"),
		Entry(nil, "workflow: split, expect: {check: 1 == 1}", "reads nothing"),
		Entry(nil, "workflow: split, expect: {tolerance: 1}", "has neither"),
		Entry(nil, "workflow: split, input: Halve four", "reads no text"),
		Entry(nil, "skill: note, input: Note this, expect: {state: DONE}", "reads no text"),
		Entry(nil, "skill: note, user_input: a, input: {user_input: b}", "not both"),
		Entry(nil, "input: Note this, expect: note, arguments: {}", "any call would do"),
		Entry(nil, "input: Note this, expect: note, arguments: {a: {optional: true}}", "any call would do"),
	)

	It("refuses a misspelt list of waza's", func() {
		_, _, err := bindFile("cases.yaml",
			"{skill: note, should_trigger_prompts: [a], should_not_trigger_prompt: [b]}")
		Expect(err).To(MatchError(ContainSubstring(`"should_not_trigger_prompts"`)))
	})

	It("forbids the skills that an entry of another tool's file rules out", func() {
		suite, _, err := bindFile("skills/note/trigger-eval.json",
			`[{"query": "a", "should_trigger": false, "forbidden_skills": ["halve"]}]`)
		Expect(err).NotTo(HaveOccurred())
		Expect(suite.Cases[0].Not).To(Equal([]string{"halve", "note"}))
	})

	DescribeTable("a prompt skill gets its body and the case's text", func(fields, prompt string) {
		writeFile("skills/pdf/SKILL.md", "---\r\nname: pdf\r\ndescription: Merges.\r\n---\r\nKeep\r\nthe order.\r\n")
		writeFile("skills/pdf/manifest.yaml", "{name: pdf, description: x, executor: {model: {}}}")
		suite, library, err := bindFile("cases.yaml", "{skill: pdf, cases: [{"+fields+"}]}")
		Expect(err).NotTo(HaveOccurred())
		var log promptLog
		suite.Cases[0].Task.Run(context.Background(), engine.New(engine.Config{Library: library, Model: &log}),
			false, 1)
		Expect(log).To(ConsistOf("Keep\nthe order.\n\n" + prompt))
	},
		Entry(nil, "input: Merge them", "Request:\nMerge them"),
		Entry(nil, "user_input: Merge them, input: {n: 2}", "Request:\nMerge them\n\nInput:\n{\"n\":2}"),
		Entry(nil, "input: {n: 2}", "Input:\n{\"n\":2}"),
	)
})
