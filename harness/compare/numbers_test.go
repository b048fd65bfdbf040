package compare_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// spendingRun has agent cases that always pass, and whose tokens vary by about 40% from trial to trial.
func spendingRun(random *rand.Rand, gates record.Gates, cases, trials int, factor float64) *record.Run {
	run := &record.Run{End: &record.End{}, Header: record.Header{Repeat: 1, Gates: gates}}
	run.Models = []target.Definition{{Name: "m", Kind: "m", Traits: target.Traits{Noisy: true}}}
	for i := range cases {
		id := fmt.Sprintf("case%02d", i)
		run.Cases = append(run.Cases, golden.Case{ID: id, Input: id, Task: &golden.Task{Kind: golden.AgentCase, UsesModel: true}})
		for repeat := range trials {
			tokens := factor * float64(1000+200*i) * math.Exp(0.4*random.NormFloat64())
			run.Trials = append(run.Trials, record.Trial{Model: "m", Case: id, Repeat: repeat, Outcome: golden.Correct, Scores: grade.Scores{
				{Name: grade.TaskSuccess, Result: grade.Pass}, {Name: grade.Tokens, Result: grade.Measured, Value: tokens},
			}})
		}
	}
	run.Measures = gates.Apply(grade.Assign(grade.Graders(nil), run.Cases))
	return run
}

var _ = DescribeTable("Of 200 runs with noisy tokens, those that warn of a rise or fail for it are",
	func(gates record.Gates, cases int, factor float64, comparator string, limit int) {
		random, alarms := rand.New(rand.NewPCG(1, 2)), 0
		for range 200 {
			before, run := spendingRun(random, gates, cases, 10, 1), spendingRun(random, gates, cases, 1, factor)
			run.Baseline = compare.BaselineOf(before, summary.Of(before))
			finding := compare.Of(run, summary.Of(run)).Find("m").Test(grade.Tokens, "").Finding
			if slices.Contains([]compare.Finding{compare.Rose, compare.Regressed}, finding) {
				alarms++
			}
		}
		AddReportEntry("alarms", alarms)
		Expect(alarms).To(BeNumerically(comparator, limit))
	},
	Entry("few by default, with 3 unchanged cases", record.Gates{}, 3, 1.0, "<=", 4),
	Entry("few by default, with 20", record.Gates{}, 20, 1.0, "<=", 4),
	Entry("few under a tight gate", record.Gates{Tokens: &record.NumberGate{MaxRise: new(record.Rise(0.05))}}, 20, 1.0, "<=", 4),
	Entry("nearly all at twice the tokens", record.Gates{}, 20, 2.0, ">=", 190),
)
