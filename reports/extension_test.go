package reports_test

import (
	"context"
	"fmt"
	"os"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/reports"
)

// parrot is a made-up target. It fires the skill that a request begins with, and says its phrase.
type parrot struct {
	phrase string
	asked  atomic.Int32
	stopAt int32 // it ends the run at this trial, unless that is zero
}

func (p *parrot) targets(*target.Config) []*target.Target {
	try := func(_ context.Context, _ *target.Variant, job target.Job) (t transcript.Transcript, err error) {
		if p.asked.Add(1) == p.stopAt {
			return t, target.StopError("the parrot is tired")
		}
		t.Fired, t.Text = strings.Fields(job.Input)[:1], p.phrase
		return t, nil
	}
	definition := target.Definition{Name: "parrot", Kind: "parrot", Traits: target.Traits{Noisy: true}}
	return []*target.Target{{Definition: definition, Open: target.Stateless(try)}}
}

// madeUpGraders are one score that passes or misses, and one that is a number.
func madeUpGraders() []grade.Grader {
	manners := grade.Grader{
		Measure: grade.Measure{Name: "manners", Title: "Manners", Scope: grade.OwnSkill, Threshold: new(golden.OutOf(8, 10))},
		Applies: (*golden.Case).Routes,
		Grade: func(_ context.Context, _ *golden.Case, t *transcript.Transcript) grade.Score {
			if strings.Contains(t.Text, "please") {
				return grade.Score{Result: grade.Pass}
			}
			return grade.Score{Result: grade.Miss, Kind: "rude", Why: "it did not say please"}
		},
	}
	length := grade.Grader{
		Measure: grade.Measure{Name: "length", Title: "Length", Number: &grade.Number{AtMost: new(100.0), Tolerance: new(0.5)}},
		Applies: (*golden.Case).Routes,
		Grade: func(_ context.Context, _ *golden.Case, t *transcript.Transcript) grade.Score {
			return grade.Score{Result: grade.Measured, Value: float64(len(t.Text))}
		},
	}
	return []grade.Grader{manners, length}
}

