package skills_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("a skill list", func() {
	DescribeTable("gives skills that can only be routed to", func(path, content string) {
		skill := loadQuietly(files{path: content}).Find("a")
		Expect(skill.Listing).To(Equal(skills.Listing{Name: "a", Description: "Does a.", Examples: []string{"do a"}}))
		Expect(skill.Dir).To(BeEmpty())
		Expect(skill.Manifest).To(BeNil())
	},
		Entry("in YAML", "list.yaml", "skills:\n- {name: a, description: Does a., examples: [do a]}"),
		Entry("in JSON", "list.json", `{"skills": [{"name": "a", "description": "Does a.", "examples": ["do a"]}]}`),
		Entry("keyed by name", "list.yml", "skills:\n  a: {description: Does a., examples: do a}"),
		Entry("as a bare list", "list.yaml", "- {name: a, description: Does a., examples: [do a]}"),
		Entry("as a registry, with keys of its own", "registry.yaml", "updated: today\nskills:\n- {name: a, path: ./a, description: Does a., examples: [do a]}"),
	)

	It("reports every mistake at once, and keeps the skills that have a name", func() {
		catalogue, problems := loadBroken(files{"skills.yaml": `skills:
  - {name: a, description: x, exampels: [y]}
  - {description: x}
  - {name: no_skill, description: x}
  - {name: b}
  - c
`})
		Expect(problems).To(HaveExactElements(
			`skills.yaml:2: unknown key "exampels"; did you mean "examples"?`,
			`skills.yaml:3: a skill needs a "name"`,
			HavePrefix(`skills.yaml:4: the name "no_skill" is reserved`),
			HavePrefix(`skills.yaml:5: skill "b" has no "description"`),
			`skills.yaml:6: a skill must be a map with a name and a description, not "c"`,
		))
		Expect(catalogue.Names()).To(Equal([]string{"a", "b"}))
	})
})

var _ = DescribeTable("priority_level is listed",
	func(written files) { Expect(loadQuietly(written).Find("a").Priority).To(Equal(2)) },
	Entry("from a skill list", files{"list.yaml": "skills: [{name: a, description: x, priority_level: 2}]"}),
	Entry("from a flat manifest", files{"a/manifest.yaml": "{name: a, description: x, retryable: true, priority_level: 2}"}),
	Entry("from the manifest beside a SKILL.md", files{
		"a/SKILL.md": "---\nname: a\ndescription: x\n---\n", "a/manifest.yaml": "{name: a, version: 1.0.0, priority_level: 2}",
	}),
)
