package dashboard

import (
	"errors"
	"html/template"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// CaseData is the case list as two gzipped JSON arrays in base64. The page unpacks the rows at once
// and draws a few, and unpacks the details when a case is first opened.
type CaseData struct {
	Rows, Details []template.HTML
	Cut           bool // some details were left out to keep the file small
}

// caseRow is what the list shows and searches.
type caseRow struct {
	ID        string        `json:"id"`
	Input     string        `json:"input"`
	Rest      string        `json:"rest,omitempty"` // the words of a long request that Input leaves out
	Weak      bool          `json:"weak,omitempty"`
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
	Errors  int         `json:"errors,omitempty"`
	Worse   []int       `json:"worse,omitempty"`
	Better  []int       `json:"better,omitempty"`
	Flaky   bool        `json:"flaky,omitempty"`
	Flip    string      `json:"flip,omitempty"`
	Was     string      `json:"was,omitempty"`
}

// CaseData packs the cases. If they would make the file too large, it tries again with less of each.
func (r Run) CaseData() (data CaseData, err error) {
	const mostBytes = 3_500_000
	spaces := []allowance{
		{text: 16 << 10, timelines: 2000, trials: 100, passing: true},
		{text: 2 << 10, timelines: 500, trials: 10},
		{text: 256, timelines: 100, trials: 3, shortlist: 10},
		{text: 64, timelines: 20, trials: 1, shortlist: 3},
	}
	for i, space := range spaces {
		rows, details := newPacker(), newPacker()
		tooLarge := func() bool { return i < len(spaces)-1 && rows.size+details.size > mostBytes }
		for _, c := range r.Cases {
			rows.add(rowOf(c, r.Run.Neutral, max(space.text, 160)))
			if details.add(space.detailsOf(c)); tooLarge() {
				break
			}
		}
		data = CaseData{Rows: rows.finish(), Details: details.finish(), Cut: i > 0 || space.spent}
		if err = errors.Join(space.err, rows.err, details.err); err != nil || !tooLarge() {
			break
		}
	}
	return data, err
}

func rowOf(c overview.Case, neutral []string, most int) caseRow {
	row := caseRow{
		ID: c.ID, Input: clip(most, c.Input), Source: c.Source.String(), Status: c.Status,
		Wants: overview.Expectation(c.Case), Expected: c.Expected(), Named: c.Named(), Tags: c.Tags, Weak: c.Weak,
	}
	if len(c.Input) > most {
		rest := c.Input[max(strings.LastIndexByte(c.Input[:most], ' '), 0):]
		row.Rest = strings.Join(slices.Compact(slices.Sorted(strings.FieldsSeq(rest))), " ")
	}
	for _, s := range c.Standings {
		standing := standingRow{Model: s.Model, Status: s.Status, Why: clip(min(most, 300), s.Why()), Correct: s.Result.Correct, Trials: s.Result.Trials}
		standing.Flaky = s.Result.Tally.Good > 0 && s.Result.Tally.Bad > 0
		if c.Routes() {
			standing.Got = s.Got()
		}
		standing.Errors, standing.Worse, standing.Better = s.Result.Errors, s.Worse, s.Better
		for _, trial := range s.Rated() {
			if !trial.Answered() || !c.Routes() {
				continue
			}
			standing.Fired = append(standing.Fired, trial.Fired...)
			if got := summary.Shortfall(c.Case, grade.Choice(c.Case, &trial.Transcript, neutral)); got != "" {
				standing.Fired = append(standing.Fired, got)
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
