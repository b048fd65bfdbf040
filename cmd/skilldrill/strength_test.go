package main

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync/atomic"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/faults/modelstub"
	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/harness/record"
)

// wordMatcher calls the first tool whose description has the request's first word.
func wordMatcher(request modelstub.Request) modelstub.Reply {
	for _, tool := range request.Tools {
		if strings.Contains(tool.Description, strings.Fields(request.Input)[0]) {
			return modelstub.Reply{Calls: []string{tool.Name}}
		}
	}
	return modelstub.Reply{Text: "None fits."}
}

var _ = Describe("skilldrill strength", func() {
	var w *workspace
	var model []string // the flags that name it
	use := func(m modelstub.Model) { model = []string{"--model", "openai:stub", "--base-url", serve(m).url} }
	on := func(args ...string) outcome { return w.skilldrill(append(args, model...)...) }
	measure := func(code int, args ...string) (report strength.Report) {
		GinkgoHelper()
		got := on(append([]string{"strength", "--format", "json"}, args...)...)
		Expect(got).To(exitWith(code))
		Expect(json.Unmarshal([]byte(got.Stdout), &report)).To(Succeed())
		return report
	}
	skillFile := func(name, description, body string) {
		write("skills/"+name+"/SKILL.md", fmt.Sprintf("---\nname: %s\ndescription: %q\n---\n%s", name, description, body))
	}
	cases := func(path, skill, word string, count int) {
		var text string
		for i := range count {
			text += fmt.Sprintf("- {id: %[1]s%[2]d, input: %[1]s number %[2]d, expect: %[3]s}\n", word, i, skill)
		}
		write(path, text)
	}
	// expectAgreement makes each edit on disk, and runs the gate.
	expectAgreement := func(report strength.Report, flags ...string) {
		GinkgoHelper()
		Expect(on(append([]string{"run"}, flags...)...)).To(exitWith(exitPass))
		Expect([]int{report.Caught, report.Missed}).To(HaveEach(BeNumerically(">", 0)))
		for _, s := range report.Skills {
			for _, b := range s.Breakages {
				dir, aside := "skills/"+b.Edited, GinkgoT().TempDir()
				Expect(os.CopyFS(aside, os.DirFS(dir))).To(Succeed())
				head, body, _ := strings.Cut(read(dir+"/SKILL.md"), "\n---\n")
				switch b.Kind {
				case strength.Removed:
					Expect(os.RemoveAll(dir)).To(Succeed())
				case strength.GuttedBody:
					write(dir+"/SKILL.md", head+"\n---\n")
				default:
					skillFile(b.Edited, *b.Description, body)
				}
				got := on(append([]string{"run"}, flags...)...)
				Expect(b.Caught).To(HaveValue(Equal(got.Code != exitPass)), "%s of %s (%s): %+v", b.Kind, s.Name, b.Why, got)
				Expect(os.RemoveAll(dir)).To(Succeed())
				Expect(os.CopyFS(dir, os.DirFS(aside))).To(Succeed())
			}
		}
	}
	BeforeEach(func() {
		w, model = newWorkspace(), nil
		skillFile("billing", "Sends an invoice to a customer.", "Be exact.")
		skillFile("returns", "Pays a refund to a customer.", "Be kind.")
		skillFile("post", "Tracks a parcel.", "")
		skillFile("sky", "Gives the weather.", "Look up.")
		cases("golden/billing.yaml", "billing", "invoice", 8)
		cases("golden/returns.yaml", "returns", "refund", 8)
		cases("skills/post/cases.yaml", "post", "parcel", 1)
	})

	DescribeTableSubtree("agrees with making each edit and running the gate", func(m modelstub.Model) {
		BeforeEach(func() {
			if m != nil {
				use(m)
			}
		})
		It("with thresholds alone", func() {
			report := measure(exitPass)
			Expect(report.Against).To(Equal(strength.Thresholds))
			Expect(report.Notes).To(ContainElement(ContainSubstring("A baseline would catch")))
			expectAgreement(report)
		})
		It("with a baseline", func() {
			Expect(on("run", "--save-baseline", "base.json")).To(exitWith(exitPass))
			report := measure(exitPass, "--baseline", "base.json")
			Expect(report.Against).To(Equal(strength.Baseline))
			expectAgreement(report, "--baseline", "base.json")
		})
		It("with a gate that fails already, once that is saved", func() {
			cases("golden/hard.yaml", "billing", "zebra", 9)
			report := measure(exitPass)
			Expect(report.Against).To(Equal(strength.CleanRun))
			on("run", "--save-baseline", "base.json", "--accept")
			expectAgreement(report, "--baseline", "base.json")
		})
	}, Entry("on builtin", nil), Entry("on a language model", modelstub.Model(wordMatcher)))

	DescribeTable("knows that a path in a removed skill's folder stops the run", func(settings string) {
		write("skills/sky/prompt.txt", "Be brief.")
		write("skilldrill.yaml", settings)
		expectAgreement(measure(exitPass, "post", "sky"))
	},
		Entry("of cases", "cases: [golden, skills/post/cases.yaml]"),
		Entry("that is a pattern's only match", `cases: [golden, "skills/*/cases.yaml"]`),
		Entry("but not one of a pattern's matches", `skills: ["skills/*"]`),
		Entry("of skills", "skills: [skills/billing, skills/returns, skills/post, skills/sky]"),
		Entry("but not of a system prompt that no model reads", "system_prompt: skills/sky/prompt.txt"),
	)

	DescribeTable("knows which files of cases a run passes over once their skill is gone", func(path, text string) {
		write(path, text)
		expectAgreement(measure(exitPass, "returns", "sky"))
	},
		Entry("found evals", "evals/sky/evals.json", `{"skill_name": "sky", "evals": [{"id": 1, "prompt": "weather"}]}`),
		Entry("a found trigger set", "tests/sky/trigger_eval.json", `[{"query": "weather", "should_trigger": true}]`),
		Entry("but not one that tests another skill too", "tests/routing.cases.yaml",
			"[{input: weather, expect: sky}, {input: invoice, expect: billing}]"),
		Entry("nor one in a usual place", "cases.yaml", "[{input: weather, expect: sky}]"),
	)

	It("leaves when_to_use as it is", func() {
		write("skills/billing/SKILL.md", "---\nname: billing\ndescription: Bills.\nwhen_to_use: For an invoice.\n---\n")
		Expect(measure(exitPass, "billing").Skills[0].Missed()).To(ContainElement(strength.EmptyDescription))
	})

	It("removes the skills in a removed skill's folder", func() {
		write("skills/sky/tides/SKILL.md", "---\nname: tides\ndescription: Gives the tides.\n---\n")
		cases("golden/tides.yaml", "tides", "tides", 1)
		Expect(measure(exitPass, "sky").Skills[0].Missed()).NotTo(ContainElement(strength.Removed))
	})

	It("catches a gutted body only where a case depends on it", func() {
		w = newWorkspace()
		writeRefunds(2, "expect: {answer: Refunded}")
		use(obedient)
		report := measure(exitPass)
		Expect(report.Skills[0].Missed()).NotTo(ContainElement(strength.GuttedBody))
		Expect(report.Skills[1].Add).To(ContainElement(HaveField("Need", strength.BodyCases)))
		expectAgreement(report)
	})

	Context("of a skill that a model carries out", func() {
		BeforeEach(func() {
			write("skills/sky/skill.yaml", "name: sky\nversion: 1.0.0\nexecutor: {model: {}}\n")
			use(func(request modelstub.Request) modelstub.Reply {
				switch asked := string(request.Body); {
				case len(request.Tools) > 0:
					return wordMatcher(request)
				case strings.Contains(asked, "- sky: Gives the weather"):
					return modelstub.Reply{Text: `{"steps": [{"id": "a", "skill": "sky"}]}`}
				case strings.Contains(asked, "Look up."):
					return modelstub.Reply{Text: "Sunny"}
				}
				return modelstub.Reply{Text: `{"steps": []}`}
			})
		})
		DescribeTable("makes the edit in what the model reads", func(text string, caught strength.Kind) {
			write("golden/sky.yaml", text)
			report := measure(exitPass, "sky", "post")
			Expect(report.Skills[1].Missed()).NotTo(ContainElement(caught))
			expectAgreement(report)
		},
			Entry("its body", "[{skill: sky, input: {}, expect: {output: {text: Sunny}}}]", strength.GuttedBody),
			Entry("its description, for a planner", "[{plan: model, input: Rain?}]", strength.EmptyDescription),
		)
	})

	It("gives no credit to a gate that fails whatever is edited", func() {
		write("golden/critical.yaml", "- {input: zebra, expect: billing, critical: true}")
		report := measure(exitPass, "sky")
		Expect(report.Skills[0].Missed()).To(ContainElements(strength.EmptyDescription, strength.GuttedBody))
	})

	It("advises a better description where most cases miss already", func() {
		Expect(os.RemoveAll("skills")).To(Succeed())
		Expect(os.RemoveAll("golden")).To(Succeed())
		skillFile("refund", "Pays money back", "")
		cases("golden/refund.yaml", "refund", "zebra", 4)
		advice := measure(exitPass).Skills[0].Add[0]
		Expect(advice.Need).To(Equal(strength.Description))
		Expect(advice.Text).To(ContainSubstring("only 0 of 4 trials"))
	})

	It("holds weak labels against the unbroken run", func() {
		Expect(os.RemoveAll("golden")).To(Succeed())
		Expect(os.Remove("skills/post/cases.yaml")).To(Succeed())
		write("skills/billing/evals/evals.json", `{"skill_name": "billing", "evals": [{"id": 1, "prompt": "an invoice"}]}`)
		report := measure(exitPass)
		Expect(report.Against).To(Equal(strength.CleanRun))
		on("run", "--save-baseline", "base.json")
		expectAgreement(report, "--baseline", "base.json")
	})

	It("judges several models as one run", func() {
		use(wordMatcher)
		model = append(model, "--model", "builtin")
		expectAgreement(measure(exitPass))
	})

	It("knows the formats that do not load without a description", func() {
		w = newShop()
		Expect(measure(exitPass, "refunds").Skills[0].Breakages[0].Why).To(ContainSubstring("would not start"))
	})

	DescribeTable("knows that a workflow with no description cannot be expected", func(path, cases string, code int) {
		const steps = "name: tidy\nsteps: [{id: a, skill: sky}]\n"
		write("skills/sky/skill.yaml", "name: sky\nversion: 1.0.0\nexecutor: {transform: {}}\n")
		write("workflows/tidy.yaml", steps+"description: Sweeps the floor.\n")
		write(path, cases)
		if path == "rows.json" {
			write("skilldrill.yaml", `cases: [golden, {path: rows.json, input: "${row.q}", expect: "${row.a}"}]`)
		}
		tidy := measure(exitPass, "tidy").Skills[0]
		Expect(tidy.Cases).To(Equal(1))
		Expect(tidy.Breakages[0].Caught).To(HaveValue(Equal(code != exitPass)))
		write("workflows/tidy.yaml", steps)
		Expect(on("run")).To(exitWith(code))
	},
		Entry("by a case", "golden/tidy.yaml", "[{input: sweep the floor, expect: tidy}]", exitBadInput),
		Entry("unless another may fire", "golden/tidy.yaml", "[{input: sweep the floor, expect: [tidy, sky]}]", exitPass),
		Entry("and that a mapped row is skipped", "rows.json", `[{"q": "sweep the floor", "a": "tidy"}]`, exitPass),
		Entry("as is a prompt of a trigger set", "golden/tidy.json",
			`[{"skill": "tidy", "query": "sweep the floor", "should_trigger": true}]`, exitPass),
	)

	It("gates on the share caught, names the cases to add, and keeps the gaps", func() {
		Expect(on("strength", "--min-caught", "10%")).To(exitWith(exitPass))
		got := on("strength", "--min-caught", "90%", "--format", "markdown")
		Expect(got).To(exitWith(exitFail))
		Expect(got.Stdout).To(contain("needs at least 90%", "10 requests with", "expect: sky"))
		Expect(strength.Gaps(record.Store{Dir: record.StateDir})).To(HaveKeyWithValue("sky",
			HaveField("Missed", ContainElement(strength.EmptyDescription))))
		Expect(".skilldrill/runs").NotTo(BeADirectory())
		Expect(on("strength", "skye")).To(beRefused("skye", "sky"))
	})

	It("asks a model only what a breakage can reach, as its dry run says, and resumes after a cap", func() {
		var calls atomic.Int64
		use(func(request modelstub.Request) modelstub.Reply {
			calls.Add(1)
			return wordMatcher(request)
		})
		const clean, own, withLookAlike = 17, 8, 16
		const all = clean + own + 2*withLookAlike // removing it needs no trial, since cases name it
		Expect(on("strength", "billing", "--dry-run", "--format", "json").Stdout).To(contain(fmt.Sprint(`"calls": `, all)))
		Expect(calls.Load()).To(BeZero())
		Expect(measure(exitNotMeasured, "billing", "--max-calls", "30").NotMeasured).To(Equal(4))
		Expect(measure(exitPass, "billing", "--resume").NotMeasured).To(BeZero())
		Expect(calls.Load()).To(BeEquivalentTo(all))
	})

	It("takes errors neither for a catch nor for a miss, and tries them again", func() {
		var mended atomic.Bool
		use(func(request modelstub.Request) modelstub.Reply {
			isGreedy := func(tool modelstub.Tool) bool { return strings.Contains(tool.Description, "in place of") }
			if !mended.Load() && slices.ContainsFunc(request.Tools, isGreedy) {
				return modelstub.Reply{Wire: modelstub.Error(http.StatusBadRequest, "no")}
			}
			return wordMatcher(request)
		})
		report := measure(exitNotMeasured, "billing")
		Expect(report.NotMeasured).To(Equal(1))
		Expect(report.Skills[0].Breakages[2]).To(And(HaveField("Caught", BeNil()), HaveField("Why", ContainSubstring("error"))))
		mended.Store(true)
		Expect(measure(exitPass, "billing", "--resume").NotMeasured).To(BeZero())
	})

	It("measures nothing when the unbroken project has no answers", func() {
		use(func(modelstub.Request) modelstub.Reply {
			return modelstub.Reply{Wire: modelstub.Error(http.StatusBadRequest, "no")}
		})
		report := measure(exitNotMeasured, "--min-caught", "50%")
		Expect(report.Caught + report.Missed).To(BeZero())
	})
})
