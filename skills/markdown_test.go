package skills_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("a SKILL.md", func() {
	const description = "Totals orders. Use when: sales are asked for."
	clean := markdown("name: sales", `description: "`+description+`"`)

	DescribeTable("gives the same skill and hash as the clean file",
		func(content string) {
			want := skills.Listing{Name: "sales", Description: description}
			got := loadQuietly(files{"sales/SKILL.md": content}).Find("sales")
			Expect(got.For("")).To(Equal(want)) // hosts are stricter, and have specs of their own
			Expect(got.Hash()).To(Equal(want.Hash()))
		},
		Entry("as it is", clean),
		Entry("with a byte-order mark", "\ufeff"+clean),
		Entry("with CRLF", strings.ReplaceAll(clean, "\n", "\r\n")),
		Entry("with blank lines first and space after the dashes", "\n\n"+strings.ReplaceAll(clean, "---", "--- ")),
		Entry("with no body or final newline", strings.TrimSuffix(clean, "\n# Steps\n")),
		Entry("with another body", clean+"---\nname: other\n---\n"),
		Entry("with a folded scalar", markdown("name: sales", "description: >", "  Totals orders.", "  Use when: sales are asked for.")),
		Entry("with a literal scalar", markdown("description: |", "  Totals orders.", "", "  Use when: sales are asked for.", "name: sales")),
		Entry("with an unquoted colon", markdown("name: sales", "description: "+description)),
		Entry("with an unquoted colon on a later line", markdown("description: Totals orders.", "  Use when: sales are asked for.", "name: sales")),
		Entry("with an unquoted colon below the key", markdown("name: sales", "description:", "  "+description)),
		Entry("with all of these", "\ufeff"+strings.ReplaceAll(markdown("name: sales", "description: "+description), "\n", "\r\n")),
		Entry("with broken YAML under a key that routing ignores", markdown("name: sales", "argument-hint: [from] [to]", "description: >-", "  "+description)),
		Entry("with half of it under when_to_use", markdown("name: sales", "description: Totals orders.", "when_to_use: Use when: sales are asked for.")),
	)

	DescribeTable("keeps a description that starts with one of YAML's marks",
		func(text string) {
			Expect(loadQuietly(files{"a/SKILL.md": markdown("name: a", "description: "+text)}).Find("a").Description).To(Equal(text))
		},
		Entry(nil, "[beta] Totals orders"), Entry(nil, `"Sales" means orders`), Entry(nil, "**Always** use it"), Entry(nil, "`git` helper"),
	)

	DescribeTable("has a version", func(version string, lines ...string) {
		Expect(loadQuietly(files{"a/SKILL.md": described("a", lines...)}).Find("a").Version).To(Equal(version))
	},
		Entry("as written, not as a number", "1.10", "version: 1.10"),
		Entry("from metadata", "2.0.0", "metadata:", "  version: 2.0.0"),
		Entry("from metadata that has an unquoted colon", "2.0.0", "metadata:", "  note: see: this", "  version: 2.0.0"),
		Entry("from the top level first", "3.0.0", "version: 3.0.0", "metadata: {version: 2.0.0}"),
	)

	It("is found in any letter case, and known by its own name whatever the naming rules say", func() {
		skill := loadQuietly(files{"folder/Skill.MD": described("Odd_Name")}).Find("Odd_Name")
		Expect(skill.Dir).To(Equal("folder"))
		Expect(skill.Manifest).To(BeNil())
	})

	It("is hidden by disable-model-invocation", func() {
		Expect(loadQuietly(files{"a/SKILL.md": described("a", "disable-model-invocation: true")}).Find("a").Hidden).To(BeTrue())
	})

	DescribeTable("loads with a warning", func(content, warning string) {
		catalogue := loadWithWarnings(files{"a/SKILL.md": content})
		Expect(catalogue.Names()).To(Equal([]string{"a"}))
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(ContainSubstring(warning))))
	},
		Entry("without a name", markdown("description: x"), `the folder's name "a" is used`),
		Entry("without a description", markdown("name: a"), `has no "description"`),
		Entry("with a misspelt key", described("a", "disable_model_invocation: true"), `:4: key "disable_model_invocation" is ignored; did you mean "disable-model-invocation"?`),
		Entry("when a comment cuts the description", markdown("name: a", "description: Posts to #sales daily"), `:3: description ends at "#sales"`),
		Entry("when a line of the description became a key", described("a", "Use when: asked"), `:4: "Use when" is read as a key`),
	)

	DescribeTable("is one problem, and keeps its name", func(content, name, problem string) {
		catalogue, problems := loadBroken(files{"folder/SKILL.md": content})
		Expect(problems).To(ConsistOf(HavePrefix("folder/SKILL.md" + problem)))
		Expect(catalogue.Names()).To(Equal([]string{name}))
		Expect(catalogue.Warnings).To(BeEmpty())
	},
		Entry("when empty", "", "folder", ":1: no front matter"),
		Entry("when never closed", "---\nname: a\n", "a", ":1: the front matter that starts here has no closing"),
		Entry("with a key given twice", described("a", "description: again"), "a", `:4: key "description" is also given on line 3`),
		Entry("with an open quote", markdown("name: a", `description: "open`), "a", ":"),
		Entry("with a list for a description", markdown("name: a", "description: [x]"), "a", ":3: description must be text"),
		Entry("with a bad flag after a repaired line", markdown("name: a", "description: a: b", "  c", "disable-model-invocation: maybe"), "a", ":5: disable-model-invocation must be true or false"),
	)
})
