package reports

import (
	"fmt"
	"io"
	"strconv"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteEstimates draws what a run would take.
func WriteEstimates(w io.Writer, run *record.Run, estimates []target.Estimate, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "dry_run": true, "skills": len(run.Skills), "cases": len(run.Cases), "selection": run.Selection, "models": estimates})
	}
	s := section{header: []string{"Model", "Trials", "Reused", "Calls", "Tokens in", "Tokens out", "Cost"}}
	for _, e := range estimates {
		cost := "no prices"
		if e.Cost != nil {
			cost = fmt.Sprintf("%.4f", *e.Cost)
		}
		s.rows = append(s.rows, []string{e.Model, strconv.Itoa(e.Trials), strconv.Itoa(e.Reused), strconv.Itoa(e.Calls), strconv.Itoa(e.Tokens.Input), strconv.Itoa(e.Tokens.Output), cost})
	}
	s.items = []item{{text: "Tokens are guessed from sizes. Retries, confirmation trials and blame come on top; --max-calls bounds them all."}}
	p := page{headline: fmt.Sprintf("Dry run of %s over %s: no model was asked", phrase.Plural(len(run.Cases), "case"), phrase.Plural(len(run.Skills), "skill"))}
	p.add(s)
	return draw(w, p, style)
}
