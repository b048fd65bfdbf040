package reports

import (
	"encoding/xml"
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
	Suites   []junitSuite `xml:"testsuite"`
}

type junitSuite struct {
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Errors   int         `xml:"errors,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	Class   string     `xml:"classname,attr"`
	Name    string     `xml:"name,attr"`
	Failure *junitNote `xml:"failure"`
	Error   *junitNote `xml:"error"`
	Skipped *junitNote `xml:"skipped"`
}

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
	s.Cases = append(s.Cases, c)
}

// writeJUnit holds failures exactly when the verdict is a failure, because CI systems judge a build
// by them. A miss that the gates tolerate is therefore shown as skipped.
func writeJUnit(w io.Writer, result *harness.Result) error {
	gates, drills := junitSuite{Name: "gates"}, junitSuite{Name: "drills"}
	worst, tasks := map[string]gate.Status{}, map[[2]string]gate.Gate{}
	for _, g := range result.Verdict.Gates {
		if _, seen := worst[g.Model]; !seen {
			worst[g.Model] = g.Status
		}
		note := &junitNote{Message: g.Detail, Text: g.Source.String()}
		if g.Test != nil {
			note.Text = strings.Join(append(explanation(result, g.Test, roomFor(Style{Format: Markdown})), note.Text), "\n")
		}
		if g.Rule == gate.DrillRule {
			if g.Drill != nil {
				note.Text = strings.Join(remedies(g.Drill), "\n")
			}
			drills.add(junitCase{Class: "drills", Name: g.Case}, g.Status, note)
			continue
		}
		if g.OfTask() { // it is shown once, as its case
			tasks[[2]string{g.Model, g.Case}] = g
			continue
		}
		gates.add(junitCase{Class: strings.TrimSuffix("gates."+g.Model, "."), Name: g.Title()}, g.Status, note)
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
		all.Suites = append(all.Suites, junitCases(&result.Models[i], worst[result.Models[i].Name], tasks))
	}
	for _, suite := range all.Suites {
		all.Tests, all.Failures, all.Errors = all.Tests+suite.Tests, all.Failures+suite.Failures, all.Errors+suite.Errors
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

func junitCases(model *summary.Model, verdict gate.Status, tasks map[[2]string]gate.Gate) junitSuite {
	suite := junitSuite{Name: model.Name, Cases: make([]junitCase, 0, len(model.Results))}
	for i := range model.Results {
		r := &model.Results[i]
		entry := junitCase{Class: "cases." + model.Name, Name: r.ID}
		if g, gated := tasks[[2]string{model.Name, r.ID}]; gated {
			suite.add(entry, g.Status, &junitNote{Message: g.Detail, Text: g.Source.String()})
			continue
		}
		if r.Tally.Passes() {
			suite.add(entry, gate.Pass, nil)
			continue
		}
		note := &junitNote{Message: "not run", Text: strings.TrimSpace(r.Source.String() + "\n" + r.Input + "\n" + r.Detail)}
		if r.Got != "" {
			note.Message = describeMiss(r)
		}
		status := gate.Warn
		if r.Tally.Fails() && verdict == gate.Fail && !r.Weak {
			status = gate.Fail
		} else if !r.Tally.Fails() && (verdict == gate.Fail || verdict == gate.Inconclusive) {
			status = gate.Inconclusive
		}
		suite.add(entry, status, note)
	}
	return suite
}
