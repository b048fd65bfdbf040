package reports

import (
	"encoding/xml"
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/summary"
)

type junitSuites struct {
	XMLName  xml.Name     `xml:"testsuites"`
	Name     string       `xml:"name,attr"`
	Tests    int          `xml:"tests,attr"`
	Failures int          `xml:"failures,attr"`
	Errors   int          `xml:"errors,attr"`
	Time     seconds      `xml:"time,attr"`
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Time     seconds     `xml:"time,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Time    seconds    `xml:"time,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

// seconds is written on every element, even as zero, since some CI reporters show NaN for a missing time.
type seconds float64

// MarshalText keeps to the three decimals that Jenkins's schema allows.
func (s seconds) MarshalText() ([]byte, error) { return fmt.Appendf(nil, "%.3f", float64(s)), nil }

type junitNote struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

func (s *junitSuite) add(c junitCase, status gate.Status, note *junitNote) {
	switch status {
	case gate.Fail:
		c.Failure = note
		s.Failures++
	case gate.Inconclusive:
		c.Error = note
		s.Errors++
	case gate.Warn, gate.NotJudged:
		c.Skipped = note
		s.Skipped++
	case gate.Pass:
	}
	s.Tests++
	s.Time += c.Time
	s.Cases = append(s.Cases, c)
}

// writeJUnit holds failures exactly when the verdict is a failure, because CI systems judge a build
// by them. A miss that the gates tolerate is therefore shown as skipped.
func writeJUnit(w io.Writer, result *harness.Result) error {
	gates, drills := junitSuite{Name: "gates"}, junitSuite{Name: "drills"}
	worst := map[string]gate.Status{}
	for _, g := range result.Verdict.Gates {
		if _, seen := worst[g.Model]; !seen {
			worst[g.Model] = g.Status
		}
		lines := linesBelow(result, g, roomFor(Style{Format: Markdown}))
		if g.Drill == nil { // a drill's lines give their own places
			lines = append(lines, g.Source.String())
		}
		note := &junitNote{Message: g.Detail, Text: strings.Join(lines, "\n")}
		if g.Rule == gate.DrillRule {
			drills.add(junitCase{Class: "drills", Name: g.Case}, g.Status, note)
		} else if !g.OfTask() { // that is shown once, as its case
			gates.add(junitCase{Class: strings.TrimSuffix("gates."+g.Model, "."), Name: g.Title()}, g.Status, note)
		}
	}
	for i := range result.Models {
		if m := &result.Models[i]; m.Listing != nil && m.Listing.Worst.String() != "" {
			note := &junitNote{Message: m.Listing.Worst.String(), Text: strings.Join(harness.NotesOnListing(m), "\n")}
			gates.add(junitCase{Class: "gates." + m.Name, Name: "listing budget"}, gate.Warn, note)
		}
	}
	all := junitSuites{Name: "skilldrill", Suites: []junitSuite{gates}}
	if result.Run.Drills != nil {
		for _, step := range result.Run.Drills.Undrilled {
			drills.add(junitCase{Class: "drills", Name: step.Workflow + ":" + step.Step}, gate.NotJudged, &junitNote{Message: step.Why, Text: step.Source.String()})
		}
		all.Suites = append(all.Suites, drills)
	}
	for i := range modelsOf(result) {
		all.Suites = append(all.Suites, junitCases(result, &result.Models[i], worst[result.Models[i].Name]))
	}
	for _, suite := range all.Suites {
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
		all.Time += suite.Time
	}
	out := &inertXMLLines{to: w, held: []byte(xml.Header)}
	encoder := xml.NewEncoder(out)
	encoder.Indent("", "  ")
	if err := encoder.Encode(all); err != nil {
		return err
	}
	_, err := io.WriteString(out, "\n")
	return err
}

// junitCases takes the worst status among the model's gates, to tell which misses were tolerated.
func junitCases(result *harness.Result, model *summary.Model, worst gate.Status) junitSuite {
	suite := junitSuite{Name: model.Name, Cases: make([]junitCase, 0, len(model.Results))}
	took := map[string]seconds{}
	for i := range result.Run.Trials {
		if trial := &result.Run.Trials[i]; trial.Model == model.Name {
			took[trial.Case] += seconds(trial.LatencyMS / 1000)
		}
	}
	for i := range model.Results {
		r := &model.Results[i]
		own := result.Verdict.Case(model.Name, r)
		toleratedMiss := own.Status == gate.Fail && (worst != gate.Fail || r.Weak)
		toleratedError := own.Status == gate.Inconclusive && worst != gate.Fail && worst != gate.Inconclusive
		if own.Gate == nil && (toleratedMiss || toleratedError) {
			own.Status = gate.Warn
		}
		suite.add(junitCase{Class: "cases." + model.Name, Name: r.ID, Time: took[r.ID]}, own.Status, junitNoteOf(r, own))
	}
	return suite
}

func junitNoteOf(r *summary.Result, own gate.CaseStatus) *junitNote {
	if own.Status == gate.Pass {
		return nil
	} else if own.Gate != nil && (!r.Routes() || r.Tally.Passes()) {
		return &junitNote{Message: own.Gate.Detail, Text: own.Gate.Source.String()}
	}
	note := &junitNote{Message: "not run", Text: strings.TrimSpace(r.Source.String() + "\n" + r.Input + "\n" + r.Detail)}
	if r.Miss != nil {
		note.Message = describeMiss(r)
	}
	return note
}
