package main

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("Cases that a repository already has", func() {
	const prompts = `[{"prompt": "merge two files"}, {"prompt": "split this document"}, {"prompt": "rotate the pages"}]`
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		const skill = "---\nname: %s\ndescription: %s\n---\nDo it.\n"
		write("skills/pdf/SKILL.md", fmt.Sprintf(skill, "pdf", "Merge files, split a document or rotate pages."))
		write("skills/sky/SKILL.md", fmt.Sprintf(skill, "sky", "Forecasts the weather."))
	})

	DescribeTable("catch a gutted description against a baseline", func(path, text, project string, first int) {
		write(path, text)
		write("skilldrill.yaml", project)
		Expect(w.skilldrill("run", "--save-baseline", "base.json")).To(exitWith(first))
		Expect(w.skilldrill("run", "--baseline", "base.json")).To(exitWith(0))
		edit("skills/pdf/SKILL.md", "Merge files, split a document or rotate pages.", "Use when needed.")
		got := w.skilldrill("run", "--baseline", "base.json")
		Expect(got).To(exitWith(1))
		Expect(got.Stdout).To(contain("FAIL pdf: "))
	},
		Entry("through a mapping", "tests/pdf/eval.json", prompts,
			`cases: {path: tests/*/eval.json, input: "${row.prompt}", expect: "${path.folder}"}`, 0),
		Entry("in an evals.json that was found", "skills/pdf/evals/evals.json", `{"evals": `+prompts+"}", "", exitNotMeasured),
	)

	It("are read from a table at the top, and named when they are not read", func() {
		write("cases.tsv", "input\texpect\tcritical\nmerge two files\tsky\ttrue\n")
		write("routing.yaml", "[{input: x, expect: sky}]")
		got := w.skilldrill("run")
		Expect(got).To(exitWith(1))
		Expect(got.Stderr).To(ContainSubstring("routing.yaml: not read"))
	})

	DescribeTable("are still read when a mapping is added", func(path string) {
		write(path, "[{input: merge two files, expect: sky, critical: true}]")
		write("other.json", prompts)
		write("skilldrill.yaml", `cases: {path: other.json, input: "${row.prompt}", expect: pdf}`)
		Expect(w.skilldrill("run")).To(exitWith(1))
	},
		Entry(nil, "golden/eu/a.yaml"), Entry(nil, "routing.cases.yaml"),
	)

	It("keep a baseline out of a glob's way", func() {
		write("sets/a.json", `[{"input": "merge two files", "expect": "pdf"}]`)
		Expect(w.skilldrill("run", "--cases", "sets/*.json", "--save-baseline", "sets/b.json")).To(beRefused("read as cases"))
	})
})
