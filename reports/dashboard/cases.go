package dashboard

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/overview"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills"
)

// CaseData is the case list as two gzipped JSON arrays in base64. The page unpacks the rows at once
// and draws a few, and unpacks the details when a case is first opened.
type CaseData struct {
	Rows, Details template.HTML
	Cut           bool // some details were left out to keep the file small
}

// caseRow is what the list shows and searches.
type caseRow struct {
	ID        string        `json:"id"`
	Input     string        `json:"input"`
	Source    string        `json:"source,omitempty"`
	Status    gate.Status   `json:"status"`
	Wants     string        `json:"wants,omitempty"`
	Expected  string        `json:"expected,omitempty"` // as a confusion spells it
	Named     []string      `json:"named,omitempty"`
	Tags      []string      `json:"tags,omitempty"`
	Standings []standingRow `json:"on"`
}

type standingRow struct {
	Model   string      `json:"model,omitempty"`
	Status  gate.Status `json:"status"`
	Got     string      `json:"got,omitempty"`
	Why     string      `json:"why,omitempty"`
	Fired   []string    `json:"fired,omitempty"` // in any trial that counts
	Correct int         `json:"correct"`
	Trials  int         `json:"trials"`
	Flip    string      `json:"flip,omitempty"`
	Was     string      `json:"was,omitempty"`
}

// CaseData packs the cases. If they would make the file too large, it tries again with less of each.
func (r Run) CaseData() (data CaseData, err error) {
	const mostBytes = 3_500_000
	for i, space := range []allowance{
		{text: 16 << 10, timelines: 2000, trials: 100, passing: true},
		{text: 2 << 10, timelines: 500, trials: 10},
		{text: 256, timelines: 100, trials: 3},
		{text: 64, timelines: 20, trials: 1},
	} {
		rows, details := make([]caseRow, len(r.Cases)), make([][]trialDetail, len(r.Cases))
		for i, c := range r.Cases {
			rows[i], details[i] = rowOf(c, r.Run.Neutral, max(space.text, 160)), space.detailsOf(c)
		}
		var packing [2]error
		data.Rows, packing[0] = pack(rows)
		data.Details, packing[1] = pack(details)
		data.Cut = i > 0 || space.spent
		if err = errors.Join(space.err, packing[0], packing[1]); err != nil || len(data.Rows)+len(data.Details) <= mostBytes {
			break
		}
	}
	return data, err
}

func rowOf(c overview.Case, neutral []string, most int) caseRow {
	row := caseRow{
		ID: c.ID, Input: clip(most, c.Input), Source: c.Source.String(), Status: c.Status,
		Wants: Expectation(c.Case), Expected: c.Expected(), Named: c.Named(), Tags: c.Tags,
	}
	for _, s := range c.Standings {
		standing := standingRow{Model: s.Model, Status: s.Status, Why: clip(min(most, 300), s.Why()), Correct: s.Result.Correct, Trials: s.Result.Trials}
		if c.Task == nil {
			standing.Got = s.Result.Got
		}
		for _, trial := range s.Trials[:min(len(s.Trials), s.Result.Trials)] {
			answer := trial.Answer()
			if standing.Fired = append(standing.Fired, answer.Fired...); c.Task != nil || answer.Errored {
				continue
			}
			if standing.Got == "" {
				standing.Got = record.AnswerName(answer)
			}
			if score := c.Score(answer, neutral); score.Outcome == golden.Wrong && len(score.Unwanted) == 0 {
				standing.Fired = append(standing.Fired, skills.NoSkill)
			}
		}
		if s.Flip != nil {
			if standing.Flip, standing.Was = "won", s.Flip.Was; s.Flip.Worse {
				standing.Flip = "lost"
			}
		}
		row.Standings = append(row.Standings, standing)
	}
	return row
}

// pack gives only base64, which is safe in HTML as it is.
func pack(value any) (template.HTML, error) {
	var packed bytes.Buffer
	zip := gzip.NewWriter(&packed)
	err := errors.Join(json.NewEncoder(zip).Encode(value), zip.Close())
	return template.HTML(base64.StdEncoding.EncodeToString(packed.Bytes())), err
}
