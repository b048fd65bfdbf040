package gate_test

import (
	"slices"
	"strconv"
	"strings"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

func languageModel(name string) target.Definition {
	return target.Definition{Name: name, Endpoint: &model.Config{ID: name}}.Classified()
}

// runOf builds a run from lines such as "a: ++-E" (four cases that expect a: two right, one wrong,
// one an error), "!a: +-" (two that forbid a) or "!: -" (one that expects no skill; a fires).
// Cases with repeats are set apart by spaces: "a: ++- +--".
func runOf(lines ...string) *record.Run {
	run := &record.Run{Header: record.Header{Repeat: 1, Models: []target.Definition{languageModel("m")}}, End: &record.End{}}
	for _, line := range lines {
		label, marks, _ := strings.Cut(line, ": ")
		name, negative := strings.CutPrefix(label, "!")
		c := golden.Case{Expect: []string{name}}
		if name == "" {
			name, c.Expect = "a", []string{skills.NoSkill}
		} else if negative {
			c = golden.Case{Not: []string{name}}
		}
		if !slices.ContainsFunc(run.Skills, func(s record.Skill) bool { return s.Name == name }) {
			run.Skills = append(run.Skills, record.Skill{Listing: skills.Listing{Name: name}})
		}
		cases := strings.Fields(marks)
		if !strings.Contains(marks, " ") {
			cases = strings.Split(marks, "")
		}
		for i, trials := range cases {
			c.ID, run.Repeat = label+strconv.Itoa(i), len(trials)
			run.Cases = append(run.Cases, c)
			for repeat, mark := range trials {
				trial := record.Trial{Model: "m", Case: c.ID, Repeat: repeat}
				if mark == 'E' {
					trial.Outcome = golden.Error
				} else if (mark == '+') != negative {
					trial.Fired = []string{name}
				}
				run.Trials = append(run.Trials, trial)
			}
		}
	}
	return graded(run)
}

// graded scores the skills that fired in each trial, and keeps its other scores.
func graded(run *record.Run) *record.Run {
	run.Measures = grade.Assign(grade.Graders(run.Neutral), run.Cases)
	rescore := grade.Rescorer(run.Neutral)
	for i := range run.Trials {
		if trial := &run.Trials[i]; trial.Answered() {
			c := &run.Cases[slices.IndexFunc(run.Cases, func(c golden.Case) bool { return c.ID == trial.Case })]
			trial.Scores = rescore(c, &trial.Transcript, trial.Scores)
		}
	}
	return run
}

func times(n int, marks string) string { return strings.Repeat(marks, n) }

func threshold(text string) *golden.Threshold {
	parsed, err := golden.ParseThreshold(text)
	Expect(err).NotTo(HaveOccurred())
	return &parsed
}

func judge(run *record.Run) gate.Verdict {
	models := summary.Of(graded(run))
	return gate.Judge(run, models, compare.Of(run, models))
}

// against holds a run against a baseline. With confirms set, every case answers its
// confirmation trials as it answered its first, like a model at temperature 0.
func against(before, run *record.Run, confirms bool) *record.Run {
	run.Baseline, run.Confirms = compare.BaselineOf(before, summary.Of(before)), confirms
	for {
		models := summary.Of(run)
		needs := compare.Of(run, models).Confirmations()
		if len(needs) == 0 {
			return run
		}
		for _, row := range models[0].Rows {
			for repeat := len(row.Trials); repeat < needs["m"][row.Case.ID]; repeat++ {
				trial := *row.Trials[0]
				trial.Repeat, trial.Purpose = repeat, record.ForConfirmation
				run.Trials = append(run.Trials, trial)
			}
		}
	}
}

func onBuiltin(run *record.Run) *record.Run {
	run.Models[0] = target.Definition{Name: run.Models[0].Name}.Classified()
	return run
}

func titles(verdict gate.Verdict, status gate.Status) []string {
	var titles []string
	for _, g := range verdict.Gates {
		if g.Status == status {
			titles = append(titles, g.Title())
		}
	}
	return titles
}
