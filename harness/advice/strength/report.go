// Package strength breaks each skill on purpose, and reports which breakages the project's own gate would miss.
// No file of the project is touched: each breakage is a variant, and the gate is the one that judges every run.
package strength

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// FormatVersion is that of a Report.
const FormatVersion = 1

// Kind is a way to break a skill.
type Kind string

// The kinds of breakage.
const (
	EmptyDescription Kind = "empty_description"
	LookAlike        Kind = "look_alike"       // it has its look-alike's description
	GreedyNeighbour  Kind = "greedy_neighbour" // its look-alike claims its requests too
	Removed          Kind = "removed"
	GuttedBody       Kind = "gutted_body"
)

// Kinds lists them in the order of a report.
func Kinds() []Kind { return []Kind{EmptyDescription, LookAlike, GreedyNeighbour, Removed, GuttedBody} }

// Need is a sort of case that a skill lacks.
type Need string

// The needs.
const (
	Requests   Need = "requests"    // requests for the skill that do not use the words of its name
	NearMisses Need = "near_misses" // requests on each side of the line between it and its look-alike
	BodyCases  Need = "body_cases"  // agent cases that only its instructions can pass
	// Description is needed where most cases miss already. More cases would not help, since there is little to lose.
	Description Need = "description"
)

// Reference is what the gate held each broken project against.
type Reference string

// The references.
const (
	Thresholds Reference = "thresholds" // the project has no baseline
	Baseline   Reference = "baseline"
	// CleanRun stands in when the unbroken project does not pass: it is the baseline that the user would save.
	CleanRun Reference = "clean_run"
)

// Report is the strength of a project's gate.
type Report struct {
	FormatVersion int       `json:"format_version"`
	Models        []string  `json:"models"`
	Against       Reference `json:"against"`
	Caught        int       `json:"caught"`
	Missed        int       `json:"missed"`
	NotMeasured   int       `json:"not_measured"`
	Notes         []string  `json:"notes"`
	Skills        []Skill   `json:"skills"`
}

// Skill is what became of each way to break one skill.
type Skill struct {
	Name      string     `json:"name"`
	LookAlike string     `json:"look_alike,omitempty"`
	Cases     int        `json:"cases"` // that expect it or run it
	Right     int        `json:"right"` // of Trials, on the unbroken project
	Trials    int        `json:"trials"`
	Breakages []Breakage `json:"breakages"`
	Add       []Advice   `json:"add"`
}

// Breakage is one edit, with the gate's answer.
type Breakage struct {
	Kind   Kind   `json:"kind"`
	Caught *bool  `json:"caught"` // nil if it was not measured
	Why    string `json:"why"`
	// Edited is the skill that the edit is made to, and Description the one that it gets, if that changes.
	Edited      string  `json:"edited"`
	Description *string `json:"description,omitempty"`
	// BaselineWouldCatch is set on a miss of the thresholds that a saved baseline would turn into a failure.
	BaselineWouldCatch bool `json:"baseline_would_catch,omitempty"`
}

// Advice is a sort of case to add, and the same in words.
type Advice struct {
	Need Need   `json:"need"`
	Text string `json:"text"`
}

// Missed lists the kinds of breakage that the gate let through.
func (s Skill) Missed() (kinds []Kind) {
	for _, b := range s.Breakages {
		if b.Caught != nil && !*b.Caught {
			kinds = append(kinds, b.Kind)
		}
	}
	return kinds
}

// Gap is where one skill's cases fall short.
type Gap struct {
	Cases     int // that the skill had
	Missed    []Kind
	LookAlike string // "" if it has none
	Add       []Advice
}

// storeIn keeps strength's records apart, so that none is taken for the latest run.
func storeIn(project record.Store) record.Store {
	return record.Store{Dir: filepath.Join(project.Dir, "strength")}
}

func reportPath(project record.Store) string { return filepath.Join(storeIn(project).Dir, "last.json") }

// lastSkills returns the latest findings for each skill. There are none before the first report.
func lastSkills(project record.Store) ([]Skill, error) {
	path := reportPath(project)
	text, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	var last findings
	if json.Unmarshal(text, &last) != nil || last.FormatVersion != FormatVersion {
		return nil, fmt.Errorf("%s is damaged, or from another version; `skilldrill strength` writes it again", path)
	}
	return last.Skills, nil
}

// findings is what is stored. It has no totals, since its skills may come from several runs.
type findings struct {
	FormatVersion int     `json:"format_version"`
	Skills        []Skill `json:"skills"`
}

// Gaps returns, by skill, what the last report on it found missing. It is empty if there is no report.
func Gaps(project record.Store) (map[string]Gap, error) {
	last, err := lastSkills(project)
	if err != nil {
		return nil, err
	}
	gaps := map[string]Gap{}
	for _, s := range last {
		if missed := s.Missed(); len(missed) > 0 {
			gaps[s.Name] = Gap{Cases: s.Cases, Missed: missed, LookAlike: s.LookAlike, Add: s.Add}
		}
	}
	return gaps, nil
}

// Save keeps the report in a project's store, for Gaps. A skill that it did not measure keeps its last findings.
func (r *Report) Save(project record.Store) error {
	if r.Caught+r.Missed == 0 {
		return nil
	}
	kept, _ := lastSkills(project) // a damaged file is written afresh
	for _, s := range r.Skills {
		if slices.ContainsFunc(s.Breakages, func(b Breakage) bool { return b.Caught != nil }) {
			kept = append(slices.DeleteFunc(kept, func(old Skill) bool { return old.Name == s.Name }), s)
		}
	}
	text, err := json.Marshal(findings{FormatVersion, kept})
	if err = errors.Join(err, storeIn(project).Prepare()); err != nil {
		return err
	}
	return textfile.Replace(reportPath(project), text)
}
