package skills_test

import (
	"os"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/skills"
)

// search loads the files as a project's, and expects no problem.
func search(tree files, s skills.Search) *skills.Catalogue {
	GinkgoHelper()
	enter(tree)
	s.Root = "."
	catalogue, err := s.Load()
	Expect(err).NotTo(HaveOccurred())
	return catalogue
}

func discover(tree files) *skills.Catalogue {
	GinkgoHelper()
	return search(tree, skills.Search{})
}

func say(path, words string) types.GomegaMatcher {
	return MatchError(And(HavePrefix(path), ContainSubstring(words)))
}

var _ = Describe("Searching a repository", func() {
	const marketplace = ".claude-plugin/marketplace.json"
	pdf := described("pdf")

	DescribeTable("finds what hosts find", func(tree files, names ...string) {
		catalogue := discover(tree)
		Expect(catalogue.Names()).To(ConsistOf(names))
		Expect(catalogue.Warnings).To(BeEmpty())
		Expect(catalogue.PassedOver).To(BeEmpty())
	},
		Entry("at the top level", files{"pdf/SKILL.md": pdf, "build/SKILL.md": described("build")}, "pdf", "build"),
		Entry("in any host's folder", files{".kiro/skills/pdf/SKILL.md": pdf}, "pdf"),
		Entry("in a plugin with no manifest", files{"plugins/test/skills/pdf/SKILL.md": pdf}, "test:pdf"),
		Entry("under a manifest that lies alone",
			files{"a/b/plugin.json": `{"name": "docs"}`, "a/b/skills/pdf/SKILL.md": pdf}, "docs:pdf"),
		Entry("in an extension of Gemini CLI",
			files{"a/gemini-extension.json": `{"name": "docs"}`, "a/skills/pdf/SKILL.md": pdf}, "docs:pdf"),
		Entry("at the paths of a manifest, and in skills/ too", files{
			"a/.codex-plugin/plugin.json": "\ufeff" + `{"name": "docs", "skills": ["./more/"]}`,
			"a/more/pdf/SKILL.md":         pdf, "a/skills/doc/SKILL.md": described("doc"),
		}, "docs:pdf", "docs:doc"),
		Entry("at the top of a plugin",
			files{"a/b/.claude-plugin/plugin.json": `{"name": "docs"}`, "a/b/SKILL.md": pdf}, "docs:pdf"),
		Entry("through a marketplace's pluginRoot", files{
			marketplace:                  `{"metadata": {"pluginRoot": "./kits"}, "plugins": [{"name": "docs", "source": "d"}]}`,
			"kits/d/skills/pdf/SKILL.md": pdf,
		}, "docs:pdf"),
		Entry("through a marketplace of Codex", files{
			".agents/plugins/marketplace.json": `{"plugins": [{"name": "docs", "source": {"source": "local", "path": "./d"}}]}`,
			"d/skills/pdf/SKILL.md":            pdf,
		}, "docs:pdf"),
		Entry("in entries that list their own skills", files{
			marketplace: `{"plugins": [{"name": "docs", "source": "./", "skills": ["./skills/pdf"]},
				{"name": "art", "source": "./", "skills": ["./skills/gif"]}]}`,
			"skills/pdf/SKILL.md": pdf, "skills/gif/SKILL.md": described("gif"), "skills/own/SKILL.md": described("own"),
		}, "docs:pdf", "art:gif", "own"),
		Entry("with short names where the project is the one plugin",
			files{".claude-plugin/plugin.json": `{"name": "docs"}`, "skills/pdf/SKILL.md": pdf}, "pdf"),
		Entry("with a short name where a manifest makes the skill executable",
			files{"plugins/docs/skills/pdf/SKILL.md": pdf, "plugins/docs/skills/pdf/manifest.yaml": "name: pdf"}, "pdf"),
		Entry("beside another program's plugin.json", files{"web/plugin.json": "{", "skills/pdf/SKILL.md": pdf}, "pdf"),
	)

	DescribeTable("says why each other SKILL.md is not loaded", func(path, content, why string, warns bool) {
		catalogue := discover(files{"skills/pdf/SKILL.md": pdf, "old/skilldrill.yaml": "", path: content})
		Expect(catalogue.Skills).To(ConsistOf(HaveField("Dir", "skills/pdf")))
		Expect(catalogue.PassedOver).To(ConsistOf(say(path, why)))
		warned := len(catalogue.Warnings) > 0
		Expect(warned).To(Equal(warns))
	},
		Entry(nil, "skills/pdf/merge/SKILL.md", "# Merging", "part of the skill", false),
		Entry(nil, "skills/pdf/merge/SKILL.md", markdown("title: Merging"), "part of the skill", false),
		Entry(nil, "skills/pdf/a/SKILL.md", markdown("name: pdf", "description: Merging."), "a page of the skill", true),
		Entry(nil, "skills/pdf/references/SKILL.md", "---", "an asset", true),
		Entry(nil, "skills/fixtures/bad/SKILL.md", "---", "a test fixture", false),
		Entry(nil, "tests/plugins/x/skills/bad/SKILL.md", "---", "tests holds tests", false),
		Entry(nil, "template/SKILL.md", described("my-skill"), "template holds tests, samples", false),
		Entry(nil, "old/plugins/x/skills/a/SKILL.md", described("a"), "another project", false),
		Entry(nil, "docs/SKILL.md", "# How to write one", "no name or description", false),
		Entry(nil, "drafts/new/SKILL.md", described("new"), "no host looks for skills here", true),
		Entry(nil, ".agents/skills/pdf/SKILL.md", pdf+"Run $pdf.",
			"a copy of skills/pdf/SKILL.md with another body", false),
		Entry(nil, ".agents/skills/pdf/SKILL.md", markdown("name: pdf", "description: x"), "another description", true),
		Entry(nil, ".agents/skills/pdf/SKILL.md", described("pdf", "disable-model-invocation: true"), "hidden", true),
	)

	DescribeTable("enters node_modules only where a pattern names it", func(pattern string, names ...string) {
		tree := files{"own/skills/doc/SKILL.md": described("doc"), "node_modules/skills/pdf/SKILL.md": pdf}
		Expect(search(tree, skills.Search{Paths: []string{pattern}}).Names()).To(Equal(names))
	},
		Entry(nil, "*/skills", "doc"),
		Entry(nil, "node_modules/*/pdf", "pdf"),
	)

	It("still refuses a skill of its own that has no front matter", func() {
		enter(files{"plugins/docs/skills/pdf/SKILL.md": "# PDF"})
		_, err := skills.Search{Root: "."}.Load()
		Expect(err).To(MatchError(ContainSubstring("no front matter")))
	})

	It("says once that remote plugins are not fetched, and names each path that leads nowhere", func() {
		catalogue := discover(files{"skills/pdf/SKILL.md": pdf, marketplace: `{"plugins": [
			{"name": "a", "source": {"source": "github", "repo": "x/a"}}, {"name": "b", "source": "https://example.com/b"},
			{"name": "c", "source": "./gone"},
			{"name": "d", "source": "../outside"}]}`})
		Expect(catalogue.PassedOver).To(ConsistOf(
			say(marketplace, "not fetched (2 of 4)"), say(marketplace+":3", "does not exist"), say(marketplace+":4", "within"),
		))
	})

	It("keeps two plugins' namesakes apart, whatever their versions", func() {
		tree := files{
			"plugins/web/skills/setup/SKILL.md": described("setup", "version: 2.0.0"),
			"plugins/db/skills/setup/SKILL.md":  described("setup", "version: 1.0.0"),
		}
		for _, paths := range [][]string{nil, {"plugins"}, {"plugins/*/skills"}} {
			catalogue := search(tree, skills.Search{Paths: paths})
			Expect(catalogue.Names()).To(Equal([]string{"db:setup", "web:setup"}))
			Expect(catalogue.Versions("web:setup")).To(ConsistOf(HaveField("Plugin", "web")))
		}
	})

	DescribeTable("takes a host's skill for a copy of a plugin's if they share a description or a body",
		func(forHost string, warnings int, names ...string) {
			catalogue := discover(files{"plugins/docs/skills/pdf/SKILL.md": pdf, ".claude/skills/pdf/SKILL.md": forHost})
			Expect(catalogue.Names()).To(ConsistOf(names))
			Expect(catalogue.Warnings).To(HaveLen(warnings))
		},
		Entry("the description", pdf+"Run /pdf.", 0, "docs:pdf"),
		Entry("the body", markdown("name: pdf", "description: Other."), 1, "docs:pdf"),
		Entry("neither", markdown("name: pdf", "description: Other.")+"Other.", 1, "docs:pdf", "pdf"),
	)

	It("follows a link from a host's folder into a plugin", func() {
		enter(files{"plugins/docs/skills/pdf/SKILL.md": pdf, ".claude/settings.json": "{}"})
		Expect(os.Symlink("../plugins/docs/skills", ".claude/skills")).To(Succeed())
		catalogue, err := skills.Search{Root: "."}.Load()
		Expect(catalogue.Names(), err).To(ConsistOf("docs:pdf"))
		Expect(catalogue.PassedOver).To(BeEmpty())
	})

	It("takes the skills of a plugin whose skills folder is a link", func() {
		enter(files{"shared/pdf/SKILL.md": pdf, "docs/plugin.json": `{"name": "docs"}`})
		Expect(os.Symlink("../shared", "docs/skills")).To(Succeed())
		catalogue, err := skills.Search{Root: "."}.Load()
		Expect(catalogue.Names(), err).To(ConsistOf("docs:pdf"))
	})

	DescribeTable("finds the same whatever the project's folder is called", func(root string) {
		enter(files{
			root + "/docs/plugin.json": "{}", root + "/docs/skills/pdf/SKILL.md": pdf,
			root + "/tests/plugin.json": "{}", root + "/tests/skills/bad/SKILL.md": "",
		})
		catalogue, err := skills.Search{Root: root}.Load()
		Expect(catalogue.Names(), err).To(ConsistOf("docs:pdf"))
	}, Entry(nil, "skills"), Entry(nil, "plugins"), Entry(nil, ".checkout"), Entry(nil, "tests"))

	It("keeps the name under which a skill was released", func() {
		tree := files{"plugins/docs/skills/pdf/SKILL.md": pdf}
		Expect(search(tree, skills.Search{KeepShort: []string{"pdf"}}).Names()).To(ConsistOf("pdf"))
	})

	It("leaves out what is excluded, even if it is broken", func() {
		catalogue := search(
			files{"skills/pdf/SKILL.md": pdf, "skills/wip-a/SKILL.md": "", "wip-b/SKILL.md": described("b")},
			skills.Search{Exclude: glob.Exclusions{Dir: ".", Patterns: []string{"**/wip-*"}}},
		)
		Expect(catalogue.Names()).To(ConsistOf("pdf"))
		Expect(catalogue.PassedOver).To(ConsistOf(say("skills/wip-a", "excluded by"), say("wip-b", "excluded by")))
	})

	It("takes from a glob only what holds skills, and refuses one that finds none", func() {
		tree := files{"all/pdf/SKILL.md": pdf, "all/README.md": "# Skills", "all/art/logo.svg": ""}
		Expect(search(tree, skills.Search{Paths: []string{"all/*"}}).Names()).To(ConsistOf("pdf"))
		_, err := skills.Load("all/a*")
		Expect(err).To(MatchError("all/a*: this pattern matches no skills"))
	})
})

