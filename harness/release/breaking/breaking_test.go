package breaking_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	find = `- name: find
  version: 1.2.3
  description: Finds rows.
  auth: {scope: read_only}
  runtime: {retry_policy: safe_retry}
  executor: {function: f}
  input_schema: {type: object, properties: {kind: {enum: [a, b]}, limit: {type: integer, default: 5}}}
  output_schema: {type: object, properties: {total: {type: integer}, rows: {type: array, items: {type: object, required: [id], properties: {id: {type: string}, name: {type: string}}}}}}
`
	others = `- {name: plain, description: d, auth: {scope: read_only}, executor: {function: f}}
`
)

// load ignores the mistakes of workflows, which the change under test may cause.
func load(entries string, flows ...string) *workflow.Library {
	GinkgoHelper()
	dir, flowDir := GinkgoT().TempDir(), GinkgoT().TempDir()
	Expect(os.WriteFile(filepath.Join(dir, "skills.yaml"), []byte("skills:\n"+entries+others), 0o600)).To(Succeed())
	for i, text := range flows {
		Expect(os.WriteFile(filepath.Join(flowDir, fmt.Sprint(i, ".yaml")), []byte(text), 0o600)).To(Succeed())
	}
	catalogue, err := skills.Load(filepath.Join(dir, "skills.yaml"))
	Expect(err).NotTo(HaveOccurred())
	library, _ := workflow.Load(catalogue, workflow.DefaultPolicy(), flowDir)
	return library
}

func edited(pairs ...string) string { return strings.NewReplacer(pairs...).Replace(find) }

func between(before, after string, flows ...string) breaking.Report {
	GinkgoHelper()
	library := load(after, flows...)
	return breaking.Between(load(before).Find("find"), library.Find("find"), library)
}

func flow(name, steps string, rest ...string) string {
	return "name: " + name + "\nsteps: [" + steps + "]\n" + strings.Join(rest, "\n")
}

func broken(report breaking.Report) string {
	var places []string
	for _, b := range report.Breaks {
		places = append(places, b.Workflow+"/"+b.Step)
	}
	return strings.Join(places, " ")
}

var _ = DescribeTable("a change breaks", func(steps, want string) {
	after := edited("total: {type: integer}", "total: {type: string}", "enum: [a, b]", "enum: [a]")
	Expect(broken(between(find, after, flow("w", steps)))).To(Equal(want))
},
	Entry("a loop's list", `{id: a, skill: find, inputs: {kind: a}}, {id: b, skill: plain, for_each: ["${a.output.data.total}"]}`, "w/b"),
	Entry("what reads an item's result", `{id: a, skill: find, for_each: [1], inputs: {kind: a}},
		{id: b, skill: plain, inputs: {n: "${a.output.data[0].total}"}}`, "w/b"),
	Entry("a fail step's text", `{id: a, skill: find, inputs: {kind: a}}, {id: b, fail: "${a.output.data.total}"}, {id: c, skill: plain}`, "w/b"),
)

var _ = DescribeTable("the bump that a change needs", func(old, replacement string, needs breaking.Bump, version string) {
	report := between(find, edited(old, replacement))
	Expect(report.Needs).To(Equal(needs))
	Expect(report.Version).To(Equal(version))
	Expect(report.Enough).To(Equal(needs == breaking.None))
	Expect(between(find, edited(old, replacement, "1.2.3", version)).Enough).To(BeTrue())
},
	Entry("nothing", "Finds", "Finds", breaking.None, "1.2.3"),
	Entry("a description", "Finds", "Gets", breaking.Patch, "1.2.4"),
	Entry("an annotation", "default: 5", "default: 5, title: t", breaking.Patch, "1.2.4"),
	Entry("a wider input", "[a, b]", "[a, b, c]", breaking.Minor, "1.3.0"),
	Entry("a narrower input", "[a, b]", "[a]", breaking.Major, "2.0.0"),
	Entry("a wider scope", "read_only", "write", breaking.Major, "2.0.0"),
	Entry("a side effect", "executor:", "side_effects: [mail]\n  executor:", breaking.Major, "2.0.0"),
	Entry("no safe retry", "safe_retry", "no_auto_retry", breaking.Major, "2.0.0"),
	Entry("a predecessor", "executor:", "requires: [plain]\n  executor:", breaking.Major, "2.0.0"),
	Entry("a rule on the input", "executor:", "validation_rules: {business: [input.limit > 1]}\n  executor:", breaking.Major, "2.0.0"),
)

