package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"slices"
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

func askedOf(e *endpoint, skill string) []string {
	return slices.DeleteFunc(e.inputs(), func(input string) bool { return !strings.HasPrefix(input, skill+" ") })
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

	It("names an edited body as untested, and makes no call for it", func() {
		edit("skills/refunds/SKILL.md", "Body", "A new body")
		got := w.run(e, "--changed", "HEAD")
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Reason).To(ContainSubstring("changed but untested: refunds"))
		Expect(e.asked()).To(BeEmpty())
	})

	It("makes no call when no skill has changed", func() {
		write("README.md", "A shop.")
		Expect(w.run(e, "--changed", "HEAD").report().Reason).To(ContainSubstring("nothing that a model sees has changed"))
		Expect(e.asked()).To(BeEmpty())
	})

	It("runs an edited skill and a sample of the others, and leaves the work tree and index alone", func() {
		writeCases(10, "refunds", "shipping")
		commitAll()
		edit("skills/refunds/SKILL.md", "Returns money", "Returns cash")
		status := git("status", "--porcelain")
		Expect(w.run(e, "--changed", "HEAD").report().Notes).To(ContainElement("Changed since HEAD: refunds."))
		Expect(askedOf(e, "refunds")).To(HaveLen(10))
		Expect(askedOf(e, "shipping")).To(HaveLen(2))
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
		got := w.run(e, "--changed", "HEAD", "--config", "../skilldrill.yaml")
		Expect(got.report().Notes).To(ContainElement("Changed since HEAD: refunds."))
	})

	It("refuses a ref that git does not know", func() {
		Expect(w.run(e, "--changed", "origin/main")).To(beRefused(`git knows no commit "origin/main"`))
	})
})
