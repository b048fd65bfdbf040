package main

import (
	"encoding/json"
	"net/http"
	"net/http/httptest"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

var _ = Describe("Tiers in a run", func() {
	const tiered = `    tiers:
      visibility: {skills: refunds, visible_if: "profile.role != 'guest'"}
      rules: {skill: invoices, keywords: [发票]}
      shortlist: {size: 1}
`
	var w *workspace
	var e *endpoint
	BeforeEach(func() {
		w, e = newWorkspace(), serve(perfect)
		write("skills.yaml", shopSkills)
		write("skilldrill.yaml", "models:\n  tiered:\n    model: stub\n    base_url: "+e.url+"\n"+tiered)
		write("cases.yaml", `
- {id: by-rule, input: 请开发票给我, expect: invoices}
- {id: wrong-rule, input: shipping 发票呢, expect: shipping}
- {id: staff, input: refunds money for faulty goods, profile: {role: staff}, expect: refunds}
- {id: guest, input: refunds money for faulty goods, profile: {role: guest}, expect: no_skill}
- {id: nobody, input: refunds money now, expect: refunds}
- {id: cut, input: invoices for parcels on their way and who tracks parcels, profile: {role: staff}, expect: invoices}
`)
	})
	run := func(flags ...string) outcome {
		return w.skilldrill(append([]string{"run", "--format", "json"}, flags...)...)
	}

	It("say in every report which tier decided, and which lost the answer", func() {
		got := run().model()
		Expect(got.Tiers.Each).To(Equal([]summary.Tier{
			{Tier: route.Visibility, Lost: 1},
			{Tier: route.Rules, Decided: 2, Correct: 1, Lost: 1},
			{Tier: route.Shortlist, Lost: 1},
			{Tier: route.Model, Decided: 4, Correct: 2},
		}))
		Expect(e.asked()).To(And(HaveLen(4), HaveEach(HaveField("Tools", HaveLen(1)))))
		Expect(latestRecord().FormatVersion).To(Equal(record.FormatVersion))
		for _, format := range []string{"table", "markdown", "html"} {
			Expect(w.skilldrill("report", "-v", "--format", format).Stdout).To(
				contain("Lost the answer", "decided by model, lost by shortlist", "lost by visibility", "decided and lost by rules", "had no value"), format)
		}
	})

	It("run beside the same model without them, and over builtin", func() {
		edit("skilldrill.yaml", "models:\n", "models:\n  bare: {model: stub, base_url: "+e.url+"}\n  offline:\n    model: builtin\n"+tiered)
		Expect(run().report().Models).To(HaveExactElements(
			And(HaveField("Tiers", BeNil()), HaveField("FalseTriggerRate", count(1, 1))),
			And(HaveField("Calls", 0), HaveField("Tiers.Each", ContainElement(HaveField("Tier", route.Rules)))),
			HaveField("FalseTriggerRate", count(0, 1)),
		))
	})

	It("are replayed offline, but not from replies to another shortlist", func() {
		recorded := run("--cache", "replies")
		e.become(always(failing(500, "no")))
		Expect(run("--cache", "replies", "--offline").figures()).To(Equal(recorded.figures()))
		edit("skilldrill.yaml", "size: 1", "size: 2")
		Expect(run("--cache", "replies", "--offline").model().Errors).To(Equal(4))
		Expect(e.asked()).To(BeEmpty())
	})

	It("take a shortlist from an embeddings model, with its own key, and replay it offline", func() {
		vectors := httptest.NewServer(http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
			var asked struct{ Input []string }
			if json.NewDecoder(r.Body).Decode(&asked) != nil || r.Header.Get("Authorization") != "Bearer for-vectors" {
				http.Error(out, "no", http.StatusUnauthorized)
				return
			}
			var data []map[string]any
			for i, text := range asked.Input {
				vector := []float32{1, 0.1}
				if strings.Contains(text, "parcels") || strings.Contains(text, "包裹") {
					vector = []float32{0.1, 1}
				}
				data = append(data, map[string]any{"index": i, "embedding": vector})
			}
			_ = json.NewEncoder(out).Encode(map[string]any{"data": data})
		}))
		DeferCleanup(vectors.Close)
		w.env["VECTOR_KEY"] = "for-vectors"
		edit("skilldrill.yaml", "models:\n", "default_models: tiered\nmodels:\n  near: {model: v, api: embeddings, fuse: false, api_key_env: VECTOR_KEY, base_url: "+vectors.URL+"/v1}\n")
		edit("skilldrill.yaml", "size: 1", "size: 1, by: near")
		write("cases.yaml", "[{input: 我的包裹在哪, expect: shipping}]")
		e.become(always(calling("shipping")))
		Expect(run("--cache", "replies").model().Accuracy).To(count(1, 1))
		Expect(e.asked()).To(ConsistOf(HaveField("Tools", ConsistOf(HaveField("Name", "shipping")))))
		Expect(w.skilldrill("route", "包裹").Stdout).To(contain("shortlist: shipping"))
		vectors.Close()
		Expect(run("--cache", "replies", "--offline").model().Accuracy).To(count(1, 1))
	})

	It("count no call for what a rule decides, in an estimate or under a cap", func() {
		Expect(run("--dry-run").Stdout).To(contain(`"trials": 6`, `"calls": 4`))
		Expect(run("--max-calls", "4").report().Finished).To(BeTrue())
		Expect(run("--max-calls", "3").report().Finished).To(BeFalse())
	})

	It("are named among the changes since a baseline", func() {
		run("--accept", "--save-baseline", "baseline.json")
		Expect(run("--baseline", "baseline.json").report().Comparison.Models[0].Changes).To(BeEmpty())
		edit("skilldrill.yaml", "size: 1", "size: 2")
		Expect(run("--baseline", "baseline.json").report().Comparison.Models[0].Changes).To(ConsistOf(`tiers.shortlist: {"size":1} -> {"size":2}`))
	})

	It("confirm a regression by a greedy trigger, and blame it", func() {
		write("cases.yaml", "[{input: invoices please, expect: invoices}]")
		writeCases(8, "refunds")
		write("skilldrill.yaml", "models:\n  tiered: {model: stub, base_url: "+e.url+", tiers: {triggers: true}}\n")
		Expect(run("--save-baseline", "baseline.json")).To(exitWith(exitPass))
		edit("skills.yaml", "name: shipping,", "name: shipping, triggers: {patterns: ['^refunds']},")
		edit("skills.yaml", "and receipts", "and all receipts")
		got := run("--baseline", "baseline.json", "--blame")
		Expect(got).To(exitWith(exitFail))
		Expect(got.report().Comparison.Models[0].Tests).To(ContainElement(And(
			HaveField("Blame", Not(BeNil())), HaveField("Blame.Causes", ConsistOf(HaveField("Skill", "shipping"))))))
	})

	It("leave the record of a project without any as it was", func() {
		write("skilldrill.yaml", "repeat: 1")
		write("cases.yaml", "[{input: parcels, expect: shipping}]")
		run()
		before := latestRecord()
		edit("skills.yaml", "name: shipping,", "name: shipping, triggers: {patterns: [parcel]},")
		run()
		Expect(latestRecord()).To(And(HaveField("Inputs", before.Inputs), HaveField("FormatVersion", record.FormatVersion), HaveField("Trials", HaveEach(HaveField("Tiers", BeNil())))))
	})

	It("show one request's way with route", func() {
		Expect(w.skilldrill("route", "refunds money", "--profile", "role=guest").Stdout).To(contain("tiered: no_skill", "hidden: refunds", "decided by: model"))
		Expect(w.skilldrill("route", "refunds money", "--profile", `{"role": "staff"}`, "--history", "user: hello").Stdout).To(contain("tiered: refunds", "shortlist: refunds"))
		Expect(w.skilldrill("route", "x", "--history", "hello")).To(beRefused("user:TEXT"))
	})

	DescribeTable("refuse a mistake before any call",
		func(old, mistake string, words ...string) {
			edit("skilldrill.yaml", old, mistake)
			Expect(run()).To(beRefused(words...))
			Expect(w.skilldrill("route", "x")).To(beRefused(words...))
		},
		Entry(nil, "skills: refunds", "skills: refund", "skilldrill.yaml:6", `"refunds"`),
		Entry(nil, "size: 1", "size: 1, by: tiered", "skilldrill.yaml:8", "does not rank"),
	)
})

