package advice_test

import (
	"fmt"
	"testing"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// BenchmarkOf reads 100,000 cases of 400 skills. Each skill ignores a fifth of its requests.
func BenchmarkOf(b *testing.B) {
	const cases, catalogue = 100_000, 400
	run := &record.Run{Header: record.Header{Repeat: 1, Models: []target.Definition{target.Builtin().Definition}}}
	for i := range catalogue {
		run.Skills = append(run.Skills, record.Skill{Listing: skills.Listing{Name: fmt.Sprint("skill", i), Description: "Totals orders over a date range."}})
	}
	for i := range cases {
		c := golden.Case{ID: fmt.Sprint(i), Input: "How did the shop do with its revenue last week?", Expect: []string{run.Skills[i%catalogue].Name}}
		trial := record.Trial{Model: "builtin", Case: c.ID, Outcome: golden.Wrong}
		if i/catalogue%5 > 0 {
			c.Input, trial.Outcome, trial.Fired = "How many orders came in between Monday and Friday?", golden.Correct, c.Expect
		}
		run.Cases, run.Trials = append(run.Cases, c), append(run.Trials, trial)
	}
	graders := grade.Graders(nil)
	run.Measures = grade.Assign(graders, run.Cases)
	for i := range run.Trials {
		run.Trials[i].Grade(b.Context(), graders, &run.Cases[i], nil)
	}
	models := summary.Of(run)
	for b.Loop() {
		if found := len(advice.Of(run, models)); found != catalogue {
			b.Fatalf("%d requests for %d skills", found, catalogue)
		}
	}
}
