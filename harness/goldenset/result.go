package goldenset

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// Status is the answer of a run, a gate or a case.
type Status = gate.Status

// The statuses. A gate may also be "warn" or "not_judged".
const (
	Pass         = gate.Pass
	Fail         = gate.Fail
	Inconclusive = gate.Inconclusive // errors left it open
)

// mostListed bounds each list in a result's text.
const mostListed = 15

// Result is a judged run.
type Result struct {
	Verdict  Status
	Reason   string // why, and what the run did not cover
	Gates    []Gate // failed first
	Cases    []Case // of each model in turn
	Warnings []string
	// Record is the stored run, which `skilldrill report` takes.
	Record string
	// Details has every figure, and is what package reports draws.
	Details *harness.Result
}

// Gate is one rule with its answer.
type Gate struct {
	Name               string // as in the JSON report: accuracy, false_triggers, critical_case and so on
	Model, Skill, Case string // empty where it is not about one
	Status             Status
	Detail             string
}

func (g Gate) String() string {
	title := gate.Gate{Rule: g.Name, Skill: g.Skill, Case: g.Case}.Title()
	return fmt.Sprintf("%s: %s: %s", g.Status, strings.TrimSpace(g.Model+" "+title), g.Detail)
}

// Case is one case on one model.
type Case struct {
	ID, Model string
	Source    string // path:line
	// Status is that of the case's own gates. With none, it passes on a majority of its trials.
	Status Status
	// Gated is set when the case decides the verdict by itself. Other cases only count in the rates.
	Gated  bool
	Detail string
}

func (c Case) String() string {
	return fmt.Sprintf("%s: %s case %s (%s): %s", c.Status, c.Model, c.ID, c.Source, c.Detail)
}

// SaveBaseline makes the run the baseline in a file, unless it is partial, unfinished or has many errors.
// It also refuses a run that regressed or newly fails a threshold; AcceptBaseline saves those.
func (r *Result) SaveBaseline(path string) error { return r.save(path, false) }

// AcceptBaseline is SaveBaseline with --accept: the run's shortfalls become known ones.
func (r *Result) AcceptBaseline(path string) error { return r.save(path, true) }

func (r *Result) save(path string, accept bool) error {
	if err := harness.CheckBaselineTarget(path); err != nil {
		return err
	}
	details, run := *r.Details, *r.Details.Run
	details.Run, run.Accepted = &run, accept
	_, err := harness.SaveBaseline(context.Background(), &details, path)
	return err
}

// String gives the verdict, and the first gates and cases that did not pass.
func (r *Result) String() string {
	var gates, cases []string
	for _, g := range r.Gates {
		if g.Status != Pass && g.Status != gate.NotJudged {
			gates = append(gates, g.String())
		}
	}
	for _, c := range r.Cases {
		if c.Status != Pass && !c.Gated {
			cases = append(cases, c.String())
		}
	}
	lines := []string{string(r.Verdict) + ": " + r.Reason}
	for _, list := range [][]string{gates, cases} {
		if lines = append(lines, list[:min(len(list), mostListed)]...); len(list) > mostListed {
			lines = append(lines, fmt.Sprintf("and %d more", len(list)-mostListed))
		}
	}
	return strings.Join(lines, "\n  ")
}

// GomegaString keeps Gomega from printing the whole record.
func (r *Result) GomegaString() string { return r.String() }

func resultOf(details *harness.Result) *Result {
	result := &Result{Verdict: details.Verdict.Status, Reason: details.Verdict.Reason(), Record: details.Record, Details: details}
	for _, g := range details.Verdict.Gates {
		result.Gates = append(result.Gates, Gate{Name: g.Rule, Model: g.Model, Skill: g.Skill, Case: g.Case, Status: g.Status, Detail: g.Detail})
	}
	for _, model := range details.Models {
		for _, tried := range model.Results {
			status := details.Verdict.Case(model.Name, &tried)
			c := Case{ID: tried.ID, Model: model.Name, Source: tried.Source.String(), Status: status.Status, Detail: describe(tried)}
			if status.Gate != nil {
				c.Gated, c.Detail = true, status.Gate.Detail
			}
			result.Cases = append(result.Cases, c)
		}
	}
	return result
}

func describe(tried summary.Result) string {
	text := fmt.Sprintf("%d of %d trials correct", tried.Correct, tried.Trials)
	if tried.Kind == "" {
		return text
	}
	text += fmt.Sprintf("; %q got %s", tried.Input, cmp.Or(tried.Got, "no answer"))
	if len(tried.Expect) > 0 {
		text += ", expected " + tried.Expected()
	}
	if len(tried.Not) > 0 {
		text += ", forbidden " + strings.Join(tried.Not, " and ")
	}
	if tried.Detail != "" {
		text += fmt.Sprintf(": %q", tried.Detail)
	}
	return text
}
