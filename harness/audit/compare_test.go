package audit

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/project"
)

func reportOf(name string, shown Shown) *Result {
	return &Result{Hosts: []Host{{Host: "codex", Skills: []Skill{{Name: name, Shown: shown}}}}}
}

var _ = Describe("The gate", func() {
	DescribeTable("passes unless a skill is shown less", func(was Shown, now *Result, unread string, passes bool) {
		now.compare(reportOf("a", was), []project.PassedOver{{Path: unread}})
		Expect(now.Passed()).To(Equal(passes))
	},
		Entry("cut", Described, reportOf("a", Cut), "", false),
		Entry("gone from the list", NameOnly, reportOf("a", Absent), "", false),
		Entry("as before", NameOnly, reportOf("a", NameOnly), "", true),
		Entry("shown more", Absent, reportOf("a", Cut), "", true),
		Entry("deleted, beside a new one", Described, reportOf("b", Absent), "", true),
		Entry("no longer read", Described, reportOf("b", Described), "skills/a/SKILL.md", false),
		Entry("under a plugin's prefix", Described, reportOf("docs:a", NameOnly), "", false),
	)

	DescribeTable("refuses a baseline that would let everything pass", func(text, want string) {
		path := filepath.Join(GinkgoT().TempDir(), "shown.json")
		Expect(os.WriteFile(path, []byte(text), 0o644)).To(Succeed())
		request := Request{Baseline: path, Hosts: []string{"codex"}}
		_, err := Run(GinkgoT().Context(), request, func(string) string { return "" })
		Expect(err).To(MatchError(ContainSubstring(want)))
	},
		Entry("empty", "", "is not the output of"),
		Entry("of a run", `{"format_version": 2}`, "is not the output of"),
		Entry("an unknown level",
			`{"hosts": [{"host": "codex", "skills": [{"name": "a", "shown": "yes"}]}]}`, "is not the output of"),
		Entry("of another model",
			"\ufeff"+`{"hosts": [{"host": "codex:m", "skills": [{"name": "a", "shown": "cut"}]}]}`, "no audit of codex"),
	)
})
