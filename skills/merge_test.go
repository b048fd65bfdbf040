package skills_test

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("definitions of one name", func() {
	const manifest = "name: a\nversion: 1.2.0\ndescription: From the manifest.\nexamples: [one]\nauth: {scope: write}"

	It("load once when they are copies", func() {
		catalogue := loadQuietly(files{"one/SKILL.md": described("a"), "two/SKILL.md": strings.ReplaceAll(described("a"), "\n", "\r\n")})
		Expect(catalogue.Versions("a")).To(ConsistOf(HaveField("Dir", "one")))
	})

	DescribeTable("are an error with both paths when they differ", func(file, first, second string) {
		catalogue, problems := loadBroken(files{"one/" + file: first, "two/" + file: second})
		Expect(problems).To(ConsistOf(And(HavePrefix("two/"+file), ContainSubstring("one/"+file))))
		Expect(catalogue.Names()).To(Equal([]string{"a"}))
	},
		Entry("in the listing", "SKILL.md", described("a"), described("a", "when_to_use: Always.")),
		Entry("in the body", "SKILL.md", described("a"), described("a")+"More."),
		Entry("under two spellings of a version", "SKILL.md", described("a", "version: 1.0"), described("a", "version: 1.0.0", "when_to_use: Always.")),
		Entry("in the scope", "manifest.yaml", manifest, strings.Replace(manifest, "write", "sandbox", 1)),
	)

	It("are versions, of which the highest is offered", func() {
		catalogue := loadQuietly(files{
			"x/SKILL.md": described("a", "version: 1.9.0"), "y/SKILL.md": described("a", "version: 1.10.0"), "z/SKILL.md": described("a", "version: 1.10.0-rc.1"),
		})
		Expect(catalogue.Skills).To(ConsistOf(HaveField("Version", "1.10.0")))
		Expect(catalogue.Versions("a")).To(HaveExactElements(HaveField("Dir", "y"), HaveField("Dir", "z"), HaveField("Dir", "x")))
	})

	It("warn when one is passed over for having no version", func() {
		catalogue := loadWithWarnings(files{"x/SKILL.md": described("a"), "y/SKILL.md": described("a", "version: 0.1.0")})
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(ContainSubstring("so the one at y/SKILL.md:1 is used"))))
	})

	It("are one skill when a SKILL.md and a manifest share a folder", func() {
		catalogue := loadQuietly(files{"a/SKILL.md": described("a"), "a/manifest.yaml": manifest})
		Expect(catalogue.Versions("a")).To(ConsistOf(And(
			HaveField("Description", "Does a."), HaveField("Version", "1.2.0"), HaveField("Examples", []string{"one"}),
			HaveField("Manifest.Scope", BeEquivalentTo("write")),
		)))
	})

	It("are one skill when a registry names a manifest", func() {
		catalogue := loadQuietly(files{"a/manifest.yaml": manifest, "registry.yaml": "skills: [{name: a, description: Short., examples: [one, two]}]"})
		Expect(catalogue.Versions("a")).To(ConsistOf(And(
			HaveField("Description", "From the manifest."), HaveField("Dir", "a"), HaveField("Examples", []string{"one", "two"}),
		)))
	})

	DescribeTable("warn when the parts of a skill disagree", func(path, content, warning string) {
		catalogue := loadWithWarnings(files{"a/manifest.yaml": manifest, path: content})
		Expect(catalogue.Versions("a")).To(ConsistOf(HaveField("Version", "1.2.0")))
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(ContainSubstring(warning))))
	},
		Entry(nil, "a/SKILL.md", described("a", "version: 2.0.0"), `version 2.0.0 of "a" is ignored`),
		Entry(nil, "registry.yaml", "skills: [{name: a, version: 2.0.0}]", `version 2.0.0 of "a" is ignored`),
		Entry(nil, "a/SKILL.md", described("b"), "shares its folder"),
	)
})
