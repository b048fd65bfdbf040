package record

import (
	"cmp"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Baseline is an accepted earlier run. It holds no time, path or id, so saving an unchanged
// result again changes no line.
type Baseline struct {
	FormatVersion int                     `json:"format_version"`
	Models        []BaselineModel         `json:"models"`
	Judge         *target.JudgeDefinition `json:"judge,omitempty"`
	Neutral       []string                `json:"neutral,omitempty"`
	Measures      []grade.Measure         `json:"measures,omitempty"`
	// Gates are the thresholds that the user had set. Those that its answers miss are its known shortfalls.
	Gates  Gates           `json:"gates,omitzero"`
	Skills []BaselineSkill `json:"skills"`
	Cases  []BaselineCase  `json:"cases"`
}

// BaselineModel is a target as it was asked.
type BaselineModel struct {
	target.Definition
	Served []string `json:"served,omitempty"`
}

// BaselineSkill is a skill as it was offered. Its hashes are those of Skill.
type BaselineSkill struct {
	skills.Listing
	Content string `json:"content,omitempty"`
	Body    string `json:"body,omitempty"`
}

// AsBaseline returns what a baseline keeps of the skill.
func (s *Skill) AsBaseline() BaselineSkill { return BaselineSkill{s.Listing, s.Content, s.Body} }

// EditedBeyondListing reports whether something has changed that routing cases do not exercise.
func (s *BaselineSkill) EditedBeyondListing(now *Skill) bool {
	if s.Content == "" || s.Content == now.Content {
		return false
	}
	return s.Body != now.Body || s.Hash() == now.Hash && s.Version == now.Version
}

// BaselineCase is what it takes to pair a case, with what each target made of it.
type BaselineCase struct {
	ID     string   `json:"id"`
	Expect []string `json:"expect,omitempty"`
	Not    []string `json:"not,omitempty"`
	Weak   bool     `json:"weak,omitempty"`
	// These are for a case with more to it than an input and labels. Terms is golden.Case.Terms.
	Terms     string   `json:"terms,omitempty"`
	All       bool     `json:"all,omitempty"`
	Neutral   []string `json:"neutral,omitempty"`
	Arguments bool     `json:"arguments,omitempty"` // it expects some
	OwnSkills []string `json:"skills,omitempty"`
	// These are for a skill or workflow case.
	Task *golden.Task      `json:"task,omitempty"`
	Pass *golden.Threshold `json:"pass,omitempty"`

	Measures []string            `json:"measures,omitempty"`
	Answers  map[string][]Answer `json:"answers"` // by target, the commonest first
	Input    string              `json:"input"`
}

// Answer stands for the trials of a case that went the same way. It keeps the part of their
// transcripts and scores that does not vary from run to run.
type Answer struct {
	Trials    int          `json:"trials"`
	Error     bool         `json:"error,omitempty"`
	Fired     []string     `json:"fired,omitempty"`
	Malformed bool         `json:"malformed,omitempty"`
	Scores    grade.Scores `json:"scores,omitempty"`
}

// BaselineCaseOf has no answers yet.
func BaselineCaseOf(c *golden.Case) BaselineCase {
	stored := BaselineCase{
		ID: c.ID, Input: c.Input, Expect: c.Expect, Not: c.Not, Weak: c.Weak, Measures: c.Measures,
		Terms: c.Terms(), All: c.All, Neutral: c.Neutral, Arguments: c.Arguments != nil, Answers: map[string][]Answer{},
	}
	for _, listing := range c.Request().Skills {
		stored.OwnSkills = append(stored.OwnSkills, listing.Name)
	}
	if c.Task != nil { // what it depends on stays out, or every edit would rewrite these lines
		stored.Task = &golden.Task{Kind: c.Task.Kind, Target: c.Task.Target, Hash: c.Task.Hash, UsesModel: c.Task.UsesModel, Judged: c.Task.Judged}
		stored.Pass = c.Pass
	}
	return stored
}

// Pairs reports whether a case still asks and expects what the stored one did.
func (c *BaselineCase) Pairs(now *golden.Case) bool {
	return c.Input == now.Input && slices.Equal(c.Expect, now.Expect) && slices.Equal(c.Not, now.Not) &&
		c.Task.Written() == now.Task.Written() && c.Terms == now.Terms()
}

func (c *BaselineCase) asCase(at problem.Position) golden.Case {
	restored := golden.Case{
		ID: c.ID, Input: c.Input, Expect: c.Expect, Not: c.Not, Weak: c.Weak, Task: c.Task, Pass: c.Pass, Source: at,
		StoredTerms: c.Terms, All: c.All, Neutral: c.Neutral, Measures: c.Measures,
	}
	if c.Arguments {
		restored.Arguments = &golden.Arguments{}
	}
	if len(c.OwnSkills) > 0 {
		restored.Context = &route.Context{}
	}
	for _, name := range c.OwnSkills {
		restored.Context.Skills = append(restored.Context.Skills, skills.Listing{Name: name})
	}
	return restored
}

// AnswersOf groups the trials of one case. A trial that never ran is nil.
func AnswersOf(trials []*Trial, measures []grade.Measure) []Answer {
	var answers []Answer
	for _, trial := range trials {
		answer := answerOf(trial, measures)
		i := slices.IndexFunc(answers, func(other Answer) bool {
			other.Trials = 0
			return reflect.DeepEqual(other, answer)
		})
		if i < 0 {
			i, answers = len(answers), append(answers, answer)
		}
		answers[i].Trials++
	}
	sortAnswers(answers)
	return answers
}

func sortAnswers(answers []Answer) {
	slices.SortFunc(answers, func(a, b Answer) int {
		return cmp.Or(cmp.Compare(b.Trials, a.Trials), cmp.Compare(fmt.Sprint(a), fmt.Sprint(b)))
	})
}

func answerOf(trial *Trial, measures []grade.Measure) Answer {
	if !trial.Answered() {
		return Answer{Error: true}
	}
	answer := Answer{Fired: slices.Sorted(slices.Values(trial.Fired)), Malformed: trial.Malformed != ""}
	for _, score := range trial.Scores {
		isUncompared := func(m grade.Measure) bool { return m.Name == score.Name && m.Number != nil && !m.Compared() }
		if !slices.ContainsFunc(measures, isUncompared) {
			score.Why, score.Findings, score.Against = "", nil, slices.Sorted(slices.Values(score.Against))
			answer.Scores = append(answer.Scores, score)
		}
	}
	return answer
}

// Trial returns one of the trials that the answer stands for.
func (a Answer) Trial(c *golden.Case, rescore grade.Rescore) Trial {
	if a.Error {
		return Trial{Outcome: golden.Error}
	}
	var trial Trial
	trial.Fired = a.Fired
	if a.Malformed {
		trial.Malformed = "malformed"
	}
	trial.Scores = rescore(c, &trial.Transcript, a.Scores)
	trial.Outcome = trial.Scores.Outcome(&trial.Transcript)
	return trial
}

// Listings returns the baseline's catalogue.
func (b *Baseline) Listings() []skills.Listing {
	listings := make([]skills.Listing, len(b.Skills))
	for i, skill := range b.Skills {
		listings[i] = skill.Listing
	}
	return listings
}

// Definitions returns the baseline's targets.
func (b *Baseline) Definitions() []target.Definition {
	definitions := make([]target.Definition, len(b.Models))
	for i, model := range b.Models {
		definitions[i] = model.Definition
	}
	return definitions
}

// AsRun returns a run that gave the baseline's answers, so that two baselines can be compared.
func (b *Baseline) AsRun(path string) *Run {
	run := &Run{End: &End{}, Header: Header{
		FormatVersion: FormatVersion, ID: filepath.Base(path), Repeat: MaxRepeat,
		Models: b.Definitions(), Judge: b.Judge, Neutral: b.Neutral, Measures: b.Measures,
	}}
	at := problem.Position{Path: path}
	for _, skill := range b.Skills {
		run.Skills = append(run.Skills, Skill{Listing: skill.Listing, Hash: skill.Hash(), Content: skill.Content, Body: skill.Body, Source: at})
	}
	rescore := grade.Rescorer(b.Neutral)
	run.Cases, run.Trials = slices.Grow(run.Cases, len(b.Cases)), slices.Grow(run.Trials, b.trials())
	for i, stored := range b.Cases {
		run.Cases = append(run.Cases, stored.asCase(at))
		for _, m := range b.Models {
			repeat := 0
			for _, answer := range stored.Answers[m.Name] {
				trial := answer.Trial(&run.Cases[i], rescore)
				trial.Model, trial.Case = m.Name, stored.ID
				if len(m.Served) > 0 { // a baseline says which models answered, but not which answered what
					trial.Served = m.Served[i%len(m.Served)]
				}
				for range answer.Trials {
					trial.Repeat, repeat = repeat, repeat+1
					run.Trials = append(run.Trials, trial)
				}
			}
			if repeat > 0 { // a case with a gate of its own may have more trials than the run had repeats
				run.Repeat = min(run.Repeat, repeat)
			}
		}
	}
	if len(run.Trials) == 0 {
		run.Repeat = 1
	}
	return run
}
