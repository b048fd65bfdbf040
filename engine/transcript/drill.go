package transcript

import (
	"cmp"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Drill is what a trial under a fault showed.
type Drill struct {
	// These place a generated drill in the matrix. Workflow may be a skill that was drilled alone.
	Workflow string `json:"workflow,omitempty"`
	Step     string `json:"step,omitempty"`
	Kind     string `json:"kind,omitempty"`

	Faults   []string      `json:"faults"`
	Scenario string        `json:"scenario,omitempty"` // where its input came from
	Ending   string        `json:"ending"`             // of the task or program
	Findings []Finding     `json:"findings,omitempty"` // worst first
	Waived   string        `json:"waived,omitempty"`   // why its failures do not count
	Replay   string        `json:"replay"`
	Ledger   ledger.Ledger `json:"ledger"` // its doubles and its latest entries, with no bodies
}

// Severity is what a finding does to its drill.
type Severity string

// The severities.
const (
	Fails        Severity = "fail"
	Inconclusive Severity = "inconclusive"
	Warns        Severity = "warn"
)

// Finding is something that went wrong under a fault.
type Finding struct {
	Verdict  string           `json:"verdict"`
	Severity Severity         `json:"severity"`
	Detail   string           `json:"detail"`
	Fix      string           `json:"fix,omitempty"`
	At       problem.Position `json:"source,omitzero"`  // the line to change
	Repeat   *Repeat          `json:"repeat,omitempty"` // for a doubled effect
}

// Repeat compares a doubled write with the one that it repeats. Its values are masked.
type Repeat struct {
	FirstKey    string              `json:"first_key"` // the idempotency key; empty if there was none
	SecondKey   string              `json:"second_key"`
	Differences []ledger.Difference `json:"differences,omitempty"`
	More        int                 `json:"more,omitempty"` // differences that are left out
}

// Lines says the same in words. It is safe on a nil Repeat.
func (r *Repeat) Lines() []string {
	if r == nil {
		return nil
	}
	pair := func(first, second string) string { return cmp.Or(first, "none") + ", then " + cmp.Or(second, "none") }
	lines := []string{"idempotency key: " + pair(r.FirstKey, r.SecondKey)}
	if r.FirstKey == r.SecondKey {
		lines[0] = "idempotency key: " + cmp.Or(r.FirstKey, "none") + ", both times"
	}
	for _, d := range r.Differences {
		lines = append(lines, "differs in "+d.Field+": "+pair(d.First, d.Second))
	}
	if len(r.Differences) == 0 {
		lines = append(lines, "differs in no field")
	} else if r.More > 0 {
		lines = append(lines, "differs in "+phrase.Plural(r.More, "more field"))
	}
	return lines
}
