package main

import (
	"fmt"
	"slices"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/compare"
)

var _ = Describe("run --blame", func() {
	const greedy = "Gives money back for damaged faulty goods."
	var w *workspace
	BeforeEach(func() {
		w = newShop()
		write("skills.yaml", shopSkills+fillerSkills(3))
		var cases strings.Builder
		for i := range 8 {
			fmt.Fprintf(&cases, "- {input: I want money back for damaged faulty goods %d, expect: refunds}\n", i)
		}
		write("golden/refunds.yaml", cases.String())
	})
	editSix := func() {
		for _, harmless := range []string{"and receipts", "Returns money", "number 0", "number 1", "number 2"} {
			edit("skills.yaml", harmless, harmless+" promptly")
		}
		edit("skills.yaml", "Tracks parcels on their way.", greedy)
	}
	causes := func(got outcome) (skills []string) {
		for _, test := range got.report().Comparison.Models[0].Tests {
			if test.Finding == compare.Regressed {
				for _, cause := range test.Blame.Causes {
					skills = append(skills, cause.Skill)
				}
			}
		}
		return skills
	}
	suggestible := func(request modelstub.Request) modelstub.Reply {
		switch {
		case !strings.Contains(request.Input, "money"):
			return perfect(request)
		case slices.Contains(request.Tools, modelstub.Tool{Name: "shipping", Description: greedy}):
			return calling("shipping")
		}
		return calling("refunds")
	}

	It("names one harmful edit among five harmless ones, on builtin", func() {
		w.skilldrill("run", "--save-baseline", "baseline.json")
		editSix()
		got := w.skilldrill("run", "--baseline", "baseline.json", "--blame", "--format", "json")
		Expect(got).To(exitWith(exitFail))
		Expect(got.report().Comparison.Edits).To(HaveLen(6))
		Expect(causes(got)).To(HaveEach("shipping"))
		Expect(w.skilldrill("report").Stdout).To(ContainSubstring("blame: undoing the change to shipping restores 8 of 8 cases"))
	})

	It("names it on a language model, with trials that stay out of the rates", func() {
		e := serve(suggestible)
		w.run(e, "--save-baseline", "baseline.json")
		editSix()
		got := w.run(e, "--baseline", "baseline.json", "--blame")
		Expect(causes(got)).To(HaveEach("shipping"))
		Expect(got.model()).To(And(HaveField("Trials", 20), HaveField("Accuracy", count(8, 16))))
	})

	It("blames no edit when it is the model that changed", func() {
		e := serve(suggestible)
		w.run(e, "--save-baseline", "baseline.json")
		editSix()
		e.become(perfect)
		Expect(w.run(e, "--baseline", "baseline.json", "--blame", "--format", "table").Stdout).To(ContainSubstring("no single skill edit explains it"))
	})
})
