// Package advice finds what a skill's failures have in common, and words it as a request to the
// skill's owner. It reads a record alone and edits nothing. Its evidence is cases that failed on most
// of their trials, so an error or a stray miss never asks for a change.
package advice

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Pattern is what some failures share.
type Pattern string

// The patterns.
const (
	LookAlike       Pattern = "look_alike"
	MissingWords    Pattern = "missing_words"
	MissingLanguage Pattern = "missing_language"
	FalseTriggers   Pattern = "false_triggers"
	MalformedCalls  Pattern = "malformed_calls"
	FailureKind     Pattern = "failure_kind"
	SchemaField     Pattern = "schema_field"
	BusinessRule    Pattern = "business_rule"
	FrequentMisses  Pattern = "frequent_misses"
	DrillFinding    Pattern = "drill_finding"
)

// Request is a note for a skill's owner.
type Request struct {
	Skill   string           `json:"skill"`
	Owner   string           `json:"owner,omitempty"`
	Source  problem.Position `json:"source"`          // where to make the change
	Model   string           `json:"model,omitempty"` // empty for drills
	Pattern Pattern          `json:"pattern"`
	Summary string           `json:"summary"` // the pattern in words, with its counts
	// Cases show the pattern, out of Of that could have.
	Cases    int     `json:"cases"`
	Of       int     `json:"of"`
	Evidence []Quote `json:"evidence"` // the first few of Cases
	Try      string  `json:"try"`
}

// Quote is one case that shows a pattern.
type Quote struct {
	Case   string           `json:"case"`
	Source problem.Position `json:"source"`
	Input  string           `json:"input,omitempty"`
	Detail string           `json:"detail,omitempty"` // what came back
}

const mostQuotes = 3

// Of lists the requests that a run supports, those with the most cases first. It is never nil.
func Of(run *record.Run, models []summary.Model) []Request {
	requests := []Request{}
	if len(run.ModelFaults) > 0 { // those failures were injected
		return requests
	}
	catalogue := make(catalogue, len(run.Skills))
	for i := range run.Skills {
		catalogue[run.Skills[i].Name] = &run.Skills[i]
	}
	if run.Drills != nil {
		requests = append(requests, ofDrills(run, catalogue)...)
	}
	for i := range models {
		for _, request := range slices.Concat(ofRouting(run, &models[i], catalogue), ofTasks(&models[i])) {
			request.Model = models[i].Name
			requests = append(requests, request)
		}
	}
	requests = slices.DeleteFunc(requests, func(r Request) bool { return catalogue[r.Skill] == nil })
	for i := range requests {
		skill := catalogue[requests[i].Skill]
		requests[i].Owner, requests[i].Source = skill.Owner, cmp.Or(requests[i].Source, skill.Source)
	}
	slices.SortFunc(requests, func(a, b Request) int {
		return cmp.Or(cmp.Compare(b.Cases, a.Cases), cmp.Compare(a.Skill, b.Skill), cmp.Compare(a.Model, b.Model),
			cmp.Compare(a.Summary, b.Summary), cmp.Compare(a.Try, b.Try))
	})
	return requests
}

type catalogue map[string]*record.Skill

// add counts a case, and quotes it if there is room.
func (r *Request) add(quote Quote) {
	if r.Cases++; len(r.Evidence) < mostQuotes {
		r.Evidence = append(r.Evidence, quote)
	}
}

// fewestTasks is lower than fewestCases: a task names its cause, where a routing miss only hints at one.
const fewestTasks = 2

// cause is what failed tasks or drills must share to make a request.
type cause struct {
	skill   string
	pattern Pattern
	what    string
	try     string
	at      problem.Position
}

// tally counts the cases that use each skill, and those that failed for each cause.
type tally struct {
	used  map[string]int
	found map[cause]*Request
}

func newTally() tally { return tally{used: map[string]int{}, found: map[cause]*Request{}} }

// add counts a case that uses some skills. why is the zero cause unless it failed.
func (t tally) add(uses []string, why cause, quote Quote) {
	for _, name := range uses {
		t.used[name]++
	}
	if why == (cause{}) {
		return
	}
	if t.found[why] == nil {
		t.found[why] = &Request{Skill: why.skill, Source: why.at, Pattern: why.pattern, Try: why.try}
	}
	t.found[why].add(quote)
	if !slices.Contains(uses, why.skill) { // a planner chose it, or the change is in its file
		t.used[why.skill]++
	}
}

// requests lists the causes that enough cases share. The format takes both counts, and then the cause.
func (t tally) requests(format string) (requests []Request) {
	for why, request := range t.found {
		if request.Cases >= fewestTasks {
			request.Of = t.used[why.skill]
			request.Summary = fmt.Sprintf(format, request.Cases, request.Of, why.what)
			requests = append(requests, *request)
		}
	}
	return requests
}
