// Package record is the stored form of a run and of a baseline. A record holds all that later
// stages need, so any run can be judged and drawn again offline.
package record

import (
	"cmp"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// FormatVersion is the version of records and baselines that this build writes.
const FormatVersion = 3

// Run is all trials of one invocation.
type Run struct {
	Header
	Cases []golden.Case
	// Unasked are the cases that --changed has left out so far.
	Unasked []golden.Case
	Trials  []Trial
	End     *End // nil when the run was killed, or is still going
}

// Header is what was decided before the first trial.
type Header struct {
	FormatVersion int                     `json:"format_version"`
	ID            string                  `json:"id"`
	Started       time.Time               `json:"started"`
	Inputs        Inputs                  `json:"inputs"`
	Repeat        int                     `json:"repeat"`
	Models        []target.Definition     `json:"models"`
	Judge         *target.JudgeDefinition `json:"judge,omitempty"` // set if a case has statements for it
	Measures      []grade.Measure         `json:"measures"`
	Neutral       []string                `json:"neutral,omitempty"`
	Gates         Gates                   `json:"gates"`
	Selection     Selection               `json:"selection,omitzero"`
	Skills        []Skill                 `json:"skills"`
	Baseline      *Baseline               `json:"baseline,omitempty"`
	// Base is set when the baseline is a git ref, whose answers are among the run's own trials.
	Base *Base `json:"base,omitempty"`
	// Saving is set when the run is to become a baseline, and Accepted when a person has passed --accept.
	Saving   bool `json:"saving,omitempty"`
	Accepted bool `json:"accepted,omitempty"`
	// These are for skill and workflow cases. TaskSettings is a hash of the policy and the environment's variables.
	Environment  string `json:"environment,omitempty"`
	TaskSettings string `json:"task_settings,omitempty"`
	Live         bool   `json:"live,omitempty"`
	// LiveSkills reached their real backends in a run that was otherwise stubbed.
	LiveSkills []string `json:"live_skills,omitempty"`
	// LiveOnce did so in one trial each.
	LiveOnce []string `json:"live_once,omitempty"`
	// Drills is set for a run of drills.
	Drills *Drills `json:"drills,omitempty"`
	// DrillsLeftOut counts the drills among the cases of a golden run.
	DrillsLeftOut int `json:"drills_left_out,omitempty"`
	// ModelFaults stood in front of every language model of a golden run.
	ModelFaults []string `json:"model_faults,omitempty"`
	// Unmeasured is set when the language models were left out.
	Unmeasured *Unmeasured `json:"unmeasured,omitempty"`
	// Confirms is set when suspected regressions get extra trials; otherwise the first pass decides.
	Confirms bool `json:"confirms,omitempty"`
	// Resumed counts the trials taken over from an earlier invocation.
	Resumed int `json:"resumed,omitempty"`
}

// Skill is a listing as it was offered.
type Skill struct {
	skills.Listing
	Hash string `json:"hash"`
	// Content identifies all of the skill: its listing, body, definition, files and code.
	Content string `json:"content,omitempty"`
	// Body identifies the part of that which no listing shows: its instructions and other files.
	Body string `json:"body,omitempty"`
	// Definition is the Content of a skill that can be executed, and empty for one that can only be routed to.
	Definition string           `json:"definition,omitempty"`
	Source     problem.Position `json:"source"`
	Owner      string           `json:"owner,omitempty"` // its author, to whom upgrade requests go
}

// Listings returns the catalogue of the run.
func (h *Header) Listings() []skills.Listing {
	listings := make([]skills.Listing, len(h.Skills))
	for i, skill := range h.Skills {
		listings[i] = skill.Listing
	}
	return listings
}

// Gates are the thresholds that the user set. Nil means the default.
type Gates struct {
	MinAccuracy      *golden.Threshold `json:"min_accuracy,omitempty"`
	MinSkillAccuracy *golden.Threshold `json:"min_skill_accuracy,omitempty"`
	MaxFalseTrigger  *golden.Threshold `json:"max_false_trigger,omitempty"`
	MinArguments     *golden.Threshold `json:"min_arguments,omitempty"`
	// The net share of cases that builtin may lose against a baseline, overall and for one skill.
	Tolerance      *golden.Threshold `json:"tolerance,omitempty"`
	SkillTolerance *golden.Threshold `json:"skill_tolerance,omitempty"`
	// These hold what a trial of an agent case takes.
	Tokens  *NumberGate `json:"tokens,omitempty"`
	Turns   *NumberGate `json:"turns,omitempty"`
	Seconds *NumberGate `json:"seconds,omitempty"`
	Cost    *NumberGate `json:"cost,omitempty"`
}

// Override returns the gates with those that are set in other put in their place.
func (g Gates) Override(other Gates) Gates {
	return Gates{
		MinAccuracy: cmp.Or(other.MinAccuracy, g.MinAccuracy), MinSkillAccuracy: cmp.Or(other.MinSkillAccuracy, g.MinSkillAccuracy),
		MaxFalseTrigger: cmp.Or(other.MaxFalseTrigger, g.MaxFalseTrigger), MinArguments: cmp.Or(other.MinArguments, g.MinArguments),
		Tolerance: cmp.Or(other.Tolerance, g.Tolerance), SkillTolerance: cmp.Or(other.SkillTolerance, g.SkillTolerance),
		Tokens: cmp.Or(other.Tokens, g.Tokens), Turns: cmp.Or(other.Turns, g.Turns),
		Seconds: cmp.Or(other.Seconds, g.Seconds), Cost: cmp.Or(other.Cost, g.Cost),
	}
}

// Selection says which part of the suite ran. Its zero value is all of it.
type Selection struct {
	Filter  string   `json:"filter,omitempty"` // as the user would type it
	Changed *Changed `json:"changed,omitempty"`
	Shard   Shard    `json:"shard,omitzero"`
}

// Partial reports whether cases were left out.
func (s Selection) Partial() bool { return s != Selection{} }

// Changed is what --changed found.
type Changed struct {
	Ref    string   `json:"ref"`
	Skills []string `json:"skills,omitempty"`
	// Redefined skills have another body, definition or code now, though routers see no change.
	Redefined []string `json:"redefined,omitempty"`
	Untested  []string `json:"untested,omitempty"` // changed, and named by no case
	// Sampled lists the cases that were drawn at random, to stand for those that are not asked.
	Sampled []string `json:"sampled,omitempty"`
	// Everything names a change that reaches every case, such as the system prompt.
	Everything string `json:"everything,omitempty"`
}

// Shard is part Index, counted from 1, of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// End closes a record.
type End struct {
	Ended time.Time `json:"ended"`
	// Stopped says why the run ended before its last trial. It is empty for a finished run.
	Stopped string `json:"stopped,omitempty"`
	target.Usage
}

// Interrupted is the Stopped of a run that ended on a signal.
const Interrupted = "interrupted"

// Unfinished says why the run did not finish, or "" when it did.
func (r *Run) Unfinished() string {
	if r.End == nil {
		return "killed, or still running"
	}
	return r.End.Stopped
}

// For returns the threshold that the user set on a measure, or nil.
func (g Gates) For(measure string) *golden.Threshold {
	return map[string]*golden.Threshold{
		grade.Accuracy: g.MinAccuracy, grade.FalseTriggers: g.MaxFalseTrigger, grade.Arguments: g.MinArguments,
	}[measure]
}

// Unmeasured names the language models that --no-model left out of a run.
type Unmeasured struct {
	Models []string `json:"models"`
	// StandIn is set when builtin was not asked for, and ran only in their place.
	StandIn bool `json:"stand_in,omitempty"`
	// Unchanged is set when a git ref shows that nothing which those models see has changed.
	Unchanged bool `json:"unchanged,omitempty"`
}

// HasTiers reports whether any target of the run has tiers of its own.
func (h *Header) HasTiers() bool {
	return slices.ContainsFunc(h.Models, func(d target.Definition) bool { return d.Tiers != nil })
}

// Thresholds returns the gates without the tolerances, which mean something only between two runs,
// and without those on numbers, which a baseline never excuses.
func (g Gates) Thresholds() Gates {
	g.Tolerance, g.SkillTolerance = nil, nil
	g.Tokens, g.Turns, g.Seconds, g.Cost = nil, nil, nil, nil
	return g
}

// KnowsAllCases reports whether the record names every case of the suite, asked or not.
func (s Selection) KnowsAllCases() bool { return s.Filter == "" && s.Shard.Count == 0 }