var _ = Describe("A skill that its manifest hides from guests", func() {
	var w *workspace
	var e *endpoint
	planning := func(skill string) modelstub.Model {
		return always(modelstub.Reply{Text: `{"steps": [{"id": "a", "skill": "` + skill + `"}]}`})
	}
	BeforeEach(func() {
		w, e = newWorkspace(), serve(perfect)
		writeManifest("wipe", "routing: {visible_if: \"profile.role == 'admin'\"}\nexecutor: {transform: {done: true}}")
		writeManifest("broken", "validation_rules: {business: ['false']}\nexecutor: {transform: {done: true}}")
		write("workflows/tidy.yaml", "{name: tidy, description: Tidies up., steps: [{id: a, skill: wipe}]}")
		write("workflows/fragile.yaml", "{name: fragile, steps: [{id: a, skill: broken, on_failure: replan}]}")
		write("skilldrill.yaml", "models: {stub: {model: stub, base_url: "+e.url+"}}")
	})

	DescribeTable("runs for an admin's task alone",
		func(model modelstub.Model, args ...string) {
			start := func(flags ...string) outcome {
				e.become(model)
				return w.skilldrill(append(append([]string{"task", "start"}, args...), flags...)...)
			}
			Expect(start("--attribute", "role=admin")).To(exitWith(exitPass))
			for _, flags := range [][]string{{"--attribute", "role=guest"}, {"--input", `{"role": "admin"}`}} {
				Expect(start(flags...).Code).NotTo(Equal(exitPass))
				Expect(e.asked()).To(HaveEach(And(
					HaveField("Input", Not(ContainSubstring("- wipe"))), HaveField("Tools", Not(ContainElement(HaveField("Name", BeElementOf("wipe", "tidy"))))))))
			}
		},
		Entry("by the router", always(calling("wipe")), "--text", "go"),
		Entry("by the router, inside a workflow", always(calling("tidy")), "--text", "go"),
		Entry("by a plan", planning("wipe"), "--text", "go", "--plan", "model"),
		Entry("by a plan, inside a workflow", planning("tidy"), "--text", "go", "--plan", "model"),
		Entry("by a re-plan", planning("wipe"), "fragile"),
	)

	It("goes by the stored profile when a task is run later, or replayed", func() {
		e.become(planning("wipe"))
		for role, passes := range map[string]bool{"admin": true, "guest": false} {
			w.skilldrill("task", "start", "--id", role, "--text", "go", "--plan", "model", "--attribute", "role="+role, "--detach")
			done := w.skilldrill("task", "resume", role).Code == exitPass
			Expect(done).To(Equal(passes))
			Expect(w.skilldrill("task", "replay", role)).To(exitWith(exitPass))
		}
	})

	It("goes by the profile of a workflow case", func() {
		e.become(planning("wipe"))
		write("cases.yaml", strings.Join([]string{
			"- {id: admin, plan: model, input: go, profile: {role: admin}, expect: {state: DONE}}",
			"- {id: guest, plan: model, input: go, profile: {role: guest}, expect: {state: FAILED}}",
		}, "\n"))
		Expect(w.skilldrill("run", "--format", "json").model().WorkflowSuccess).To(count(20, 20))
	})
})
