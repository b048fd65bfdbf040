package skills_test

import (
	"errors"
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

var _ = Describe("Load", func() {
	const list = "skills: [{name: other, description: Does more.}]"

	It("finds nested skills and loose files, sorted by name", func() {
		catalogue := loadQuietly(files{
			"z/SKILL.md": described("z"), "z/child/SKILL.md": described("child"), "tests/SKILL.md": described("tests"),
			"z/deep/er/manifest.yaml": "name: deep\ndescription: x", "team/list.yaml": list,
		})
		Expect(catalogue.Names()).To(Equal([]string{"child", "deep", "other", "tests", "z"}))
		Expect(catalogue.Find("absent")).To(BeNil())
		Expect(catalogue.Versions("absent")).To(BeNil())
	})

	DescribeTable("passes over what is no skill", func(path, content string) {
		Expect(loadQuietly(files{"a/SKILL.md": described("a"), path: content}).Names()).To(Equal([]string{"a"}))
	},
		Entry(nil, ".git/b/SKILL.md", described("b")),
		Entry(nil, "node_modules/b/SKILL.md", described("b")),
		Entry(nil, ".releases/kept/b/1/files/SKILL.md", described("b")),
		Entry(nil, ".skilldrill/list.yaml", list),
		Entry(nil, "a/data.yaml", list),
		Entry(nil, "a/references/manifest.yaml", "name: b\ndescription: x"),
		Entry(nil, "a/tests/fixtures/broken.json", "{"),
		Entry(nil, "a/evals/evals.json", `{"skill_name": "a", "evals": []}`),
		Entry(nil, "a/deploy/manifest.yaml", "apiVersion: v1\n---\napiVersion: v1"),
		Entry(nil, "a/manifest.json", `{"manifest_version": 3, "name": "b", "description": "x"}`),
		Entry(nil, "cases.yaml", "cases: ["),
		Entry(nil, "more.json", `[{"name": "b", "description": "x", "input": "y", "expect": "a"}]`),
		Entry(nil, "flow.yaml", "name: b\ndescription: x\nsteps: []"),
		Entry(nil, "skilldrill.yaml", "skills: [a]"),
		Entry(nil, "baseline.json", `{"format_version": 1, "skills": [{"name": "b", "description": "x"}]}`),
		Entry(nil, "skills-lock.json", `{"version": 1, "skills": {"b": {"source": "x"}}}`),
	)

	DescribeTable("warns of what might have been a skill", func(path, content, warning string) {
		catalogue := loadWithWarnings(files{"a/SKILL.md": described("a"), path: content})
		Expect(catalogue.Names()).To(Equal([]string{"a"}))
		Expect(catalogue.Warnings).To(ConsistOf(MatchError(And(HavePrefix(path), ContainSubstring(warning)))))
	},
		Entry(nil, "a/assets/template/SKILL.md", described("b"), "skipped as an asset"),
		Entry(nil, "a/manifest.json", `{"name": "b", "description": "x", "files": []}`, "does not look like a skill's manifest"),
		Entry(nil, "b/SKILL.md.txt", described("b"), "rename it"),
		Entry(nil, "list.yaml", "skils: [{name: b, description: x}]", `did you mean "skills"`),
		Entry(nil, "labels.yaml", "- {name: b, description: x, colour: red}", "name this path"),
		Entry(nil, "notes.json", "{", "not valid JSON"),
		Entry(nil, "rows.json", strings.Repeat(`{"question": [], "function": [{"description": "x"}]}`+"\n", 2), "not valid JSON"),
	)

	It("follows links, survives loops, and loads each skill once by its real path", func() {
		enter(files{"skills/real/SKILL.md": described("a"), "elsewhere/SKILL.md": described("b"), "unlinked/SKILL.md": described("c")})
		for link, target := range map[string]string{
			"skills/alias": "real", "skills/b": "../elsewhere", "skills/real/up": "../..", "elsewhere/back": "../skills", "skills/gone": "nowhere", "mirror": "skills",
		} {
			Expect(os.Symlink(target, link)).To(Succeed())
		}
		catalogue, err := skills.Load("skills", "mirror", "skills/real/SKILL.md")
		Expect(err).NotTo(HaveOccurred())
		Expect(catalogue.Names()).To(Equal([]string{"a", "b"}))
		Expect(catalogue.Find("a").Dir).To(Equal("skills/real"))
		Expect(catalogue.Warnings).To(ContainElement(MatchError(HavePrefix("skills/gone: this link is skipped"))))
	})

	DescribeTable("refuses a path with no skills, and still loads the others", func(path, message string) {
		enter(files{
			"a/SKILL.md": described("a"), "empty/README.md": "# Nothing", "cases.yaml": "cases: [{input: x, expect: a}]",
			"none.yaml": "skills: []", "none.json": `{"tools": []}`, "blank.json": "", "rows.csv": "input,expect\nx,a\n",
		})
		catalogue, err := skills.Load(path, "a")
		Expect(err).To(MatchError(HavePrefix(path + message)))
		Expect(catalogue.Names()).To(Equal([]string{"a"}))
	},
		Entry(nil, "absent", ": no such file"),
		Entry(nil, "empty", ": no skills in this folder; expected a SKILL.md"),
		Entry(nil, "cases.yaml", ":1: not a skill file; expected a SKILL.md"),
		Entry(nil, "blank.json", ":1: not a skill file"),
		Entry(nil, "rows.csv", ":1: not a skill file"),
		Entry(nil, "none.yaml", `:1: "skills" lists no skills`),
		Entry(nil, "none.json", ":1: this file lists no function tools"),
	)

	It("returns the problems of every file as one sorted list", func() {
		enter(files{"b/SKILL.md": "", "a/manifest.yaml": "name: a", "tools.json": "[\n{,"})
		_, err := skills.Load(".")
		problems, _ := errors.AsType[problem.List](err)
		Expect(problems).To(HaveExactElements(
			MatchError(HavePrefix("a/manifest.yaml:1:")), MatchError(HavePrefix("b/SKILL.md:1:")), MatchError(HavePrefix("tools.json:2:")),
		))
	})
})
