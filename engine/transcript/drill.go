package transcript

import (
	"github.com/skilldrill/skilldrill/engine/ledger"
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
	Ledger   ledger.Ledger `json:"ledger"` // its latest entries, with no bodies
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
	At       problem.Position `json:"source,omitzero"` // the line to change
}
