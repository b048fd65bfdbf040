package executor_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

var _ = Describe("a model skill", func() {
	const (
		counted = "output_schema: {type: object, properties: {count: {type: integer}}}"
		worded  = "output_schema: {type: object, properties: {answer: {type: string}}}"
	)
	var prompts []string
	BeforeEach(func() { prompts = nil })
	replying := func(replies ...string) executor.Environment {
		return executor.Environment{Model: modelFunc(func(_ context.Context, prompt string, _ bool) (string, *failure.Failure) {
			prompts = append(prompts, prompt)
			return replies[len(prompts)-1], nil
		})}
	}

	It("is prompted with its description, its input and its output schema", func() {
		run(executor.New(specOf(counted, "executor: {model: {}}"), replying("{}")), object{"day": "周一"})
		Expect(prompts).To(ConsistOf(MatchRegexp(`(?s)^Totals orders\..*\{"day":"周一"\}.*"count":\{"type":"integer"\}`)))
	})

	It("prefers its PROMPT.md, which is not a template", func() {
		skill := skillWith("executor:", "  model:")
		Expect(os.WriteFile(filepath.Join(skill.Dir, "PROMPT.md"), []byte("Mind ${HOME}.\n"), 0o600)).To(Succeed())
		spec, problems := executor.Parse(skill)
		Expect(problems).To(BeEmpty())
		run(executor.New(spec, replying("ok")), object{})
		Expect(prompts).To(ConsistOf("Mind ${HOME}.\n\nInput:\n{}"))
	})

	DescribeTable("reads a reply",
		func(schema, reply string, data any) {
			Expect(run(executor.New(specOf(schema, "executor: {model: {}}"), replying(reply)), nil)).To(succeedWith(data))
		},
		Entry("of JSON", counted, `{"count": 2}`, object{"count": 2.0}),
		Entry("in a code fence", counted, "Here:\n```json\n{\"count\": 2}\n```", object{"count": 2.0}),
		Entry("of JSON for the one text field", worded, `{"answer": "yes"}`, object{"answer": "yes"}),
		Entry("of text for the one text field", worded, "yes\n", object{"answer": "yes"}),
		Entry("of other JSON as text for the one text field", worded, "42", object{"answer": "42"}),
		Entry("as text when there is no schema", "", `{"a": 1}`, object{"text": `{"a": 1}`}),
	)

	DescribeTable("blames the model for a reply",
		func(schema, reply string) {
			result := run(executor.New(specOf(schema, "executor: {model: {}}"), replying(reply)), nil)
			Expect(result).To(And(failWith(failure.InvalidOutput), HaveField("Error.Class", failure.Model)))
		},
		Entry("that is not JSON", counted, `{"count": `),
		Entry("that is empty", worded, " "),
	)

	DescribeTable("shows the model a bounded list",
		func(items, seen string) {
			list, err := jsonvalue.Decode([]byte(strings.ReplaceAll(items, "S", `"severity"`)))
			Expect(err).NotTo(HaveOccurred())
			run(executor.New(specOf(`executor: {model: {top: 2, prompt: "${input.scan.items}"}}`), replying("ok")), object{"scan": object{"items": list}})
			Expect(prompts).To(ConsistOf(MatchJSON(strings.ReplaceAll(seen, "S", `"severity"`))))
		},
		Entry("whole when it is short", `[{S:"low"},{S:"high"}]`, `[{S:"low"},{S:"high"}]`),
		Entry("in order when nothing has a severity", `[3,1,2,0]`, `[3,1,{"omitted":2}]`),
		Entry("by named severity", `[{S:"low"},{},{S:"medium"},{S:"HIGH"},{S:"info"}]`,
			`[{S:"HIGH"},{S:"medium"},{"omitted":3,"by_severity":{"low":1,"info":1}}]`),
		Entry("by numeric severity", `[{S:1},{S:9.8},{S:5}]`, `[{S:9.8},{S:5},{"omitted":1}]`),
		Entry("with every critical item", `[{S:10},{S:"critical"},{S:"critical"},{S:"critical"}]`,
			`[{S:"critical"},{S:"critical"},{S:"critical"},{"omitted":1}]`),
		Entry("inside another", `[[1,2,3]]`, `[[1,2,{"omitted":1}]]`),
	)

	It("replaces a field by a summary of at most 150 characters", func() {
		spec := specOf(`executor: {model: {summarize: [notes, absent], prompt: "${input.notes}"}}`)
		input := object{"notes": "the long notes"}
		Expect(run(executor.New(spec, replying(strings.Repeat("短", 200), "ok")), input).Exchanges).To(HaveLen(2))
		Expect(prompts).To(HaveExactElements(ContainSubstring("the long notes"), strings.Repeat("短", 149)+"…"))
		Expect(input).To(Equal(object{"notes": "the long notes"}))
	})

	It("refuses a prompt over 256 KiB", func() {
		result := run(executor.New(specOf("executor: {model: {}}"), replying()), object{"text": strings.Repeat("x", 256<<10)})
		Expect(result).To(failWith(failure.InvalidInput, "256 KiB"))
		Expect(prompts).To(BeEmpty())
	})

	It("tells the model when data is private, and quotes no reply", func() {
		env := executor.Environment{Private: true, Model: modelFunc(func(_ context.Context, _ string, private bool) (string, *failure.Failure) {
			Expect(private).To(BeTrue())
			return "card 4111", nil
		})}
		result := run(executor.New(specOf(counted, "executor: {model: {}}"), env), nil)
		Expect(result).To(failWith(failure.InvalidOutput))
		Expect(fmt.Sprint(result)).NotTo(ContainSubstring("card 4111"))
	})

	It("needs a model", func() {
		Expect(run(executor.New(specOf("executor: {model: {}}"), executor.Environment{}), nil)).To(failWith(failure.Misconfigured, "language model"))
	})
})

var _ = DescribeTable("a model's raw reply is kept without its sensitive fields", func(reply, kept string) {
	model := modelFunc(func(context.Context, string, bool) (string, *failure.Failure) { return reply, nil })
	spec := specOf("output_schema: {properties: {card: {sensitive: true}, city: {}}}", "executor: {model: {prompt: Go.}}")
	result := run(executor.New(spec, executor.Environment{Model: model, Private: true}), object{})
	Expect(result.Exchanges).To(ConsistOf(HaveField("Body", kept)))
},
	Entry(nil, `{"card": "4111", "city": "Oslo"}`, `{"card":"***","city":"Oslo"}`),
	Entry(nil, "The card is 4111", "***"),
)
