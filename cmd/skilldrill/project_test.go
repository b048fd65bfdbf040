package main

import (
	"os"
	"path/filepath"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func writeSkill(folder, description string) {
	write(folder+"/SKILL.md", "---\nname: "+filepath.Base(folder)+"\ndescription: "+description+"\n---\nBody\n")
}

var _ = Describe("Finding a project", func() {
	var w *workspace
	BeforeEach(func() { w = newWorkspace() })

	It("searches the usual places when there is no project file", func() {
		for _, folder := range []string{"skills/one", ".claude/skills/two", ".agents/skills/three", ".github/skills/four"} {
			writeSkill(folder, "Does a job.")
		}
		writeCases(1, "one")
		write(".claude/skills/two/evals/trigger-eval.json", `[{"query":"two 1","should_trigger":true},{"query":"three 1","should_trigger":false}]`)
		write("golden/sheet.csv", "\ufeffInput;Expect\r\nfour 1;four\r\n;\r\n")
		e := serve(perfect)
		got := w.run(e)
		Expect(got).To(exitWith(exitPass))
		Expect(got.report().Skills).To(Equal(4))
		Expect(e.inputs()).To(ConsistOf("one 1", "two 1", "three 1", "four 1"))
		Expect(read(".skilldrill/.gitignore")).To(Equal("*\n"))
	})

	It("reads paths relative to the project file, and keeps its runs beside it", func() {
		write("app/skilldrill.yaml", "skills: [tools.yaml]\ncases: [checks]\n")
		write("app/tools.yaml", shopSkills)
		write("app/checks/a.yaml", "- {input: Track my parcels, expect: shipping}")
		Expect(w.skilldrill("run", "--config", "app/skilldrill.yaml")).To(exitWith(exitPass))
		Expect(w.skilldrill("report", "--config", "app")).To(exitWith(exitPass))
		Expect(w.skilldrill("report")).To(beRefused("no latest run"))
	})

	It("never offers a hidden skill", func() {
		writeSkill("skills/open", "Does a job.")
		writeSkill("skills/secret", "Does another.\ndisable-model-invocation: true")
		writeCases(1, "open")
		e := serve(perfect)
		w.run(e)
		Expect(e.asked()[0].Tools).To(ConsistOf(HaveField("Name", "open")))
	})

	It("says how to start where there are no skills, or no cases", func() {
		Expect(w.skilldrill("run")).To(beRefused("no skills", "skilldrill init"))
		writeSkill("skills/one", "Does a job.")
		Expect(w.skilldrill("run")).To(beRefused("no cases", "--cases"))
		write("mine.csv", "input,expect\n")
		Expect(w.skilldrill("run", "--cases", "mine.csv")).To(beRefused("no cases in mine.csv"))
	})

	It("asks no model when the folder for its replies cannot be made", func() {
		w = newShop()
		e := serve(perfect)
		Expect(os.Symlink("missing/replies", "replies")).To(Succeed())
		Expect(w.run(e, "--cache", "replies")).To(beRefused("replies"))
		Expect(e.asked()).To(BeEmpty())
	})

	It("still measures when runs cannot be stored in the project", func() {
		w = newShop()
		GinkgoT().Setenv("TMPDIR", GinkgoT().TempDir())
		write(".skilldrill", "a file in the way")
		Expect(w.skilldrill("run")).To(And(exitWith(exitPass), HaveField("Stderr", ContainSubstring("the record goes to "+os.TempDir()))))
	})
})

var _ = Describe("route", func() {
	var w *workspace
	BeforeEach(func() { w = newShop() })

	It("shows builtin's decision and its candidates, and stores nothing", func() {
		Expect(w.skilldrill("route", "Track", "my parcels").Stdout).To(contain("builtin: shipping", "Candidate", "refunds", "matches words"))
		Expect(".skilldrill").NotTo(BeADirectory())
	})

	It("shows a language model's decision", func() {
		got := w.skilldrill("route", "refunds please", "--model", "openai:stub", "--base-url", serve(perfect).url, "--format", "json")
		Expect(got).To(And(exitWith(exitPass), HaveField("Stdout", ContainSubstring(`"answer": "refunds"`))))
	})

	It("exits 3 without an answer, and 2 without a request", func() {
		got := w.skilldrill("route", "hello", "--model", "openai:stub", "--base-url", serve(always(failing(401, "expired"))).url)
		Expect(got).To(And(exitWith(exitNotMeasured), HaveField("Stdout", ContainSubstring("expired"))))
		Expect(w.skilldrill("route", " ")).To(beRefused("give the request"))
	})
})
