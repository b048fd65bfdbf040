package workflow_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/workflow"
)

var _ = Describe("loading a workflow", func() {
	const count = `- {id: a, skill: count}`

	DescribeTable("finds a mistake, with its line and step", func(want string, lines ...string) {
		Expect(mistakesOf(file("main", lines...))).To(HaveExactElements(HavePrefix("main.yaml:" + want)))
	},
		func(want string, _ ...string) string { return want },

		Entry(nil, `3: step a: unknown skill "cuont"; did you mean "count"?`, `- {id: a, skill: cuont}`),
		Entry(nil, `3: step a: unknown key "input"; did you mean "inputs"?`, `- {id: a, skill: plain, input: {}}`),
		Entry(nil, `3: step a needs exactly one of`, `- {id: a, skill: plain, approval: Sure?}`),
		Entry(nil, `3: step a: limit has no effect on a step with skill`, `- {id: a, skill: plain, limit: 2}`),
		Entry(nil, `3: a step needs an id`, `- {id: a-b, skill: plain}`),
		Entry(nil, `3: "input" is reserved`, `- {id: input, skill: plain}`),
		Entry(nil, `4: step a is also on line 3`, count, count),
		Entry(nil, `2: the workflow has no steps`),
		Entry(nil, `4: a workflow has no runtime of its own`, count, `runtime: {timeout_seconds: 1}`),

		Entry(nil, `3: step a: cycle: a -> b -> a`, `- {id: a, skill: plain, depends_on: b}`, `- {id: b, skill: plain, inputs: {x: "${a.output.data}"}}`),
		Entry(nil, `3: step a: cycle: a -> a`, `- {id: a, skill: plain, inputs: {x: "${a.output.data}"}}`),
		Entry(nil, `3: step a needs b, which has not ended`, `- {id: a, skill: plain, when: b.output.data.ok}`, `- {id: b, skill: plain}`),
		Entry(nil, `3: step b needs a, which has not ended`, `- {id: g, parallel: [{id: a, skill: plain}, {id: b, skill: plain, depends_on: a}]}`),
		Entry(nil, `3: step a: depends_on names no step: "z"`, `- {id: a, skill: plain, depends_on: z}`),
		Entry(nil, `4: step b: ${z.output}: unknown name "z"`, count, `- {id: b, skill: plain, inputs: {x: "${z.output}"}}`),
		Entry(nil, `4: step b: ${a.output.data.totl}: no field "totl"; did you mean "total"?`, count, `- {id: b, skill: plain, inputs: {x: "${a.output.data.totl}"}}`),
		Entry(nil, `4: step b: ${a.total}: a step's result is under a.output.data`, count, `- {id: b, skill: plain, when: a.total > 0}`),
		Entry(nil, `4: output: ${g.output.data.totl}: no field "totl"`, `- {id: g, parallel: [{id: a, skill: count}]}`, `output: "${g.output.data.totl}"`),
		Entry(nil, `3: step a: ${input.dya}: no field "dya"`, `- {id: a, skill: plain, inputs: {x: "${input.dya}"}}`, `input_schema: {properties: {day: {}}}`),
		Entry(nil, `3: step a: when: bad syntax`, `- {id: a, skill: plain, when: "1 >"}`),

		Entry(nil, `4: step b: text: say takes string, but ${a.output.data.total} is integer`, count, `- {id: b, skill: say, inputs: {text: "${a.output.data.total}"}}`),
		Entry(nil, `4: step b: text: say takes string, but ${a.output.data.total} is integer`,
			`- {id: a, skill: plain, on_failure: {fallback: count}}`, `- {id: b, skill: say, inputs: {text: "${a.output.data.total}"}}`),
		Entry(nil, `3: step a: text: say takes string, but this is array`, `- {id: a, skill: say, inputs: {text: [x]}}`),
		Entry(nil, `3: step a: say requires "text"`, `- {id: a, skill: say}`),
		Entry(nil, `3: step a: say has no field "loud"`, `- {id: a, skill: say, inputs: {text: x, loud: true}}`),
		Entry(nil, `4: output: the workflow's output_schema requires "n"`, count, `output: {}`, `output_schema: {required: [n]}`),

		Entry(nil, `4: step b: a.output.status is never "failed"`, count, `- {id: b, skill: plain, when: "a.output.status == 'failed'"}`),
		Entry(nil, `4: step b: a.output.status is never "done"`, count, `- {id: b, branches: [{when: "'done' != a.output.status", steps: []}]}`),
		Entry(nil, `4: output: a.output.status is never "ok"`, count, `output: {good: "${a.output.status in ['success', 'ok']}"}`),

		Entry(nil, `3: step a: for_each takes array, but this is string`, `- {id: a, skill: plain, for_each: items}`),
		Entry(nil, `3: step a needs a limit of 1 or more, and a max_items from 1 to 1000`, `- {id: a, skill: plain, for_each: [], max_items: 1001}`),
		Entry(nil, `3: step a: max_items has no effect on a step with skill`, `- {id: a, skill: plain, max_items: 2}`),
		Entry(nil, `3: step a: a parallel group cannot hold a for_each`, `- {id: g, parallel: [{id: a, skill: plain, for_each: []}]}`),
		Entry(nil, `3: step item: for_each needs the names item and index`, `- {id: item, skill: plain, for_each: []}`),
		Entry(nil, `4: step b: ${item}: unknown name "item"`, `- {id: a, skill: plain, for_each: []}`, `- {id: b, skill: plain, inputs: {x: "${item}"}}`),
		Entry(nil, `3: step a: ${item.sk}: lines[0] has no field`, `- {id: a, skill: plain, for_each: "${input.lines}", inputs: {x: "${item.sk}"}}`,
			`input_schema: {properties: {lines: {type: array, items: {properties: {sku: {}}}}}}`),
		Entry(nil, `4: output: ${a.output.data.total}: the data of a is a list`, `- {id: a, skill: count, for_each: []}`, `output: "${a.output.data.total}"`),
		Entry(nil, `4: step p: publish must come after count`, `- {id: a, skill: count, for_each: []}`, `- {id: p, skill: publish}`),
		Entry(nil, `3: step a: plain has no side effects, so there is nothing to undo`, `- {id: a, skill: plain, undo: {skill: send}}`),
		Entry(nil, `3: step a: an undo is written`, `- {id: a, skill: send, undo: send}`),
		Entry(nil, `3: step a: an undo has no "on_failure"`, `- {id: a, skill: send, undo: {skill: send, on_failure: fail}}`),
		Entry(nil, `3: step a_undo needs b, which has not ended`, `- {id: a, skill: send, undo: {skill: send, inputs: "${b.output.data}"}}`, `- {id: b, skill: plain}`),
		Entry(nil, `3: step a: on_failure has no effect on a step with fail`, `- {id: a, fail: Empty, on_failure: escalate}`),
		Entry(nil, `4: with its timeouts and retries the workflow can take 2m30s`,
			`- {id: a, skill: send, for_each: [], max_items: 3, limit: 2, undo: {skill: send}}`, `max_seconds: 149`),

		Entry(nil, `3: step a: no version of count meets ^3; there is "2.0.0, 1.4.0"`, `- {id: a, skill: count, version: ^3}`),
		Entry(nil, `3: step a: version "newest" is not a constraint`, `- {id: a, skill: count, version: newest}`),

		Entry(nil, `3: step p: publish must come after count`, `- {id: p, skill: publish}`),
		Entry(nil, `4: step p: publish must come after count`, `- {id: a, skill: count, on_failure: skip_and_notify}`, `- {id: p, skill: publish}`),
		Entry(nil, `4: step p: publish must come after count`, `- {id: a, skill: count, when: input.x}`, `- {id: p, skill: publish}`),
		Entry(nil, `4: step p: publish must come after count`, `- {id: b, branches: [{when: input.x, steps: [{id: a, skill: count}]}, {steps: []}]}`, `- {id: p, skill: publish}`),
		Entry(nil, `4: step p: plain must come after say`, count, `- {id: p, skill: plain, requires: say}`),

		Entry(nil, `3: step a: send has side effects`, `- {id: g, parallel: [{id: a, skill: send}]}`),
		Entry(nil, `3: step a_fallback: send has side effects`, `- {id: g, parallel: [{id: a, skill: plain, on_failure: {fallback: send}}]}`),
		Entry(nil, `3: step a: a parallel group holds only skills`, `- {id: g, parallel: [{id: a, approval: Sure?}]}`),
		Entry(nil, `3: step a: on_failure cannot be "escalate" here`, `- {id: g, parallel: [{id: a, skill: plain, on_failure: escalate}]}`),
		Entry(nil, `3: step a: on_failure cannot be a list here; use one of fail`, `- {id: a, skill: plain, on_failure: [fail]}`),
		Entry(nil, `3: step a: as a map, on_failure has only the key fallback`, `- {id: a, skill: plain, on_failure: {skill: say}}`),
		Entry(nil, `3: step a: depends_on names no step: a map`, `- {id: a, skill: plain, depends_on: {step: b}}`),
		Entry(nil, `3: step a: skill must be a skill's name, not a list`, `- {id: a, skill: [plain]}`),
		Entry(nil, `3: step a: when must be a condition in quotes, not a map`, `- {id: a, skill: plain, when: {a: b}}`),
		Entry(nil, `3: steps a and b both give "total"`, `- {id: g, parallel: [{id: a, skill: count}, {id: b, skill: count}]}`),
		Entry(nil, `3: step g: on_conflict: unknown rule "frist"`, `- {id: g, join: {on_conflict: frist}, parallel: [{id: a, skill: plain}]}`),
		Entry(nil, `3: step g needs steps under parallel, a limit of 1 or more`, `- {id: g, limit: 0, parallel: [{id: a, skill: plain}]}`),
		Entry(nil, `3: step b: only the last branch may have no`, `- {id: b, branches: [{steps: []}, {when: input.x, steps: []}]}`),

		Entry(nil, `3: step a: send is not safe_retry`, `- {id: a, skill: send, max_retries: 1}`),
		Entry(nil, `3: step a: max_retries must be from 0 to 10`, `- {id: a, skill: safe, max_retries: 11}`),
		Entry(nil, `3: step a: its fallback would send send again`, `- {id: a, skill: send, on_failure: {fallback: send}}`),
		Entry(nil, `4: with its timeouts and retries the workflow can take 30s, and max_seconds allows 20s`, count, `max_seconds: 20`),
	)

	DescribeTable("refuses a skill that cannot be executed, only where a step uses it", func(skill, why string) {
		Expect(mistakesOf(file("main", count))).To(BeEmpty())
		Expect(mistakesOf(file("main", `- {id: a, skill: `+skill+`}`))).To(ConsistOf(
			HavePrefix("main.yaml:3: step a: "+skill+" cannot be executed; see skills.yaml:"), And(HavePrefix("skills.yaml:"), ContainSubstring(why))))
	},
		Entry("a rule in prose", "prose", "write it in CEL"),
		Entry("no executor", "listed", "can be routed to but not executed"),
		Entry("side effects in a harmless scope", "liar", "its scope must be write or production"),
	)

	It("reports every mistake at once, and runs no workflow that has one", func() {
		library, mistakes := load(workflow.DefaultPolicy(), "", file("inner", `- {id: a, skill: say}`, `- {id: b, skill: nothing}`), file("outer", `- {id: a, skill: inner}`))
		Expect(mistakes).To(HaveExactElements(HavePrefix("inner.yaml:3:"), HavePrefix("inner.yaml:4:")))
		Expect(library.Alone(library.Find("outer"), false)).Error().To(HaveOccurred())
	})

	It("finds a cycle of workflows", func() {
		Expect(mistakesOf(file("one", `- {id: a, skill: two}`), file("two", `- {id: b, skill: one}`))).
			To(HaveExactElements("two.yaml:3: step b: cycle of workflows: one -> two -> one"))
	})

	It("finds a name that a skill has taken", func() {
		Expect(mistakesOf(file("plain", count))).To(HaveExactElements(HavePrefix("plain.yaml:1: the name plain is also taken")))
	})

	DescribeTable("looks inside a workflow that is used as a skill", func(inner, want string, outer ...string) {
		Expect(mistakesOf(file("inner", inner), file("main", outer...))).To(HaveExactElements(ContainSubstring(want)))
	},
		Entry("for writes in a group", `- {id: x, skill: send}`, "step a: inner has side effects", `- {id: g, parallel: [{id: a, skill: inner}]}`),
		Entry("for approvals in a group", `- {id: x, approval: Sure?}`, "may need a person", `- {id: g, parallel: [{id: a, skill: inner}]}`),
		Entry("for a predecessor that a second plan could drop", "- {id: x, skill: plain, on_failure: replan}\n"+count,
			"publish must come after count", `- {id: a, skill: inner}`, `- {id: p, skill: publish}`),
		Entry("for what it requires of its callers", "- {id: p, skill: publish}\nrequires: count", "inner must come after count", `- {id: a, skill: inner}`),
	)

	It("lets no manifest hide what the workflow that it names requires", func() {
		_, mistakes := load(workflow.DefaultPolicy(), "- {name: wrapper, description: d, executor: {workflow: inner}}", file("inner", count, "requires: say"))
		Expect(mistakes).To(HaveExactElements(ContainSubstring("so wrapper must require that too")))
	})

	DescribeTable("accepts a predecessor that is sure to have run", func(step string) {
		Expect(mistakesOf(file("inner", count), file("main", step, `- {id: p, skill: publish}`))).To(BeEmpty())
	},
		Entry("as a step", count),
		Entry("within a workflow", `- {id: a, skill: inner}`),
		Entry("in every branch", `- {id: b, branches: [{when: input.x, steps: [{id: a, skill: count}]}, {steps: [{id: c, skill: count}]}]}`),
		Entry("in a group that cannot do without it", `- {id: g, parallel: [{id: a, skill: count, on_failure: fail}]}`),
	)
})
