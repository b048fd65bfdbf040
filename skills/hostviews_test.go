package skills_test

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

var _ = Describe("Each host's view of a skill", func() {
	text := func(rest string) string { return "---\nname: a\ndescription: Adds.\n" + rest + "---\n# Sums\n" }
	// views gives what Claude Code, Codex, Gemini CLI, OpenCode and Copilot show of skill a, with "-" for nothing.
	views := func(catalogue *skills.Catalogue) string {
		var shown []string
		for _, host := range hosts.All() {
			seen := catalogue.Find("a").For(host.Name)
			if seen.Hidden {
				seen.Description = "-"
			}
			shown = append(shown, seen.Description)
		}
		return strings.Join(shown, "|")
	}
	discover := func() *skills.Catalogue {
		GinkgoHelper()
		catalogue, err := skills.Search{Root: "."}.Load()
		Expect(err).NotTo(HaveOccurred())
		return catalogue
	}
	const path, all = "skills/a/SKILL.md", "Adds.|Adds.|Adds.|Adds.|Adds."
	const other = "---\nname: b\ndescription: Boils.\n---\n"

	DescribeTable("follows that host's rules",
		func(tree files, want string) {
			enter(tree)
			Expect(views(discover())).To(Equal(want))
		},
		Entry("a plain skill", files{path: text("")}, all),
		Entry("a byte-order mark and CRLF", files{path: "\uFEFF" + strings.ReplaceAll(text(""), "\n", "\r\n")}, all),
		Entry("when_to_use", files{path: text("when_to_use: Sums.\n")}, "Adds. Sums.|Adds.|Adds.|Adds.|Adds."),
		Entry("disable-model-invocation", files{path: text("disable-model-invocation: true\n")}, "-|Adds.|Adds.|Adds.|-"),
		Entry("paths", files{path: text("paths: ['src/*.go']\n")}, "-|Adds.|Adds.|Adds.|Adds."),
		Entry("paths that match every file", files{path: text("paths: '**'\n")}, all),
		Entry("OpenCode's switch", files{path: text("metadata: {opencode/autoinvoke: 'false'}\n")}, "Adds.|Adds.|Adds.|-|Adds."),
		Entry("Codex's switch", files{path: text(""), "skills/a/agents/openai.yaml": "policy:\n  allow_implicit_invocation: false\n"},
			"Adds.|-|Adds.|Adds.|Adds."),
		Entry("Codex's file, when it is broken", files{path: text(""), "skills/a/agents/openai.yaml": "policy: ["}, all),
		Entry("a file name in lower case", files{"skills/a/skill.md": text("")}, "-|-|-|-|-"),
		Entry("a blank first line", files{path: "\n" + text("")}, "|-|-|-|-"),
		Entry("a nested folder", files{"skills/x/a/SKILL.md": text("")}, "-|Adds.|-|Adds.|Adds."),
		Entry("a nested folder that a plugin names",
			files{"skills/x/a/SKILL.md": text(""), ".claude-plugin/plugin.json": `{"name": "p", "skills": ["./skills/x/a"]}`}, all),
		Entry("a dot folder", files{"skills/.off/a/SKILL.md": text("")}, "-|-|-|Adds.|Adds."),
		Entry("no name", files{path: "---\ndescription: Adds.\n---\n"}, "Adds.|Adds.|-|-|-"),
		Entry("no description", files{path: "---\nname: a\n---\n# Sums\n"}, "Sums|-|-|-|-"),
		Entry("one host's folder alone, which stands for any", files{".claude/skills/a/SKILL.md": text("")}, all),
		Entry("one host's folder, where others have theirs",
			files{".claude/skills/a/SKILL.md": text(""), ".agents/skills/b/SKILL.md": other}, "Adds.|-|-|Adds.|Adds."),
		Entry("a copy for each host",
			files{".claude/skills/a/SKILL.md": text(""), ".codex/skills/a/SKILL.md": "\n" + text("")}, "Adds.|-|Adds.|Adds.|Adds."),
	)

	It("does not count the folders above a file that the user names", func() {
		enter(files{"skills/x/a/SKILL.md": text("")})
		catalogue, err := skills.Load("skills/x/a/SKILL.md")
		Expect(err).NotTo(HaveOccurred())
		Expect(views(catalogue)).To(Equal(all))
	})

	It("loses a long description on Copilot alone", func() {
		long := strings.Repeat("x", 1025)
		enter(files{path: "---\nname: a\ndescription: " + long + "\n---\n"})
		Expect(views(discover())).To(Equal(strings.Repeat(long+"|", 4) + "-"))
	})

	It("follows a link from the host's own folder", func() {
		enter(files{".claude/skills/a/SKILL.md": text(""), ".agents/skills/b/SKILL.md": other})
		Expect(os.Symlink("../../.claude/skills/a", ".agents/skills/a")).To(Succeed())
		Expect(views(discover())).To(Equal(all))
	})

	It("leaves the listing's hash as earlier builds stored it, and keeps the notes that tiers add", func() {
		enter(files{path: text("when_to_use: Sums.\n")})
		listing := discover().Find("a").Listing
		Expect(listing.Hash()).To(Equal(skills.Listing{Name: "a", Description: "Adds. Sums."}.Hash()))
		Expect(listing.WithNotes([]string{"First."}).For(hosts.Codex).Description).To(Equal("Adds.\nFirst."))
	})
})
