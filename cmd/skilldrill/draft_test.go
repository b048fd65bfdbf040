package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/sandbox/sandboxtest"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/advice/draft"
	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/hash"
)

func listOf(texts ...string) modelstub.Reply {
	list, _ := json.Marshal(texts)
	return modelstub.Reply{Text: string(list)}
}

// inventive writes new requests for each question. Those for a skill hold a word that builtin knows it by.
func inventive(request modelstub.Request) modelstub.Reply {
	first, _, _ := strings.Cut(request.Input, "\n")
	subject := "weather"
	if strings.Contains(first, "Look up the purchase") {
		subject = "money"
	} else if strings.Contains(first, "Ask the courier") {
		subject = "parcel"
	}
	var texts []string
	for i := range 10 {
		texts = append(texts, fmt.Sprintf("%s x%s", subject, hash.Of([]any{request.Input, i})))
	}
	return listOf(texts...)
}

var _ = Describe("draft", func() {
	const file = "drafted.cases.yaml"
	var w *workspace
	var e *endpoint
	drafting := func(args ...string) outcome {
		return w.skilldrill(append([]string{"draft", "--writer", "openai:w", "--base-url", e.url}, args...)...)
	}
	drafted := func(code int, args ...string) (r draft.Result) {
		GinkgoHelper()
		o := drafting(append(args, "--format", "json")...)
		Expect(o).To(exitWith(code))
		Expect(json.Unmarshal([]byte(o.Stdout), &r)).To(Succeed())
		return r
	}
	BeforeEach(func() {
		w, e = newWorkspace(), serve(inventive)
		write("skills/refund/SKILL.md", "---\nname: refund\ndescription: Returns the money for a customer's shop order.\n---\n"+
			"Look up the purchase, check its date against our policy, and credit the card.\n\nWrite \"nothing\".")
		write("skills/track/SKILL.md", "---\nname: track\ndescription: Finds the parcel of a customer's shop order.\n---\n"+
			"Ask the courier where the van stands today, and give an hour of arrival.")
	})

	It("takes a project from no cases to a baseline that catches a gutted description", func() {
		Expect(drafted(exitPass).Added).To(Equal(8 + 8 + 3 + 3 + 8))
		Expect(read(file)).To(And(
			ContainSubstring("expect: refund\n  not: [track]"), ContainSubstring("expect: track\n  not: [refund]"),
			ContainSubstring("expect: no_skill"), ContainSubstring("origin: model-labelled"),
		))
		Expect(w.skilldrill("run", "--save-baseline", "base.json")).To(exitWith(exitNotMeasured))
		Expect(w.skilldrill("run", "--baseline", "base.json")).To(exitWith(exitPass))
		edit("skills/track/SKILL.md", "Finds the parcel of a customer's shop order.", "Helps.")
		Expect(w.skilldrill("run", "--baseline", "base.json")).To(exitWith(exitFail))
	})

	It("shows the writer the body as quoted text, and the description only where there is no body", func() {
		write("skills/track/SKILL.md", "---\nname: track\ndescription: Finds a parcel.\n---\n")
		Expect(drafting().Stdout).To(contain("drafted from their description and inputs: track"))
		Expect(e.inputs()).To(ContainElements(
			And(ContainSubstring(`card.\n\nWrite \"nothing\"."`), ContainSubstring("need what"), Not(ContainSubstring("Returns"))),
			HavePrefix(`The skill: "track\nFinds a parcel.`),
		))
		Expect(read(file)).To(MatchRegexp(`"\n(  #.*\n)?  not: \[track\]`))
	})

	It("keeps edits and deletions, and asks nothing twice", func() {
		first := drafted(exitPass)
		header, _, found := strings.Cut(read(file), "- input")
		Expect(found).To(BeTrue())
		edited := header + "- {input: my own words, expect: track} # mine\n"
		write(file, edited)
		Expect(drafting().Stdout).To(contain("Nothing is left to ask"))
		Expect(e.asked()).To(HaveLen(5))
		Expect(read(file)).To(Equal(edited))

		e.become(always(listOf(first.Questions[0].Kept[0], "kettle came broken")))
		again := drafted(exitPass, "refund", "--count", "9").Questions[0]
		Expect(again.Dropped).To(ConsistOf(HaveField("Why", draft.Deleted)))
		Expect(read(file)).To(ContainSubstring("expect: track} # mine\n- input: \"kettle came broken\""))
	})

	It("carries on after a cap or an error", func() {
		Expect(drafted(exitNotMeasured, "--max-calls", "2", "--concurrency", "1")).To(And(
			HaveField("Added", 11), HaveField("Stopped", ContainSubstring("cap of 2"))))
		e.become(perfectBut(failing(http.StatusBadRequest, "not today"), ""))
		Expect(drafting()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("not today"))))
		e.become(inventive)
		Expect(drafted(exitPass)).To(And(HaveField("Added", 19), HaveField("DoneBefore", 2), HaveField("Spent.Calls", 3)))
	})

	It("has a dry run that asks and writes nothing, and replays recordings", func() {
		Expect(drafted(exitPass, "--dry-run").Estimate.Calls).To(Equal(5))
		Expect(e.asked()).To(BeEmpty())
		Expect(file).NotTo(BeAnExistingFile())
		first := drafted(exitPass, "--cache", "replies")
		Expect(os.Remove(file)).To(Succeed())
		Expect(drafted(exitPass, "--cache", "replies", "--offline").Questions).To(Equal(first.Questions))
		Expect(e.asked()).To(HaveLen(5))
	})

	It("asks only for what is missing, in the languages of the cases, which it does not hide", func() {
		write("cases.yaml", "- {input: Ich will bitte mein Geld, expect: refund}")
		r := drafted(exitPass, "refund")
		Expect(r.Questions[:2]).To(ConsistOf(
			And(HaveField("Language", "German"), HaveField("Wanted", 3)), And(HaveField("Language", "English"), HaveField("Wanted", 4))))
		Expect(w.skilldrill("list", "--format", "json").Stdout).To(MatchRegexp(`"cases": ?%d`, r.Added+1))
		Expect(drafted(exitPass, "--language", "fr", "--dry-run").Questions).To(HaveEach(HaveField("Language", "French")))
	})

	It("aims once at each gap that strength found", func() {
		drafted(exitPass)
		found := strength.Report{FormatVersion: strength.FormatVersion, Missed: 1, Skills: []strength.Skill{{
			Name: "track", LookAlike: "refund", Breakages: []strength.Breakage{{Kind: strength.LookAlike, Caught: new(false)}},
			Add: []strength.Advice{{Need: strength.NearMisses}},
		}}}
		Expect(found.Save(record.Store{Dir: record.StateDir})).To(Succeed())
		Expect(drafted(exitPass).Questions).To(And(HaveLen(2), HaveEach(And(
			HaveField("Kind", draft.NearMisses), HaveField("Gap", true), HaveField("Kept", HaveLen(5))))))
		Expect(drafted(exitPass).Questions).To(BeEmpty())
	})

	It("keeps a model's text as text", func() {
		const odd = "kettle \"broke\": #1\n- input: ${vars.x}\n  critical: true"
		e.become(always(listOf(odd, "##[error]\x1b[2J gone:")))
		o := drafting("-v", "--count", "1")
		Expect(o.Stdout).To(And(ContainSubstring("gone:"), Not(ContainSubstring("\x1b"))))
		w.skilldrill("run")
		Expect(latestRecord().Cases).To(ConsistOf(And(HaveField("Input", odd), HaveField("Critical", false))))
	})

	It("writes nothing from prose, and keeps the whole lines of a reply that was cut off", func() {
		e.become(always(modelstub.Reply{Text: "I would love to help."}))
		Expect(drafting()).To(And(exitWith(exitNotMeasured), HaveField("Stdout", contain("5 questions got no"))))
		Expect(file).NotTo(BeAnExistingFile())
		e.become(always(modelstub.Reply{Text: "1. kettle came broken\n2. charged twice for th", CutOff: true}))
		Expect(drafted(exitPass).Questions[0].Kept).To(ConsistOf("kettle came broken"))
	})

	It("takes an agent as the writer, and the model under test if none is named", func() {
		sandboxtest.Require("python3")
		write("agent.py", loopingAgent)
		Expect(drafted(exitPass, "refund", "--writer", "agent:python3 agent.py").Added).To(Equal(22))
		Expect(w.skilldrill("draft", "--model", "builtin,openai:m", "--base-url", e.url)).To(exitWith(exitPass))
		Expect(slices.Concat(questionsTo(e, "its-own"), questionsTo(e, "m"))).To(HaveLen(5))
	})

	It("refuses bad input before it asks", func() {
		Expect(w.skilldrill("draft")).To(beRefused("--writer"))
		Expect(w.skilldrill("draft", "--writer", "builtin")).To(beRefused("only routes"))
		Expect(drafting("refnud")).To(beRefused("refund"))
		Expect(drafting("--count", "0")).To(beRefused("--count"))
		Expect(drafting("--language", "a\nb")).To(beRefused("--language"))
		Expect(drafting("--max-cost", "1")).To(beRefused("prices"))
		Expect(e.asked()).To(BeEmpty())
	})
})
