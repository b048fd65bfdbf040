package skills_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

var _ = Describe("Giving a skill another description", func() {
	loadOne := func(path string) *skills.Skill {
		GinkgoHelper()
		catalogue, err := skills.Load(path)
		Expect(err).NotTo(HaveOccurred())
		return catalogue.Find("a")
	}
	saved := func(name, text string) string {
		path := filepath.Join(GinkgoT().TempDir(), name)
		Expect(os.WriteFile(path, []byte(text), 0o600)).To(Succeed())
		return path
	}

	DescribeTable("changes its value, and no other byte", func(name, frame, old, description, written string) {
		path := saved(name, strings.Replace(frame, "@", old, 1))
		skill := loadOne(path)
		edits, err := skill.EditDescription(description)
		Expect(err).NotTo(HaveOccurred())
		Expect(edits).To(HaveLen(1))
		Expect(skills.ApplyAll(edits)).To(ConsistOf(path))

		Expect(os.ReadFile(path)).To(BeEquivalentTo(strings.Replace(frame, "@", written, 1)))
		Expect(os.Stat(path)).To(HaveField("Mode()", os.FileMode(0o600)))
		for _, host := range hosts.All() {
			Expect(skill.ListingWith(skill.Listing, description).For(host.Name)).To(Equal(loadOne(path).For(host.Name)))
		}
	},
		Entry("plain", "SKILL.md", "---\nname: a\ndescription: @ # why\nwhen_to_use: Then\n---\ndescription: Old, one\n", "Old, one", "New, one", "New, one"),
		Entry("text that needs quotes", "SKILL.md", "---\nname: a\ndescription: @\n---\n", "Old", `Use: "x" #1 <b>`, `"Use: \"x\" #1 <b>"`),
		Entry("CRLF and a byte-order mark", "SKILL.md", "\ufeff---\r\ndescription: @\r\nname: a\r\n---\r\nBody\n", "Old\r\n  text", "New text", "New text"),
		Entry("a folded block", "SKILL.md", "---\nname: a\ndescription: >-\n  @\n\n# note\nx: 1\n---\n", "Old\n\n  # text", "New: text", "New: text"),
		Entry("a literal block", "SKILL.md", "---\r\nname: a\r\ndescription: | # c\r\n    @\r\n---\r\n", "Old\r\n    text", "New", "New"),
		Entry("single quotes", "SKILL.md", "---\nname: a\ndescription: @\n---\n", "'It''s # old'", "New text", `"New text"`),
		Entry("prose that YAML cannot read", "SKILL.md", "---\nname: a\ndescription: @\n---\n", "Use when: old #1", "New text", "New text"),
		Entry("a manifest", "manifest.yaml", "name: a\ninput_schema: {type: object, description: Old}\ndescription: @\n", "Old", "New text", "New text"),
		Entry("a list in flow style", "skills.yaml", "skills:\n- {name: b, description: Old}\n- {description: @, name: a}\n", "Old", "New, text", `"New, text"`),
		Entry("tools on one line", "tools.json", `[{"name":"b","description":"Old","inputSchema":{"type":"object"}},{"name":"a","description":@,"inputSchema":{"type":"object"}}]`, `"Older"`, "New text", `"New text"`),
	)

	It("leaves every copy as it was if one cannot be written", func() {
		first, second := saved("SKILL.md", "Old"), saved("SKILL.md", "Old")
		Expect(os.Chmod(second, 0o400)).To(Succeed())
		changed, err := skills.ApplyAll([]skills.Edit{
			{Path: first, Before: "Old", After: "New"}, {Path: second, Before: "Old", After: "New"},
		})
		Expect(err).To(MatchError(ContainSubstring("read-only")))
		Expect(changed).To(BeEmpty())
		Expect(os.ReadFile(first)).To(BeEquivalentTo("Old"))
	})

	It("refuses a description that an alias shares", func() {
		_, err := loadOne(saved("SKILL.md", "---\nname: a\ndescription: &d Old\nsummary: *d\n---\n")).EditDescription("New")
		Expect(err).To(MatchError(ContainSubstring("edit it by hand")))
	})

	It("refuses a file that was edited meanwhile", func() {
		path := saved("SKILL.md", "---\nname: a\ndescription: Old\n---\n")
		skill := loadOne(path)
		Expect(os.WriteFile(path, []byte("---\nname: a\ndescription: Mine\n---\n"), 0o600)).To(Succeed())
		Expect(skill.EditDescription("New")).Error().To(MatchError(ContainSubstring("has changed")))
	})

	It("refuses a server's tool", func() {
		tools, _ := skills.FromTools([]json.RawMessage{[]byte(`{"name":"a","description":"Old"}`)}, problem.Position{}, "")
		Expect(tools[0].EditDescription("New")).Error().To(MatchError(ContainSubstring("MCP server")))
	})
})
