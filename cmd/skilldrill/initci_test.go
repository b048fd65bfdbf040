package main

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("init --ci", func() {
	const change = ".github/workflows/skilldrill-skill-change.yml"

	It("starts a project with a workflow for each use", func() {
		w := newWorkspace()
		Expect(w.skilldrill("init", "--ci", "all").Stdout).To(contain("needs a baseline", "needs release.model"))
		paths, _ := filepath.Glob(".github/workflows/*")
		Expect(paths).To(HaveLen(4))
		for _, path := range paths {
			Expect(read(path)).NotTo(MatchRegexp(`pull_request_target|<%`))
		}
		Expect(".gitlab").NotTo(BeADirectory())
		Expect(w.skilldrill("run")).To(exitWith(exitPass))
	})

	It("fits an existing project in a folder of a repository", func() {
		w := newWorkspace()
		Expect(os.Mkdir(".git", 0o755)).To(Succeed())
		write("my agent/skills.yaml", shopSkills)
		write("my agent/skilldrill.yaml", "default_models: [builtin, b]\nrelease: {model: a}\n"+
			"models: {a: {model: m, api_key_env: RELEASE_KEY}, b: {model: m, api_key_env: SHOP_KEY}}\n")
		GinkgoT().Chdir("my agent")
		Expect(w.skilldrill("init", "--ci", "skill-change,release", "--ci", "gitlab").Stdout).
			To(ContainSubstring("secrets: RELEASE_KEY, SHOP_KEY"))
		Expect(read("../" + change)).To(contain(`working-directory: "my agent"`, "== github.repository) && secrets.SHOP_KEY"))
		Expect(read("../.github/workflows/skilldrill-release.yml")).To(contain("--model builtin --model b --model a", "skill status", "--all --dry-run"))
		Expect(read("../.gitlab/skilldrill.yml")).To(contain(`"my agent"`, "junit: skilldrill-reports/junit.xml"))
		Expect("golden").NotTo(BeADirectory())
	})

	It("overwrites nothing", func() {
		w := newWorkspace()
		write(change, "mine")
		Expect(w.skilldrill("init", "--ci", "all").Stdout).To(ContainSubstring("kept the existing " + filepath.FromSlash(change)))
		Expect(read(change)).To(Equal("mine"))
	})

	It("refuses an unknown use before it writes", func() {
		Expect(newWorkspace().skilldrill("init", "--ci", "drfit")).To(beRefused(`"drfit"`, "drift"))
		Expect(os.ReadDir(".")).To(BeEmpty())
	})
})
