package record

import (
	"context"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
)

// Purpose says why a trial was run, when it was not for the rates.
type Purpose string

// The purposes of extra trials.
const (
	ForOwnGate      Purpose = "own_gate"
	ForConfirmation Purpose = "confirmation"
	ForBase         Purpose = "base"
	ForBlame        Purpose = "blame"
	ForExperiment   Purpose = "experiment"
)

// WithoutVariant names the project without one of its skills.
func WithoutVariant(skill string) string { return "(without " + skill + ")" }

// Trial is one repeat of a case on one target.
type Trial struct {
	Model   string         `json:"model"`
	Case    string         `json:"case"`
	Repeat  int            `json:"repeat"` // from 0; extra trials carry on from the run's repeats
	Purpose Purpose        `json:"purpose,omitempty"`
	Variant string         `json:"variant,omitempty"` // empty for the project as it is
	Outcome golden.Outcome `json:"outcome"`
	Error   string         `json:"error,omitempty"`
	Scores  grade.Scores   `json:"scores,omitempty"`
	// Ungraded is set when the error is a grader's, so the transcript is whole and can be graded again.
	Ungraded bool `json:"ungraded,omitempty"`
	transcript.Transcript
	// DetailsInFile is set while the raw reply or the trace is only in the record's file; see Run.ReadDetails.
	DetailsInFile bool `json:"-"`
}

// Slot identifies a trial within a run.
type Slot struct {
	Model, Case, Variant string
	Repeat               int
}

// Slot returns the trial's identity.
func (t *Trial) Slot() Slot {
	return Slot{Model: t.Model, Case: t.Case, Variant: t.Variant, Repeat: t.Repeat}
}

// Grade scores the trial's transcript, unless there was an error in getting it.
func (t *Trial) Grade(ctx context.Context, graders []grade.Grader, c *golden.Case, err error) {
	if err == nil {
		t.Scores, err = grade.Trial(ctx, graders, c, &t.Transcript)
		t.Ungraded = err != nil
	}
	t.Outcome, t.Execution = t.Scores.Outcome(&t.Transcript), nil
	if err != nil {
		t.Outcome, t.Error = golden.Error, err.Error()
	}
}

// Answered reports whether the trial is evidence. One that never ran is nil, and is no more so than an error.
func (t *Trial) Answered() bool { return t != nil && t.Outcome != golden.Error }

// Passed reports whether it was answered, and missed no score.
func (t *Trial) Passed() bool { return t.Answered() && t.Scores.Missed() == nil }

// Answer words the trial for a reader.
func (t *Trial) Answer(c *golden.Case) string {
	if !t.Answered() {
		return "(error)"
	}
	return t.Scores.Answer(c, &t.Transcript)
}

// LoadedSkills returns the skills that an agent loaded while it ran a case to its end, on the project as it is.
func (r *Run) LoadedSkills() map[string]bool {
	loaded := map[string]bool{}
	for i := range r.Trials {
		if trial := &r.Trials[i]; trial.Work != nil && trial.Variant == "" && trial.Answered() {
			for _, name := range trial.Fired {
				loaded[name] = true
			}
		}
	}
	return loaded
}
