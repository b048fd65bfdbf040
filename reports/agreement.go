package reports

import (
	"fmt"
	"io"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteAgreement draws how a judge compares with a person's labels.
func WriteAgreement(w io.Writer, a *harness.Agreement, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, struct {
			FormatVersion int `json:"format_version"`
			*harness.Agreement
		}{jsonVersion, a})
	}
	row := func(title string, rate stats.Rate) []string {
		if rate.Total == 0 {
			return []string{title, "no answers", ""}
		}
		return []string{title, phrase.Share(rate.Hits, rate.Total), fmt.Sprintf("%.0f-%.0f%%", 100**rate.Low, 100**rate.High)}
	}
	s := section{
		header: []string{"Figure", "Share", "95% interval"},
		rows:   [][]string{row("Agreement", a.Agreement), row("False yes", a.FalseYes), row("False no", a.FalseNo)},
	}
	if a.Unfit != "" {
		s.items = append(s.items, item{text: "A run would not use this judge: " + a.Unfit})
	}
	for _, d := range a.Differences {
		s.items = append(s.items, item{text: fmt.Sprintf("%s %s, on %q: %s", d.Source, d.Said, phrase.Shorten(d.Statement, 80), d.Why)})
	}
	p := page{headline: fmt.Sprintf("The judge %s on %s, with %s", a.Judge, phrase.Plural(a.Labels, "label"), phrase.Plural(a.Errors, "error"))}
	p.add(s)
	return draw(w, p, style)
}
