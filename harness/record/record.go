// Package record is the stored form of a run and of a baseline. A record holds all that later
// stages need, so any run can be judged and drawn again offline.
package record

import (
	"cmp"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Run is all trials of one invocation.
type Run struct {
	Header
	Cases  []golden.Case
	Trials []Trial
	End    *End // nil when the run was killed, or is still going
}

// Header is what was decided before the first trial.
type Header struct {
	FormatVersion int       `json:"format_version"`
	ID            string    `json:"id"`
	Started       time.Time `json:"started"`
	Inputs        Inputs    `json:"inputs"`
	Repeat        int       `json:"repeat"`
	Models        []Model   `json:"models"`
	Neutral       []string  `json:"neutral,omitempty"`
	Gates         Gates     `json:"gates"`
	Selection     Selection `json:"selection,omitzero"`
	Skills        []Skill   `json:"skills"`
	Baseline      *Baseline `json:"baseline,omitempty"`
	// These are for skill and workflow cases. TaskSettings is a hash of the policy and the environment's variables.
	Environment  string `json:"environment,omitempty"`
	TaskSettings string `json:"task_settings,omitempty"`
	Live         bool   `json:"live,omitempty"`
	// LiveSkills reached their real backends in a run that was otherwise stubbed.
	LiveSkills []string `json:"live_skills,omitempty"`
	// Drills is set for a run of drills, which has no models.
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

// Model is a router under test. A language model has an Endpoint, a custom router has a Router, and builtin has neither.
type Model struct {
	Name     string        `json:"name"`
	Endpoint *model.Config `json:"endpoint,omitempty"`
	Router   *Router       `json:"router,omitempty"`
	Prices   *Prices       `json:"prices,omitempty"`
	// Threshold is the confidence from which a router that ranks fires. Zero is the default.
	Threshold float64       `json:"threshold,omitempty"`
	Tiers     *tiers.Config `json:"tiers,omitempty"`
	Ranker    *Model        `json:"ranker,omitempty"` // draws up the shortlist, where builtin does not
}

// Builtin reports whether this is the offline router.
func (m Model) Builtin() bool { return m.Endpoint == nil && m.Router == nil }

// Prices are for a million tokens, in any one currency.
type Prices struct {
	Input  float64 `json:"input"`
	Output float64 `json:"output"`
}

// Cost prices some tokens.
func (p Prices) Cost(tokens model.Usage) float64 {
	return (float64(tokens.Input)*p.Input + float64(tokens.Output)*p.Output) / 1e6
}

// Skill is a listing as it was offered.
type Skill struct {
	skills.Listing
	Hash string `json:"hash"`
	// Definition identifies how the skill is carried out. It is empty for one that can only be routed to.
	Definition string `json:"definition,omitempty"`
	// Content identifies all of the skill, files included. It is set in a project that names a release model.
	Content string           `json:"content,omitempty"`
	Source  problem.Position `json:"source"`
	Owner   string           `json:"owner,omitempty"` // its author, to whom upgrade requests go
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
}

// Override returns the gates with those that are set in other put in their place.
func (g Gates) Override(other Gates) Gates {
	return Gates{
		MinAccuracy: cmp.Or(other.MinAccuracy, g.MinAccuracy), MinSkillAccuracy: cmp.Or(other.MinSkillAccuracy, g.MinSkillAccuracy),
		MaxFalseTrigger: cmp.Or(other.MaxFalseTrigger, g.MaxFalseTrigger), MinArguments: cmp.Or(other.MinArguments, g.MinArguments),
		Tolerance: cmp.Or(other.Tolerance, g.Tolerance), SkillTolerance: cmp.Or(other.SkillTolerance, g.SkillTolerance),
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
	// Redefined skills are carried out differently now, though routers see no change.
	Redefined []string `json:"redefined,omitempty"`
	Untested  []string `json:"untested,omitempty"` // changed, and named by no case
	// Everything names a change that reaches every case, such as the system prompt.
	Everything string `json:"everything,omitempty"`
}

// Shard is part Index, counted from 1, of Count.
type Shard struct {
	Index int `json:"index"`
	Count int `json:"count"`
}

// Purpose says why a trial was run, when it was not for the rates.
type Purpose string

// The purposes of extra trials.
const (
	ForOwnGate      Purpose = "own_gate"
	ForConfirmation Purpose = "confirmation"
	ForBlame        Purpose = "blame"
)

// Trial is one repeat of a case on one model.
type Trial struct {
	Model   string         `json:"model"`
	Case    string         `json:"case"`
	Repeat  int            `json:"repeat"` // from 0; extra trials carry on from the run's repeats
	Purpose Purpose        `json:"purpose,omitempty"`
	Undone  string         `json:"undone,omitempty"` // the skill whose edit a blame trial undid
	Outcome golden.Outcome `json:"outcome"`
	Error   string         `json:"error,omitempty"`
	Cached  bool           `json:"cached,omitempty"`
	route.Decision
	// Arguments is set for a right choice whose arguments were judged. Outcome is about the choice alone.
	Arguments *golden.ArgumentCheck `json:"arguments,omitempty"`
	// Of a skill or workflow case: how it differed from what was expected, and what the task did.
	Mismatches []string      `json:"mismatches,omitempty"`
	Task       *engine.Trace `json:"task,omitempty"`
	Drill      *Drill        `json:"drill,omitempty"`
}

// Slot identifies a trial within a run.
type Slot struct {
	Model, Case, Undone string
	Repeat              int
}

// Slot returns the trial's identity.
func (t *Trial) Slot() Slot {
	return Slot{Model: t.Model, Case: t.Case, Undone: t.Undone, Repeat: t.Repeat}
}

// Answer returns what scoring needs. A trial that never ran (nil) is no evidence, like an error.
func (t *Trial) Answer() golden.Answer {
	if t == nil || t.Outcome == golden.Error {
		return golden.Answer{Errored: true}
	}
	return golden.Answer{Fired: t.Fired, Malformed: t.Malformed != "", Missed: len(t.Mismatches) > 0, Arguments: t.Arguments.Outcome()}
}

// End closes a record.
type End struct {
	Ended time.Time `json:"ended"`
	// Stopped says why the run ended before its last trial. It is empty for a finished run.
	Stopped string `json:"stopped,omitempty"`
	// Fired counts how often each kind of the header's ModelFaults did.
	Fired map[string]int `json:"fired,omitempty"`
	// Vectors says, for each embeddings model, where they came from.
	Vectors map[string]route.VectorUse `json:"vectors,omitempty"`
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