var _ = Describe("a report", func() {
	It("asks for a minor bump below 1.0.0, and for no version where there was none", func() {
		early := between(edited("1.2.3", "0.4.1"), edited("1.2.3", "0.4.2", "[a, b]", "[a]"))
		Expect([]any{early.Needs, early.Version, early.Enough, early.Breaking()}).To(Equal([]any{breaking.Minor, "0.5.0", false, true}))
		bare := between(edited("  version: 1.2.3\n", ""), edited("  version: 1.2.3\n", "", "[a, b]", "[a]"))
		Expect([]any{bare.Needs, bare.Version, bare.Enough}).To(Equal([]any{breaking.Major, "", true}))
	})

	It("names the field, the step and its line", func() {
		report := between(find, edited("required: [id], ", ""), flow("w", "{id: s, skill: find}", `output: {x: "${s.output.data.rows[0].id}"}`))
		Expect(report.Changes).To(Equal([]breaking.Change{{Path: "output.rows[].id", What: "may now be absent", Breaking: true}}))
		Expect(report.Breaks).To(HaveExactElements(SatisfyAll(
			HaveField("Why", "reads output.rows[].id of find, which may now be absent"), HaveField("At.Line", 3))))
	})

	It("spares a step that its constraint keeps on the old version, unless that is gone", func() {
		next := edited("1.2.3", "2.0.0", "default: 5", "default: 6")
		steps := flow("w", "{id: pinned, skill: find, version: ^1}, {id: free, skill: find}")
		Expect(broken(between(find, find+next, steps))).To(Equal("w/free"))
		Expect(broken(between(find, next, steps))).To(Equal("w/free w/pinned"))
	})

	It("spares a step that was written for the new version, unless it does not load", func() {
		next := edited("1.2.3", "2.0.0", "default: 5", "default: 6", "total: {type: integer}", "total: {type: number}")
		withStep := func(step string) string {
			return broken(between(find, next, flow("w", step, `output: "${s.output.data.total}"`)))
		}
		Expect(withStep("{id: s, skill: find, version: ^2}")).To(BeEmpty())
		Expect(withStep("{id: s, skill: find, version: '>=1'}")).To(Equal("w/s w/output"))
		Expect(withStep("{id: s, skill: find, version: ^2, inputs: {typo: 1}}")).To(Equal("w/s"))
	})

	It("follows a result through a workflow and a manifest to those who read it", func() {
		wrapper := "- {name: wrap, description: d, executor: {workflow: inner}}\n"
		report := between(find, edited("total: {type: integer}", "total: {type: number}")+wrapper, flow("inner", "{id: s, skill: find}"),
			flow("reads", "{id: s, skill: wrap}", `output: "${s.output.data.total}"`), flow("spared", "{id: s, skill: wrap}", `output: "${s.output.data.rows}"`))
		Expect(broken(report)).To(Equal("inner/output reads/output wrap/output"))
	})

	It("lists the callers of a broken workflow", func() {
		report := between(find, edited("kind:", "sort:"), flow("inner", "{id: s, skill: find, inputs: {kind: a}}"), flow("outer", "{id: o, skill: inner}"))
		Expect(broken(report)).To(Equal("inner/s outer/o"))
	})
})

var _ = DescribeTable("the steps that break", func(old, replacement, steps, places string) {
	Expect(broken(between(find, edited(old, replacement), flow("w", steps, "output: done")))).To(Equal(places))
},
	Entry("pass a lost or unknown value", "[a, b]", "[a]",
		`{id: kept, skill: find, inputs: {kind: a, limit: "${input.n}"}}, {id: lost, skill: find, inputs: {kind: b}}, {id: none, skill: find}, {id: unknown, skill: find, inputs: {kind: "${input.k}"}}`, "w/lost w/unknown"),
	Entry("rely on a default", "default: 5", "default: 6", `{id: a, skill: find}, {id: b, skill: find, inputs: {limit: 1}}`, "w/a"),
	Entry("leave out what is now required", "properties: {kind", "required: [kind], properties: {kind", `{id: a, skill: find}, {id: b, skill: find, inputs: {kind: a}}`, "w/a"),
	Entry("are fallbacks", "[a, b]", "[a]", `{id: a, skill: plain, inputs: {kind: b}, on_failure: {fallback: find}}`, "w/a_fallback"),
	Entry("read a field through a group", "total: {type: integer}, ", "",
		`{id: g, parallel: [{id: m, skill: find}, {id: p, skill: plain}]}, {id: a, skill: plain, when: "g.output.data.total > 1"}, {id: b, skill: plain, inputs: {x: "${g.output.data.rows}", y: "${m.output.status}"}}`, "w/a"),
	Entry("lack a new predecessor", "executor:", "requires: [plain]\n  executor:", `{id: a, skill: find}, {id: p, skill: plain}, {id: b, skill: find}`, "w/a"),
	Entry("retry what is no longer safe", "safe_retry", "no_auto_retry", `{id: a, skill: find, max_retries: 1}, {id: b, skill: find}`, "w/a"),
	Entry("were not broken already", "default: 5", "default: 5, title: t", `{id: a, skill: find, inputs: {typo: 1}}, {id: b, skill: missing}`, ""),
)
