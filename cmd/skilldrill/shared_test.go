package main

import (
	"os"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("shared skills", func() {
	var w *workspace
	var e *endpoint
	var first string
	head := func() string { return strings.TrimSpace(git("-C", "../team", "rev-parse", "--short=12", "HEAD")) }
	publish := func() string {
		git("-C", "../team", "add", "--all")
		git("-C", "../team", "commit", "--quiet", "--message", "Change")
		return head()
	}
	BeforeEach(func() {
		w, e = newWorkspace(), serve(perfect)
		writeSkill("team/skills/refunds", "Returns money.")
		writeSkill("team/skills/shipping", "Tracks parcels.")
		write("team/skills/shipping/cases.yaml", "cases:\n  - {input: shipping 1, expect: shipping}\n")
		write("app/skilldrill.yaml", "shared_skills:\n  - {git: ../team, path: skills}\n")
		GinkgoT().Chdir("team")
		commitAll()
		GinkgoT().Chdir("../app")
		writeSkill("skills/invoices", "Sends bills.")
		writeCases(1, "invoices", "refunds", "no_skill")
		first = head()
	})

	It("adds them and their cases to the project's own, and says once that it pinned them", func() {
		got := w.run(e)
		Expect(got).To(And(exitWith(exitPass), HaveField("Stderr", contain("Pinned ../team at HEAD to "+first, "skilldrill.lock"))))
		Expect(got.report().Skills).To(Equal(3))
		Expect(e.inputs()).To(ContainElement("shipping 1"))
		Expect(latestRecord().Skills).To(ContainElement(HaveField("Source.Path", ".skilldrill/shared/"+first+"/team/skills/refunds/SKILL.md")))
		Expect(w.run(e).Stderr).NotTo(ContainSubstring("Pinned"))
	})

	It("serves a project with no skills of its own, from another folder", func() {
		Expect(os.RemoveAll("skills")).To(Succeed())
		GinkgoT().Chdir("..")
		Expect(w.skilldrill("route", "--config", "app", "tracks parcels")).To(And(exitWith(exitPass), HaveField("Stdout", contain("shipping"))))
		Expect("app/skilldrill.lock").To(BeARegularFile())
	})

	It("rolls one back without touching its checkout, and says that the pin must follow", func() {
		write("skilldrill.yaml", read("skilldrill.yaml")+"release: {model: builtin}\n")
		writeCases(10, "refunds")
		w.ship("refunds")
		pinned := read("skilldrill.lock")
		write("../team/skills/refunds/guide.md", "new")
		publish()
		w.must("skill", "update")
		w.ship("refunds")
		w.must("skill", "rollback", "refunds")
		Expect(w.skilldrill("skill", "status")).To(And(failWith("earlier pin in skilldrill.lock"), Not(failWith("skill promote"))))
		write("skilldrill.lock", pinned)
		w.must("skill", "status")
	})

	It("leaves them out under --skills", func() {
		Expect(w.skilldrill("route", "--skills", "skills", "tracks parcels").Stdout).NotTo(ContainSubstring("shipping"))
		Expect("skilldrill.lock").NotTo(BeAnExistingFile())
	})

	It("pins nothing in CI, but fetches what is pinned", func() {
		w.env["CI"] = "true"
		Expect(w.run(e)).To(beRefused("skilldrill.yaml:2", "skilldrill skill update"))
		Expect(w.skilldrill("skill", "update").Stdout).To(Equal("../team at HEAD (skills): pinned to " + first + "\n  added: refunds, shipping\n"))
		Expect(os.RemoveAll(".skilldrill")).To(Succeed())
		Expect(w.run(e)).To(exitWith(exitPass))
	})

	It("keeps to the pin until skill update moves it", func() {
		Expect(w.run(e)).To(exitWith(exitPass))
		writeSkill("../team/skills/gifts", "Wraps presents.")
		edit("../team/skills/refunds/SKILL.md", "money", "cash")
		second := publish()
		Expect(w.run(e).report().Skills).To(Equal(3))
		Expect(w.skilldrill("skill", "update", "team").Stdout).To(HaveSuffix(first + " -> " + second + "\n  added: gifts\n  changed: refunds\n"))
		Expect(w.run(e).report().Skills).To(Equal(4))
		Expect(w.skilldrill("skill", "update").Stdout).To(HaveSuffix("still " + second + "\n"))
	})

	It("cannot measure when the remote is unreachable", func() {
		edit("skilldrill.yaml", "../team", "../gone")
		Expect(w.run(e)).To(And(exitWith(exitNotMeasured), HaveField("Stderr", contain("../gone"))))
		Expect(w.skilldrill("skill", "update")).To(exitWith(exitNotMeasured))
	})

	DescribeTable("refuses a mistake, and pins nothing", func(entry, words string) {
		edit("skilldrill.yaml", "path: skills", entry)
		Expect(w.run(e)).To(beRefused("skilldrill.yaml:2", words))
		Expect("skilldrill.lock").NotTo(BeAnExistingFile())
	}, Entry(nil, "ref: v9", `no branch or tag "v9"`), Entry(nil, "path: skils", `"skills"`), Entry(nil, "path: ..", "leads out"), Entry(nil, "rev: v1", `"rev"`))

	It("refuses a name that the project has too", func() {
		writeSkill("skills/refunds", "Ours.")
		Expect(w.run(e)).To(beRefused("refunds", ".skilldrill/shared/"))
	})

	It("says when there is nothing to update", func() {
		write("skilldrill.yaml", "repeat: 1\n")
		Expect(w.skilldrill("skill", "update")).To(beRefused("no shared_skills"))
	})

	Describe("under run --changed", func() {
		BeforeEach(func() {
			Expect(w.skilldrill("skill", "update")).To(exitWith(exitPass))
			commitAll()
		})

		It("sees no change in the same pin, and needs no remote for that", func() {
			Expect(os.RemoveAll("../team/.git")).To(Succeed())
			Expect(w.run(e, "--changed", "HEAD")).To(exitWith(exitPass))
			Expect(e.asked()).To(BeEmpty())
		})

		It("sees the skills that a moved pin changed, in a fresh clone too", func() {
			edit("../team/skills/refunds/SKILL.md", "money", "cash")
			publish()
			Expect(w.skilldrill("skill", "update")).To(exitWith(exitPass))
			Expect(os.RemoveAll(".skilldrill")).To(Succeed())
			Expect(w.run(e, "--changed", "HEAD").report().Notes).To(ContainElement("Changed since HEAD: refunds."))
			Expect(e.inputs()).To(ContainElement("refunds 1"))
		})

		It("runs everything when a source was removed and its old skills cannot be had", func() {
			write("skilldrill.yaml", "repeat: 1\n")
			for _, path := range []string{"../team/.git", ".skilldrill", "golden/refunds.yaml"} {
				Expect(os.RemoveAll(path)).To(Succeed())
			}
			Expect(w.run(e, "--changed", "HEAD").report().Selection.Changed.Everything).To(ContainSubstring("shared skills"))
			Expect(e.inputs()).To(ConsistOf("invoices 1", "no_skill 1"))
		})
	})
})
