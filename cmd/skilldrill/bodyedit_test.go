package main

import (
	"fmt"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/faults/modelstub"
)

// obedient loads refund and then tone, and refunds only if it has read that it should.
func obedient(request modelstub.Request) modelstub.Reply {
	if strings.Contains(string(request.Body), "Always refund") {
		return following("refund {}", "tone {}", "Refunded.")(request)
	}
	return following("refund {}", "tone {}", "No.")(request)
}

// writeRefunds writes two skills, and agent cases that name neither unless more says so.
func writeRefunds(cases int, more string) {
	write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns money.\n---\nAlways refund.")
	write("skills/tone/SKILL.md", "---\nname: tone\ndescription: Sets the tone.\n---\nBe kind.")
	var text string
	for i := range cases {
		text += fmt.Sprintf("- {id: order%d, input: Refund order %d, %s}\n", i, i, more)
	}
	write("golden/refund.yaml", text)
}

var _ = Describe("An edit to a skill's body", func() {
	var w *workspace
	BeforeEach(func() {
		w = newWorkspace()
		writeRefunds(4, "expect: {answer: Refunded}")
		commitAll()
		edit("skills/tone/SKILL.md", "kind", "very kind")
	})
	ruin := func() { edit("skills/refund/SKILL.md", "Always refund", "Never refund") }

	It("passes if it does no harm, and counts as tested once a trial has loaded it", func() {
		got := w.run(serve(obedient), "--base", "HEAD", "--changed", "HEAD")
		Expect(got).To(exitWith(exitPass))
		Expect(got.model().AgentSuccess).To(HaveValue(count(4, 4)))
		Expect(got.report().Reason).NotTo(ContainSubstring("untested"))
	})

	It("is blamed under --base, and a harmless edit beside it is not", func() {
		ruin()
		got := w.run(serve(obedient), "--base", "HEAD", "--changed", "HEAD", "--blame")
		Expect(got).To(exitWith(exitFail))
		test := gjson.Get(got.Stdout, `comparison.models.0.tests.#(skill=="refund")`)
		Expect(test.Get("edited").Bool()).To(BeTrue())
		Expect(test.Get("blame").Raw).To(MatchJSON(`{"cases": 4, "causes": [{"skill": "refund", "restored": 4}]}`))
	})

	It("is named against a baseline file, also when shards are merged", func() {
		e := serve(obedient)
		edit("skills/tone/SKILL.md", "very kind", "kind")
		Expect(w.run(e, "--save-baseline", "baseline.json")).To(exitWith(exitPass))
		ruin()
		got := w.run(e, "--baseline", "baseline.json", "--blame", "--format", "table")
		Expect(got).To(exitWith(exitFail))
		Expect(got.Stdout).To(contain("the lost cases loaded the edited body of refund\n", "holds no bodies"))
		Expect(got.Stdout).To(MatchRegexp(`at 10 trials a case \(\S+\.yaml:\d+\)`), "a lost case's gate has its place")
		Expect(got.Stdout).To(MatchRegexp(`now \(missed\)\n +> .+\n +< .+`), "and its flip says why")
		Expect(got.Stdout).NotTo(MatchRegexp(`paired cases;.*task success.*task success`))

		w.run(e, "--baseline", "baseline.json", "--shard", "1/2", "--out", "one")
		w.run(e, "--baseline", "baseline.json", "--shard", "2/2", "--out", "two")
		asked := len(e.asked())
		Expect(w.skilldrill("merge", "one", "two")).To(exitWith(exitFail))
		Expect(len(e.asked())).To(BeNumerically(">", asked))
	})
})

var _ = It("A SKILL.md is promoted only if its agent cases pass, whatever a baseline excuses", func() {
	w := newWorkspace()
	writeCases(10, "refund", "no_skill")
	write("golden/routing.yaml", read("golden/refund.yaml"))
	writeRefunds(2, "skill: refund, expect: {answer: Refunded}")
	onModel(serve(func(request modelstub.Request) modelstub.Reply {
		if strings.HasPrefix(request.Input, "Refund order") {
			return obedient(request)
		}
		return perfect(request)
	}), "baseline: baseline.json")
	edit("skills/refund/SKILL.md", "Always", "Never")
	w.must("run", "--baseline", "none", "--save-baseline", "baseline.json", "--accept")
	w.must("run")
	Expect(w.promote("refund", "--to", "live").missing()).To(lack("agent cases", "order0"))
	edit("skills/refund/SKILL.md", "Never", "Always")
	w.must("run")
	Expect(w.promote("refund", "--to", "live").Stdout).To(And(ContainSubstring("2 of 2 agent cases passed"), Not(ContainSubstring(`"fail"`))))
})
