package record

import (
	"path/filepath"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Drills is what was decided before the first drill of a run.
type Drills struct {
	Seed uint64 `json:"seed"`
	// Factor is the share of each timeout and backoff that was really waited.
	Factor     float64 `json:"factor"`
	Containers bool    `json:"containers,omitempty"`
	Exec       string  `json:"exec,omitempty"` // the user's own program, if that was drilled
	// Basis is a hash of the skills, stubs, cases and settings that the drills were made from.
	Basis string `json:"basis,omitempty"`
	// Skills is set when --skill was the only filter.
	Skills    []string    `json:"skills,omitempty"`
	Undrilled []Undrilled `json:"not_drilled,omitempty"`
	Notes     []string    `json:"notes,omitempty"`
}

// CleanRun stands in the place of a fault for the drill which says that a step was not exercised.
const CleanRun = "clean_run"

// Undrilled is a step that no drill could break.
type Undrilled struct {
	Workflow string           `json:"workflow"`
	Step     string           `json:"step"`
	Skill    string           `json:"skill,omitempty"`
	Why      string           `json:"why"` // and what to add
	Source   problem.Position `json:"source"`
}

// DrillTarget is the one target of a run of drills. It has no name, since no model takes part.
func DrillTarget() target.Definition {
	return target.Definition{Kind: "drill", Traits: target.Traits{Free: true}}
}

// Faulted reports whether faults were injected, so that the run says nothing about a model or a change.
func (h *Header) Faulted() bool { return h.Drills != nil || len(h.ModelFaults) > 0 }

// Faulted is where such runs are kept, out of the way of --resume, history and comparisons.
func (s Store) Faulted() Store { return Store{Dir: filepath.Join(s.Dir, "drills")} }

// OrFaulted returns Faulted if that holds the run which a name means: a later "latest", or an id.
func (s Store) OrFaulted(name string) Store {
	own, missing := s.Locate(name)
	faulted, err := s.Faulted().Locate(name)
	if err == nil && name != "previous" && (missing != nil || filepath.Base(faulted) > filepath.Base(own)) {
		return s.Faulted()
	}
	return s
}
