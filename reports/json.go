package reports

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/advice"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// jsonVersion is raised only when a field of a JSON report changes its meaning or goes.
const jsonVersion = 1

type jsonReport struct {
	FormatVersion int                 `json:"format_version"`
	Verdict       gate.Status         `json:"verdict"`
	Reason        string              `json:"reason"`
	Run           string              `json:"run"`
	Started       time.Time           `json:"started"`
	Finished      bool                `json:"finished"`
	Partial       bool                `json:"partial"`
	Selection     record.Selection    `json:"selection,omitzero"`
	Skills        int                 `json:"skills"`
	Repeat        int                 `json:"repeat"`
	Notes         []string            `json:"notes"`
	Models        []jsonModel         `json:"models"`
	Comparison    *compare.Comparison `json:"comparison,omitempty"`
	Gates         []gate.Gate         `json:"gates"`
	Upgrades      []advice.Request    `json:"upgrades"`
	Drills        *jsonDrills         `json:"drills,omitempty"`
	ModelFaults   []string            `json:"model_faults,omitempty"`
}

type jsonDrills struct {
	*record.Drills
	Results []jsonDrill `json:"results"` // worst first
}

type jsonDrill struct {
	ID     string      `json:"id"`
	Status gate.Status `json:"status"`
	*transcript.Drill
}

// drillsOf gives the ledger's entries only where there is something to look into. The record has them all.
func drillsOf(result *harness.Result) *jsonDrills {
	if result.Run.Drills == nil {
		return nil
	}
	drills := &jsonDrills{Drills: result.Run.Drills, Results: []jsonDrill{}}
	for _, g := range result.Verdict.Gates {
		if g.Drill == nil {
			continue
		}
		shown := *g.Drill
		if g.Status == gate.Pass && shown.Step != "" {
			shown.Ledger.Entries, shown.Ledger.Dropped = shown.Ledger.Entries[:0], shown.Ledger.Requests
		}
		drills.Results = append(drills.Results, jsonDrill{ID: g.Case, Status: g.Status, Drill: &shown})
	}
	return drills
}

type jsonModel struct {
	summary.Model
	Endpoint *model.Config  `json:"endpoint,omitempty"`
	Router   *target.Router `json:"router,omitempty"`
}

func jsonOf(result *harness.Result) jsonReport {
	run := result.Run
	report := jsonReport{
		FormatVersion: jsonVersion, Verdict: result.Verdict.Status, Reason: result.Verdict.Reason(), Run: run.ID, Started: run.Started,
		Finished: run.Unfinished() == "", Partial: run.Selection.Partial(), Selection: run.Selection, Skills: len(run.Skills), Repeat: run.Repeat,
		Notes: result.Notes, Comparison: result.Comparison, Gates: result.Verdict.Gates, Upgrades: result.Upgrades,
		Models: []jsonModel{}, Drills: drillsOf(result), ModelFaults: run.ModelFaults,
	}
	for _, model := range modelsOf(result) {
		report.Models = append(report.Models, jsonModel{model, model.Definition.Endpoint, model.Definition.Router})
	}
	return report
}

// modelsOf is empty for drills, whose figures have a part of their own in each report.
func modelsOf(result *harness.Result) []summary.Model {
	if result.Run.Drills != nil {
		return nil
	}
	return result.Models
}

// writeVersioned writes a struct that always has some field, with format_version in front.
func writeVersioned(w io.Writer, value any) error {
	var fields bytes.Buffer
	if err := writeJSON(&fields, value); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "{\n  \"format_version\": %d,%s", jsonVersion, fields.Bytes()[1:])
	return err
}

func writeJSON(w io.Writer, value any) error {
	encoder := json.NewEncoder(jsonFinisher{w})
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// jsonFinisher indents whole values, as an encoder writes them, and makes them inert. The encoder's own
// indenting grows its buffer step by step, which takes several times a large report's size.
type jsonFinisher struct{ to io.Writer }

func (w jsonFinisher) Write(encoded []byte) (int, error) {
	var indented bytes.Buffer
	if err := json.Indent(&indented, encoded, "", "  "); err != nil {
		return 0, err
	}
	if _, err := w.to.Write(inertJSON(indented.Bytes())); err != nil {
		return 0, err
	}
	return len(encoded), nil
}
