package reports_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/reports"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// scripted is a model for each name. One fires the last word of a request, unless the request starts with its name.
func scripted(names ...string) func(*target.Config) []*target.Target {
	return func(*target.Config) (targets []*target.Target) {
		for _, name := range names {
			try := func(_ context.Context, _ *target.Variant, job target.Job) (t transcript.Transcript, err error) {
				words := strings.Fields(job.Input)
				if name == "dead" || words[0] == name && job.Repeat == 0 {
					return t, errors.New("no reply")
				}
				t.Fired = words[len(words)-1:]
				return t, nil
			}
			definition := target.Definition{Name: name, Kind: "scripted", Traits: target.Traits{Noisy: true}}
			targets = append(targets, &target.Target{Definition: definition, Open: target.Stateless(try)})
		}
		return targets
	}
}

var _ = Describe("Every format of report", func() {
	const three = "skills: [{name: alpha, description: Apples.}, {name: beta, description: Boats.}, " +
		"{name: gamma, description: Goats.}]"
	var seconds int64
	run := func(skills, cases string, request harness.Request) *harness.Result {
		GinkgoHelper()
		Expect(os.WriteFile("skills.yaml", []byte(skills), 0o644)).To(Succeed())
		Expect(os.WriteFile("cases.yaml", []byte(cases), 0o644)).To(Succeed())
		seconds++
		plan, err := harness.NewPlan(context.Background(), request,
			func(string) string { return "" }, time.Unix(seconds, 0))
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(plan.Close)
		result, err := harness.Run(context.Background(), plan, harness.Hooks{})
		Expect(err).NotTo(HaveOccurred())
		return result
	}
	drawn := func(result *harness.Result, format reports.Format) string {
		GinkgoHelper()
		var out strings.Builder
		Expect(reports.Write(&out, result, reports.Style{Format: format})).To(Succeed())
		return out.String()
	}
	inAll := func(result *harness.Result) []string {
		return []string{drawn(result, reports.Table), drawn(result, reports.Markdown), drawn(result, reports.HTML)}
	}
	// casesOf writes ten cases that expect a skill, of which the first few say something else.
	casesOf := func(skill string, wrong int, wrongWord, rightWord string) (cases string) {
		for i := range 10 {
			word := rightWord
			if i < wrong {
				word = wrongWord
			}
			cases += fmt.Sprintf("- {id: %s%d, input: %[1]s%[2]dx %s, expect: %[1]s}\n", skill, i, word)
		}
		return cases
	}
	asBaseline := func(result *harness.Result) (request harness.Request) {
		GinkgoHelper()
		Expect(harness.SaveBaseline(context.Background(), result, "baseline.json")).Error().NotTo(HaveOccurred())
		request.Baseline = "baseline.json"
		return request
	}
	BeforeEach(func() { GinkgoT().Chdir(GinkgoT().TempDir()) })

	It("gives the answer of a case that passed despite an error, and puts it before clean passes", func() {
		request := harness.Request{Targets: scripted("shaky")}
		request.Repeat = new(3)
		first := overview.Cases(run(three,
			"[{input: a beta, expect: beta}, {input: shaky alpha, expect: alpha}]", request))[0]
		Expect(first.Worst().Got()).To(Equal("alpha"))
		Expect(first.Worst().Why()).To(Equal("1 of 3 trials gave no answer: no reply"))
	})

	It("does not show a model that never answered as free of confusion", func() {
		result := run(three, "[{input: a beta, expect: alpha}]", harness.Request{Targets: scripted("sound", "dead")})
		Expect(inAll(result)).To(HaveEach(ContainSubstring("ot counted: 1 trial with no answer")))
		Expect(drawn(result, reports.HTML)).To(ContainSubstring("Nothing is known"))
	})

	It("gives no answer in JSON for a case that had only errors", func() {
		result := run(three, "[{input: a beta, expect: beta}]", harness.Request{Targets: scripted("dead")})
		Expect(drawn(result, reports.JSON)).To(And(ContainSubstring(`"kind": "error"`), Not(ContainSubstring(`"got"`))))
	})

	It("leads with the cases that left a verdict undecided, and not with a miss that the gates allow", func() {
		cases := casesOf("alpha", 1, "beta", "alpha") + "- {id: open, input: shaky x, expect: no_skill}\n"
		result := run(three, cases, harness.Request{Targets: scripted("shaky")})
		Expect(result.Verdict.Status).To(BeEquivalentTo("inconclusive"))
		Expect(drawn(result, reports.HTML)).To(MatchRegexp(`(?s)data-id="open".*data-id="alpha0"`))
		Expect(drawn(result, reports.Table)).To(ContainSubstring("no answer in cases.yaml:11"))
	})

	It("keeps every column for a model that never answered", func() {
		result := run(three, "[{input: a beta, expect: beta}, {input: b beta, expect: beta, origin: observed}]",
			harness.Request{Targets: scripted("sound", "dead")})
		Expect(drawn(result, reports.Markdown)).To(And(ContainSubstring("| Weak labels | Cases passed |"),
			ContainSubstring("| dead | no data | no data | no data | no data |")))
	})

	It("does not say that a request went to no skill when one of its two fired", func() {
		result := run(three, "[{input: a beta, expect_all: [alpha, beta]}]", harness.Request{Targets: scripted("sound")})
		Expect(inAll(result)).To(HaveEach(ContainSubstring("only beta")))
	})

	It("counts a skill that fired with no cases of its own as one with no cases, as the verdict does", func() {
		page := drawn(run(three, "[{input: a beta, expect: alpha}]", harness.Request{Targets: scripted("sound")}),
			reports.HTML)
		Expect(page).To(And(ContainSubstring("2 of 3 skills have no cases"), ContainSubstring("2 skills with no cases")))
	})

	It("leads with the weakest skill's gate and cases", func() {
		cases := casesOf("alpha", 7, "gamma", "alpha") + casesOf("beta", 9, "gamma", "beta")
		result := run(three, cases, harness.Request{Targets: scripted("sound")})
		Expect(inAll(result)).To(HaveEach(MatchRegexp(`(?s)beta: accuracy.*alpha: accuracy`)))
		Expect(result.Verdict.Gates[1].Skill).To(Equal("beta"))
		Expect(overview.Cases(result)[0].ID).To(HavePrefix("beta"))
	})

	It("leads with the cases behind the failed gate, though others were lost since the baseline", func() {
		request := asBaseline(run(three, casesOf("alpha", 0, "", "apples"), harness.Request{}))
		result := run(strings.Replace(three, "Goats.", "Alpha0x goats.", 1),
			strings.Replace(casesOf("alpha", 0, "", "apples"), "alpha0x apples", "alpha0x goats", 1)+
				casesOf("beta", 10, "goats", ""), request)
		Expect(overview.Cases(result)[0].ID).To(HavePrefix("beta"))
		Expect(drawn(result, reports.Table)).To(MatchRegexp(`Worst cases\n.*expected beta`))
	})

	It("names a dropped case by its request, unless it was given an id", func() {
		kept := casesOf("alpha", 0, "", "apples")
		request := asBaseline(run(three, kept+"- {input: some boats, expect: beta}\n- {id: goat-1, input: goats, expect: gamma}",
			harness.Request{}))
		Expect(inAll(run(three, kept, request))).To(HaveEach(And(
			MatchRegexp(`2 cases removed: .*some boats`), MatchRegexp(`2 cases removed: .*goat-1`))))
	})

	It("shows a change at the end of a long edit", func() {
		skills := func(word, end string) string {
			return "skills: [{name: alpha, description: " +
				strings.Repeat("Apples of many kinds are "+word+" here. ", 24) + end + "}]"
		}
		request := asBaseline(run(skills("weighed", "Always."), casesOf("alpha", 0, "", "apples"), harness.Request{}))
		result := run(skills("counted", "Never."), casesOf("alpha", 0, "", "apples"), request)
		Expect(inAll(result)).To(HaveEach(ContainSubstring("Never.")))
		Expect(drawn(result, reports.Table)).To(ContainSubstring("more characters"))
	})

	It("says that builtin's best match was under the threshold", func() {
		const request = "yesterday my neighbour wondered aloud whether anybody " +
			"around here still remembers selling boaty things"
		result := run(three, "[{input: "+request+", expect: beta}]", harness.Request{})
		Expect(append(inAll(result), drawn(result, reports.JSON))).
			To(HaveEach(ContainSubstring("scored under the threshold")))
	})

	It("has the upgrade requests of a run that its record gives", func() {
		result := run(`skills: [{name: pay, description: Pays., auth: {scope: read_only},
  output_schema: {type: object, required: [receipt]}, executor: {command: [echo, "{}"]}}]`,
			"[{skill: pay, input: {a: 1}, expect: {state: DONE}}, {skill: pay, input: {a: 2}, expect: {state: DONE}}]",
			harness.Request{})
		stored, err := record.Read(result.Record)
		Expect(err).NotTo(HaveOccurred())
		Expect(result.Upgrades).To(And(HaveLen(1), Equal(harness.Assess(stored).Upgrades)))
	})
})
