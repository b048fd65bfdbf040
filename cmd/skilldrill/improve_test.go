package main

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/advice/improve"
)

var _ = Describe("improve", func() {
	var w *workspace
	var writer *endpoint
	const better = "Handles a chargeback."
	inputs := strings.Fields("alpha bravo charlie delta echo foxtrot golf hotel india juliet kilo lima")
	addCases := func(head string) {
		text := head + "cases:\n"
		for _, input := range inputs {
			text += fmt.Sprintf("- {input: chargeback %s, expect: disputes}\n", input)
		}
		write("golden/more.yaml", text)
	}
	improving := func(flags ...string) []string {
		return append([]string{"improve", "disputes", "--model", "builtin", "--writer", "openai:w", "--base-url", writer.url}, flags...)
	}

	BeforeEach(func() {
		w = newShop()
		write("disputes/SKILL.md", "---\nname: disputes\ndescription: Does things.\n---\nAnswer the bank.\n")
		write("skilldrill.yaml", "skills: [skills.yaml, disputes]\n")
		addCases("")
		writer = serve(always(modelstub.Reply{Text: `Sure! ["", "Does things.", "` + better + `"]`}))
	})

	It("shows the writer the body and the choosing part's misses alone, and writes its best", func() {
		Expect(w.skilldrill(improving("--dry-run")...).Stdout).To(contain("(writer)"))
		Expect(writer.asked()).To(BeEmpty())

		Expect(w.skilldrill(improving("--write")...)).To(And(exitWith(exitPass), HaveField("Stdout", contain("+description: "+better, "\n name: "))))
		Expect(read("disputes/SKILL.md")).To(contain(better))
		Expect(writer.inputs()).To(ConsistOf(contain("Answer the bank.")))
		hidden := func(input string) bool { return !strings.Contains(writer.inputs()[0], "chargeback "+input) }
		Expect(slices.DeleteFunc(slices.Clone(inputs), hidden)).To(HaveLen(4))
	})

	It("counts the writer against the caps, and does not take rubbish for a result", func() {
		writer.become(always(modelstub.Reply{Text: "I like [trains"}))
		Expect(w.skilldrill(improving()...)).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("no list of descriptions"))))
		writer.become(always(modelstub.Reply{Text: "No."}))
		Expect(w.skilldrill(improving("--max-calls", "1")...)).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("stopped early"))))
		Expect(writer.asked()).To(HaveLen(1))
	})

	It("passes with no recommendation, and takes no advice from weak labels", func() {
		write("candidates.json", `["Does other things."]`)
		outcome := func(code int) improve.Outcome {
			shown := w.skilldrill("improve", "disputes", "--candidates", "candidates.json", "--format", "json")
			Expect(shown).To(And(exitWith(code), HaveField("Stdout", MatchRegexp(`"recommended": ?null`))))
			var result improve.Result
			Expect(json.Unmarshal([]byte(shown.Stdout), &result)).To(Succeed())
			return result.Outcome
		}
		Expect(outcome(exitPass)).To(Equal(improve.NoGain))
		addCases("origin: model-labelled\n")
		Expect(outcome(exitNotMeasured)).To(Equal(improve.TooFewCases))
	})

	It("is named by upgrades for a skill that misses often", func() {
		w.skilldrill("run")
		Expect(w.skilldrill("upgrades").Stdout).To(contain("`skilldrill improve disputes`"))
	})
})
