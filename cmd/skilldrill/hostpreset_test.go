package main

import (
	"os/exec"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

var _ = Describe("A run under a host's preset", func() {
	var w *workspace
	var e *endpoint
	under := func(host string, args ...string) []string { return append([]string{"--listing-budget", host}, args...) }
	switchOffForCodex := func() {
		write("skills/refund/agents/openai.yaml", "policy:\n  allow_implicit_invocation: false\n")
	}
	writeRefund := func(rest string) {
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Pays an order back.\n"+rest+"---\n")
	}
	commit := func() {
		for _, line := range []string{"init -q", "add -A", "-c user.name=t -c user.email=t@example.com commit -qm first"} {
			Expect(exec.Command("git", strings.Fields(line)...).Run()).To(Succeed())
		}
	}
	BeforeEach(func() {
		w = newWorkspace()
		writeRefund("")
		write("skills/weather/SKILL.md", "---\nname: weather\ndescription: Gives the forecast.\n---\n")
		writeCases(6, "refund", "weather", "no_skill")
		e = serve(func(request modelstub.Request) modelstub.Reply {
			if word, _, _ := strings.Cut(request.Input, " "); strings.Contains(request.System, "- "+word) {
				return modelstub.Reply{Calls: []string{"load_skill"}, Arguments: `{"name": "` + word + `"}`}
			}
			return modelstub.Reply{Text: "None fits."}
		})
	})

	It("keeps a skill that only other hosts hide on a shortlist", func() {
		writeRefund("disable-model-invocation: true\n")
		write("skilldrill.yaml", "models: {'openai:stub': {tiers: {shortlist: {size: 1}}}}")
		Expect(w.run(e, under("codex")...).model().Accuracy).To(count(12, 12))
	})

	It("regresses when the host drops a skill, with a cache or --changed too, and says why", func() {
		commit()
		Expect(w.run(e, under("codex", "--cache", "replies", "--save-baseline", "b.json")...)).To(exitWith(exitPass))
		switchOffForCodex()
		for _, shortcut := range [][]string{nil, {"--cache", "replies"}, {"--changed=HEAD"}} {
			ran := w.run(e, append(under("codex", "--baseline", "b.json"), shortcut...)...)
			Expect(ran).To(exitWith(exitFail), "%v", shortcut)
			Expect(ran.Stdout).To(contain("as seen by codex"))
			Expect(ran.Stdout).To(contain("agents/openai.yaml turns implicit invocation off"))
		}
		Expect(w.run(e, under("claude-code")...)).To(exitWith(exitPass))
	})

	It("does not resume across such a change", func() {
		w.run(e, under("codex")...)
		switchOffForCodex()
		Expect(w.run(e, under("codex", "--resume")...)).To(beRefused("skills have changed"))
	})

	It("routes to a skill that is hidden only for other hosts, and sees edits to it", func() {
		writeRefund("disable-model-invocation: true\n")
		commit()
		ran := w.run(e, under("codex", "--save-baseline", "b.json")...)
		Expect(ran).To(exitWith(exitPass))
		Expect(ran.model().Skills).To(ContainElement(HaveField("Name", "refund")))
		Expect(w.run(e, under("claude-code")...)).To(beRefused("refund is hidden from routing"))

		write("skills/refund/SKILL.md", strings.Replace(read("skills/refund/SKILL.md"), "Pays", "Sends", 1))
		Expect(w.run(e, under("codex", "--changed=HEAD")...).Stdout).To(contain("Changed since HEAD: refund"))
	})
})
