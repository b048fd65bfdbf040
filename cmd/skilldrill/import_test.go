package main

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = Describe("import", func() {
	const file = "observed.cases.yaml"
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns the money for an order.\n---\n")
		write("logs/chat.jsonl", `{"messages":[{"role":"user","content":"I am kim@example.com"},`+
			`{"role":"assistant","tool_calls":[{"function":{"name":"skill","arguments":"{\"name\":\"kim@example.com\"}"}}]},`+
			`{"role":"user","content":"My money back, my password is swordfish"},`+
			`{"role":"assistant","tool_calls":[{"function":{"name":"refund"}}]}]}`)
	})

	It("writes masked, weak cases once, and nothing in a dry run", func() {
		masked := And(ContainSubstring("password is [key]"), ContainSubstring("[email]"), Not(ContainSubstring("kim@")))
		Expect(w.skilldrill("import", "logs", "--dry-run")).To(And(exitWith(exitPass), HaveField("Stdout", masked)))
		Expect(file).NotTo(BeAnExistingFile())
		Expect(w.skilldrill("import", "logs", "--format", "json").Stdout).To(ContainSubstring(`"added":{"refund":1}`))
		Expect(read(file)).To(masked)
		Expect(w.skilldrill("import", "logs").Stdout).To(contain("Added 0 cases"))
		Expect(w.skilldrill("run")).To(exitWith(exitNotMeasured))
		Expect(latestRecord().Cases).To(ConsistOf(HaveField("Weak", true)))
	})

	It("refuses bad input", func() {
		Expect(w.skilldrill("import")).To(beRefused("name the files"))
		Expect(w.skilldrill("import", "absent.jsonl")).To(beRefused("absent.jsonl"))
		Expect(w.skilldrill("import", "logs", "--per-skill", "0")).To(beRefused("--per-skill"))
		Expect(file).NotTo(BeAnExistingFile())
	})
})
