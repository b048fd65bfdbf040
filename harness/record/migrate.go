package record

import (
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// This file is all that knows formats 1 and 2 of records and baselines. They had no scores, so those are
// worked out on reading: from the skills that fired, and from what was stored of arguments and tasks.

const firstWithScores = 3

// oldTrial holds the fields of a trial that later formats keep as scores.
type oldTrial struct {
	Undone     string                `json:"undone"`
	Arguments  *golden.ArgumentCheck `json:"arguments"`
	Mismatches []string              `json:"mismatches"`
	OverBudget struct {
		Wanted []string `json:"wanted"`
	} `json:"over_budget"`
}

// migration brings an old record up to date as its lines are read.
type migration struct {
	graders []grade.Grader
	rescore grade.Rescore
	cases   map[string]*golden.Case
}

func newMigration(neutral []string) *migration {
	return &migration{graders: grade.Graders(neutral), rescore: grade.Rescorer(neutral), cases: map[string]*golden.Case{}}
}

func migrateHeader(header *Header) *migration {
	m := newMigration(header.Neutral)
	header.FormatVersion, header.Measures = FormatVersion, grade.Assign(m.graders, nil)
	for i, model := range header.Models {
		header.Models[i] = model.Classified()
	}
	for i, skill := range header.Skills {
		// Definition was a hash of its own then. History takes another hash for another version of the skill.
		if skill.Definition != "" && skill.Content != "" {
			header.Skills[i].Definition = skill.Content
		}
	}
	if header.Drills != nil {
		header.Models = []target.Definition{DrillTarget()}
	}
	return m
}

func (m *migration) line(entry *line, text []byte) error {
	if entry.Case != nil {
		entry.Measures = m.measuresOf(*entry.Case)
		c := *entry.Case
		c.Measures, m.cases[c.ID] = entry.Measures, &c
	}
	if entry.Trial == nil {
		return nil
	}
	var old struct{ Trial oldTrial }
	if err := json.Unmarshal(text, &old); err != nil {
		return err
	}
	entry.Trial.Variant, entry.Trial.Overrun.Unseen = old.Trial.Undone, old.Trial.OverBudget.Wanted
	if c := m.cases[entry.Trial.Case]; c != nil && entry.Trial.Answered() {
		entry.Trial.Scores = m.scores(c, &entry.Trial.Transcript, old.Trial)
	}
	return nil
}

func (m *migration) measuresOf(c golden.Case) []string {
	one := []golden.Case{c}
	grade.Assign(m.graders, one)
	return one[0].Measures
}

func (m *migration) scores(c *golden.Case, t *transcript.Transcript, old oldTrial) grade.Scores {
	named := func(name string, score grade.Score) grade.Scores {
		score.Name = name
		return grade.Scores{score}
	}
	switch {
	case c.Kind() == golden.DrillCase:
		scores, _ := grade.Trial(context.Background(), m.graders, c, t) // its errors are stored as the trial's outcome
		return scores
	case c.Executes():
		return named(c.Measures[0], grade.FromProblems(grade.Mismatch, old.Mismatches))
	case old.Arguments != nil:
		return m.rescore(c, t, named(grade.Arguments, grade.FromProblems(grade.WrongArguments, old.Arguments.Problems)))
	default:
		return m.rescore(c, t, nil)
	}
}

// UnmarshalJSON reads a baseline of any format, in a file of its own or within a record.
func (b *Baseline) UnmarshalJSON(text []byte) error {
	type current Baseline // without this method
	if versionOf(text) >= firstWithScores {
		return json.Unmarshal(text, (*current)(b))
	}
	old := struct {
		*current
		Cases []struct {
			BaselineCase
			Answers map[string]map[string]int `json:"answers"`
		} `json:"cases"`
	}{current: (*current)(b)}
	if err := json.Unmarshal(text, &old); err != nil {
		return err
	}
	m := newMigration(b.Neutral)
	if b.FormatVersion > 0 {
		b.FormatVersion, b.Measures = FormatVersion, grade.Assign(m.graders, nil)
	}
	for i, model := range b.Models {
		b.Models[i].Definition = model.Classified()
	}
	for _, stored := range old.Cases {
		c := stored.asCase(problem.Position{})
		c.Measures = m.measuresOf(c)
		stored.Measures, stored.BaselineCase.Answers = c.Measures, map[string][]Answer{}
		for model, counts := range stored.Answers {
			stored.BaselineCase.Answers[model] = m.answers(&c, counts)
		}
		b.Cases = append(b.Cases, stored.BaselineCase)
	}
	return nil
}

// answers reads counts by spelling, such as "a + b + (wrong arguments)": 2.
func (m *migration) answers(c *golden.Case, counts map[string]int) (answers []Answer) {
	for _, spelling := range slices.Sorted(maps.Keys(counts)) {
		var trial Trial
		var old oldTrial
		for part := range strings.SplitSeq(spelling, " + ") {
			switch part {
			case "(error)":
				trial.Outcome = golden.Error
			case "(malformed)":
				trial.Malformed = "malformed"
			case "(missed)":
				old.Mismatches = []string{"missed"}
			case "(right arguments)":
				old.Arguments = &golden.ArgumentCheck{}
			case "(wrong arguments)":
				old.Arguments = &golden.ArgumentCheck{Problems: []string{"wrong"}}
			case "(passed)", skills.NoSkill:
			default:
				trial.Fired = append(trial.Fired, strings.ReplaceAll(part, ` \+ `, " + "))
			}
		}
		trial.Scores = m.scores(c, &trial.Transcript, old)
		answer := answerOf(&trial, nil)
		answer.Trials = counts[spelling]
		answers = append(answers, answer)
	}
	sortAnswers(answers)
	return answers
}
