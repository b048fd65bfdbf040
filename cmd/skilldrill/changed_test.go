package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
)

func git(args ...string) string {
	GinkgoHelper()
	sandboxtest.Require("git")
	out, err := exec.Command("git", append([]string{"-c", "user.name=Spec", "-c", "user.email=spec@example.com"}, args...)...).CombinedOutput()
	Expect(err).NotTo(HaveOccurred(), "%s", out)
	return string(out)
}

// commitAll makes the current folder a repository, even when the specs are run from a git hook.
func commitAll() {
	GinkgoHelper()
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "GIT_") {
			GinkgoT().Setenv(name, "") // to have it restored
			Expect(os.Unsetenv(name)).To(Succeed())
		}
	}
	GinkgoT().Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git("init", "--quiet")
	git("add", "--all")
	git("commit", "--quiet", "--message", "Accept")
}

var _ = Describe("run --changed", func() {
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w, e = newWorkspace(), serve(perfect)
		writeSkill("skills/invoices", "Sends bills.")
		writeSkill("skills/refunds", "Returns money.")
		writeSkill("skills/shipping", "Tracks parcels.")
		writeCases(1, "invoices", "refunds", "shipping", "no_skill")
		write("prompt.md", "Be brief.")
		write("skilldrill.yaml", "system_prompt: prompt.md\n")
		commitAll()
	})

	It("makes no call when only what no model sees has changed", func() {
		edit("skills/refunds/SKILL.md", "Body", "A new body")
		got := w.run(e, "--changed", "HEAD")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Reason).To(ContainSubstring("nothing that a model sees has changed"))
		Expect(e.asked()).To(BeEmpty())
	})

	It("runs an edited skill and the no_skill cases, and leaves the work tree and index alone", func() {
		edit("skills/refunds/SKILL.md", "Returns money", "Returns cash")
		status := git("status", "--porcelain")
		Expect(w.run(e, "--changed", "HEAD").report().Notes).To(ContainElement("Changed since HEAD: refunds."))
		Expect(e.inputs()).To(And(ContainElements("refunds 1", "no_skill 1"), Not(ContainElement("shipping 1"))))
		Expect(git("status", "--porcelain")).To(Equal(status))
	})

	It("runs everything on a model that the baseline was not saved with", func() {
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		Expect(w.run(e, "--changed", "HEAD", "--baseline", "baseline.json").model().Calls).To(BeZero())
		edit("baseline.json", `"model":"stub"`, `"model":"older"`)
		Expect(w.run(e, "--changed", "HEAD", "--baseline", "baseline.json").model().Calls).To(Equal(4))
	})

	It("runs everything after an edit to the system prompt", func() {
		write("prompt.md", "Be kind.")
		Expect(w.run(e, "--changed", "HEAD").report().Notes).To(ContainElement(ContainSubstring("system prompt")))
		Expect(e.asked()).To(HaveLen(4))
	})

	It("runs a case that is new, or newly a gate", func() {
		writeCases(2, "refunds")
		edit("golden/shipping.yaml", "expect:", "critical: true, expect:")
		w.run(e, "--changed", "HEAD")
		Expect(e.inputs()).To(ConsistOf("refunds 2", "shipping 1"))
	})

	It("reports a changed skill with no cases as untested", func() {
		writeSkill("skills/weather", "Forecasts rain.")
		Expect(w.run(e, "--changed", "HEAD").report().Reason).To(ContainSubstring("changed but untested: weather"))
	})

	DescribeTable("sees an edit behind an absolute path",
		func(point func(skills string)) {
			skills, err := filepath.Abs("skills")
			Expect(err).NotTo(HaveOccurred())
			point(skills)
			commitAll()
			edit("skills/refunds/SKILL.md", "Returns money", "Returns cash")
			w.run(e, "--changed", "HEAD")
			Expect(e.inputs()).To(ContainElement("refunds 1"))
		},
		Entry("in the project file", func(skills string) { write("skilldrill.yaml", "skills: ['"+skills+"']") }),
		Entry("in a link", func(skills string) {
			Expect(os.Symlink(skills, "linked")).To(Succeed())
			write("skilldrill.yaml", "skills: [linked]")
		}),
	)

	It("works from a folder below the repository's root", func() {
		edit("skills/refunds/SKILL.md", "Returns money", "Returns cash")
		GinkgoT().Chdir("golden")
		w.run(e, "--changed", "HEAD", "--config", "../skilldrill.yaml")
		Expect(e.inputs()).To(And(ContainElements("refunds 1", "no_skill 1"), Not(ContainElement("shipping 1"))))
	})

	It("refuses a ref that git does not know", func() {
		Expect(w.run(e, "--changed", "origin/main")).To(beRefused(`git knows no commit "origin/main"`))
	})
})
