package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("skilldrill lint", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })

	It("passes what init writes, even when strict", func() {
		w = newWorkspace()
		w.skilldrill("init")
		Expect(w.skilldrill("lint", "--strict")).To(Equal(outcome{Stdout: "PASS: no findings\n2 skills, 6 cases\n"}))
	})

	It("fails on warnings only when strict, and on errors always", func() {
		Expect(w.skilldrill("lint")).To(And(HaveField("Code", exitPass), HaveField("Stdout", ContainSubstring("WARNING skills.yaml:3: the description of refunds"))))
		Expect(w.skilldrill("lint", "--strict").Code).To(Equal(exitFail))
		Expect(w.skilldrill("lint", "--strict", "--disable", "no-when").Code).To(Equal(exitPass))
		write("golden/more.yaml", "cases: [{input: refunds 1, expect: shipping}]")
		Expect(w.skilldrill("lint").Code).To(Equal(exitFail))
	})

	DescribeTable("refuses bad usage",
		func(complaint string, args ...string) {
			Expect(w.skilldrill(append([]string{"lint"}, args...)...)).To(And(HaveField("Code", exitBadInput), HaveField("Stderr", ContainSubstring(complaint))))
		},
		Entry("an unknown rule", `did you mean "no-when"`, "--disable", "nowhen"),
		Entry("an unknown host", `did you mean "codex"`, "--budget", "codx"),
		Entry("a missing path", "absent: ", "--cases", "absent"),
		Entry("a folder with no skills", "no skills", "--skills", "golden"),
		Entry("an argument", "--skills", "skills.yaml"),
	)

	It("gives each finding in JSON", func() {
		edit("skills.yaml", "receipts.", "receipts. Use when asked.")
		edit("skills.yaml", "goods.", "goods. Use when asked.")
		Expect(w.skilldrill("lint", "--format", "json").Stdout).To(MatchJSON(`{"format_version": 1, "verdict": "pass", "skills": 3, "cases": 16,
			"errors": 0, "warnings": 1, "switched_off": 0, "unread": [], "findings": [{"rule": "no-when", "severity": "warning",
			"path": "skills.yaml", "line": 4, "skills": ["shipping"], "message": "the description of shipping does not say when to use it",
			"fix": "add a sentence such as \"Use when the user asks ...\" or \"当用户……时使用\""}]}`))
	})

	It("annotates the lines under GitHub Actions", func() {
		w.underActions()
		Expect(w.skilldrill("lint").Stderr).To(ContainSubstring("::warning file=skills.yaml,line=2,title=lint no-when::"))
		Expect(read(w.env["GITHUB_STEP_SUMMARY"])).To(ContainSubstring("### no-when: 3 warnings"))
	})

	It("lists its rules without a project", func() {
		Expect(newWorkspace().skilldrill("lint", "--rules").Stdout).To(MatchRegexp(`no-when-not +warning, off`))
	})
})

var _ = It("folds a lint warning that repeats, unless all are asked for", func() {
	w := newWorkspace()
	for name := range strings.SplitSeq("abcdefghijkl", "") {
		write("skills/group/"+name+"/SKILL.md", "---\nname: "+name+"\ndescription: Use for "+name+name+name+".\n---\n")
	}
	Expect(w.skilldrill("lint").Stdout).To(contain("host-skips: 12 warnings", "... and 7 more"))
	Expect(strings.Count(w.skilldrill("lint", "--verbose").Stdout, "is not loaded by")).To(Equal(12))
	Expect(strings.Count(w.skilldrill("lint", "--format", "json").Stdout, "is not loaded by")).To(Equal(12))
})
