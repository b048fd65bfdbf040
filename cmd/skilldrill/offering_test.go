package main

import (
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

var _ = Describe("Skills offered as a list", func() {
	var w *workspace
	var e *endpoint
	loading := func(request modelstub.Request) modelstub.Reply {
		if word, _, _ := strings.Cut(request.Input, " "); strings.Contains(request.System, "- "+word) {
			return modelstub.Reply{Calls: []string{"load_skill"}, Arguments: `{"name": "` + word + `"}`}
		}
		return modelstub.Reply{Text: "None fits."}
	}
	withEntry := func(keys string) {
		write("skilldrill.yaml", "models: {host: {model: m, base_url: '"+e.url+"', "+keys+"}}")
	}
	BeforeEach(func() { w, e = newShop(), serve(loading) })

	It("pass with no budget, and replay from a recording", func() {
		Expect(w.run(e, "--offer", "list", "--cache", "replies")).To(exitWith(exitPass))
		Expect(w.run(e, "--offer", "list", "--cache", "replies", "--offline")).To(exitWith(exitPass))
		Expect(w.run(e, "--offer", "json", "--cache", "replies", "--offline")).To(exitWith(exitNotMeasured))
	})

	It("are missed when the budget hides them, and every report says why", func() {
		ran := w.run(e, "--listing-budget", "110")
		Expect(ran).To(exitWith(exitFail))
		Expect(ran.model().Listing).To(And(HaveField("Hidden", ConsistOf("shipping")), HaveField("Lost", HaveLen(4))))
		Expect(ran.model().Misses).To(And(HaveLen(4), HaveEach(HaveField("Kind", grade.OverBudget))))
		for _, format := range []string{"table", "markdown", "json", "junit", "html"} {
			Expect(w.skilldrill("report", "--format", format).Stdout).To(contain("the listing budget hid 1 skill"), format)
		}
	})

	It("show a new budget against a baseline that older builds refuse", func() {
		w.run(e, "--offer", "list", "--save-baseline", "baseline.json")
		Expect(read("baseline.json")).To(HavePrefix(`{"format_version":3`))
		Expect(w.run(e, "--listing-budget", "110", "--baseline", "baseline.json").Stdout).To(contain("listing budget: none -> 110"))
	})

	It("take a preset with figures of the project's own, which a flag overrides", func() {
		withEntry("listing_budget: {preset: codex, context_tokens: 1000, markup_characters: 0}")
		ran := w.skilldrill("run", "--format", "json")
		Expect(ran.model().Listing.Budget).To(Equal(budget.Budget{
			Characters: 80, Description: 1024, Overflow: hosts.Shorten, Host: hosts.Codex, InBytes: true,
		}))
		Expect(ran.report().Reason).To(contain("cut 3 descriptions"))
		Expect(w.skilldrill("run", "--format", "json", "--offer", "tools").model().Listing).To(BeNil())
	})

	DescribeTable("are refused",
		func(keys, why string) {
			withEntry(keys)
			Expect(w.skilldrill("run")).To(beRefused("skilldrill.yaml:1", why))
		},
		Entry(nil, "offer: lists", "tools, list or json"),
		Entry(nil, "listing_budget: codx", `"codex"`),
		Entry(nil, "listing_budget: {characters: -1}", "negative"),
		Entry(nil, "offer: json, listing_budget: 100", "is for the offer list"),
	)
})