var _ = Describe("Resolving a name", func() {
	tree := files{
		"plugins/web/skills/setup/SKILL.md": described("setup"), "plugins/db/skills/setup/SKILL.md": described("setup"),
		"plugins/db/skills/query/SKILL.md": described("query"),
	}

	DescribeTable("gives the catalogue's name", func(written, file, underTest, name string) {
		Expect(search(tree, skills.Search{Plugin: underTest}).ResolveNear(written, file)).To(Equal(name))
	},
		Entry("for a full name", "web:setup", "", "db", "web:setup"),
		Entry("for a short name that one plugin has", "query", "", "", "db:query"),
		Entry("for a short name within a plugin", "setup", "plugins/db/skills/query/SKILL.md", "web", "db:setup"),
		Entry("for a short name of the plugin under test", "setup", "cases.yaml", "web", "web:setup"),
		Entry("and leaves an unknown one", "web:query", "", "", "web:query"),
	)

	It("lists the choices for a short name that several plugins have", func() {
		_, err := discover(tree).Resolve("setup")
		Expect(err).To(MatchError(ContainSubstring(`"setup" could be db:setup or web:setup`)))
	})

	It("accepts the prefix where the project is the one plugin", func() {
		catalogue := discover(files{"plugin.json": `{"name": "docs"}`, "skills/pdf/SKILL.md": described("pdf")})
		Expect(catalogue.Resolve("docs:pdf")).To(Equal("pdf"))
	})
})