var _ = Describe("A target and graders that the harness has never heard of", func() {
	var seconds int64
	noEnvironment := func(string) string { return "" }
	now := func() time.Time {
		seconds++
		return time.Unix(seconds, 0)
	}
	run := func(ctx context.Context, bird *parrot, request harness.Request) *harness.Result {
		GinkgoHelper()
		request.Targets, request.Graders = bird.targets, madeUpGraders()
		plan, err := harness.NewPlan(ctx, request, noEnvironment, now())
		DeferCleanup(plan.Close)
		Expect(err).NotTo(HaveOccurred())
		result, err := harness.Run(ctx, plan, harness.Hooks{})
		Expect(err).NotTo(HaveOccurred())
		return result
	}
	failed := func(result *harness.Result) (titles []string) {
		for _, g := range result.Verdict.Gates {
			if g.Status == gate.Fail {
				titles = append(titles, g.Title())
			}
		}
		return titles
	}
	var againstBaseline harness.Request
	againstBaseline.Baseline = "baseline.json"

	BeforeEach(func(ctx SpecContext) {
		GinkgoT().Chdir(GinkgoT().TempDir())
		var cases string
		for i := range 12 {
			cases += fmt.Sprintf("- {input: refunds %d, expect: refunds}\n", i)
		}
		Expect(os.WriteFile("cases.yaml", []byte(cases), 0o644)).To(Succeed())
		Expect(os.WriteFile("skills.yaml", []byte("skills: [{name: refunds, description: Pays back.}]"), 0o644)).To(Succeed())
		first := run(ctx, &parrot{phrase: "please"}, harness.Request{})
		Expect(first.Verdict.Status).To(Equal(gate.Pass))
		Expect(harness.SaveBaseline(ctx, first, "baseline.json")).Error().NotTo(HaveOccurred())
	})

	It("are held to their thresholds", func(ctx SpecContext) {
		result := run(ctx, &parrot{phrase: strings.Repeat("no", 60)}, harness.Request{})
		Expect(failed(result)).To(ConsistOf("manners", "refunds: manners", "length"))
	})

	DescribeTable("are held to a baseline", func(ctx SpecContext, phrase string, failures ...string) {
		Expect(failed(run(ctx, &parrot{phrase: phrase}, againstBaseline))).To(ConsistOf(failures))
	},
		Entry("with no change", "please"),
		Entry("with a number within its tolerance", "please!"),
		Entry("with a number beyond it", "please, please", "length regression"),
		Entry("with misses", "go", "manners regression", "refunds: manners regression", "manners", "refunds: manners"),
	)

	It("give the same verdict in shards", func(ctx SpecContext) {
		bird, request := &parrot{phrase: "go"}, againstBaseline
		var shards []string
		for index := 1; index <= 2; index++ {
			request.Shard = record.Shard{Index: index, Count: 2}
			shards = append(shards, run(ctx, bird, request).Record)
		}
		p, err := project.Open(project.Flags{}, noEnvironment)
		Expect(err).NotTo(HaveOccurred())
		merged, err := harness.Merge(p.Store(), shards, now())
		Expect(err).NotTo(HaveOccurred())
		plan, err := harness.PlanConfirmation(ctx, merged, p, harness.Request{Targets: bird.targets, Graders: madeUpGraders()})
		Expect(err).NotTo(HaveOccurred())
		Expect(harness.Run(ctx, plan, harness.Hooks{})).To(WithTransform(failed, Equal(failed(run(ctx, bird, againstBaseline)))))
	})

	It("are resumed where they stopped", func(ctx SpecContext) {
		Expect(run(ctx, &parrot{phrase: "please", stopAt: 6}, harness.Request{}).Verdict.Status).To(Equal(gate.Inconclusive))
		rested := &parrot{phrase: "please"}
		Expect(run(ctx, rested, harness.Request{Resume: true}).Verdict.Status).To(Equal(gate.Pass))
		Expect(rested.asked.Load()).To(BeEquivalentTo(7))
	})

	It("give a case in JUnit the answer of its own gate", func(ctx SpecContext) {
		lenient := []byte("- {id: lenient, input: refunds, expect: refunds, pass: 0/1}\n")
		Expect(os.WriteFile("cases.yaml", lenient, 0o644)).To(Succeed())
		result := run(ctx, &parrot{phrase: "go"}, harness.Request{})
		own := result.Verdict.Case(result.Models[0].Name, &result.Models[0].Results[0])
		Expect(own.Status).To(Equal(gate.Pass))
		var out strings.Builder
		Expect(reports.Write(&out, result, reports.Style{Format: reports.JUnit})).To(Succeed())
		Expect(out.String()).To(MatchRegexp(`name="lenient"[^>]*></testcase>`))
	})

	It("are in the history of each skill", func(ctx SpecContext) {
		run(ctx, &parrot{phrase: "go"}, harness.Request{})
		table, _, err := history.TableOf(record.Store{Dir: ".skilldrill"}, 10, nil)
		Expect(err).NotTo(HaveOccurred())
		var out strings.Builder
		Expect(reports.WriteHistory(&out, table, reports.Style{})).To(Succeed())
		Expect(out.String()).To(ContainSubstring("manners 0/12"))
	})

	DescribeTable("are in every report, drawn from the record alone", func(ctx SpecContext, format reports.Format, words ...string) {
		stored, err := record.Read(run(ctx, &parrot{phrase: "go away at once"}, againstBaseline).Record)
		Expect(err).NotTo(HaveOccurred())
		var out strings.Builder
		Expect(reports.Write(&out, harness.Assess(stored), reports.Style{Format: format, Verbose: true})).To(Succeed())
		for _, word := range append(words, "parrot") {
			Expect(out.String()).To(ContainSubstring(word))
		}
	},
		Entry(nil, reports.Table, "Manners", "Length", "length regression: 6 -> 15", "it did not say please"),
		Entry(nil, reports.Markdown, "| Manners | Length |", "manners regression"),
		Entry(nil, reports.JSON, `"manners_regression"`, `"mean": 15`),
		Entry(nil, reports.JUnit, "length regression", "rude"),
		Entry(nil, reports.HTML, "<th>Manners</th><th>Length</th>", "<b>15</b>"),
	)
})
