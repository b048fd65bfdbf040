package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/strength"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteStrength draws which breakages the gate would miss, and the cases to add. least may be nil.
func WriteStrength(w io.Writer, report *strength.Report, least *golden.Threshold, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, report)
	}
	all := report.Caught + report.Missed + report.NotMeasured
	p := page{
		headline: fmt.Sprintf("The gate catches %d of %s", report.Caught, phrase.Plural(all, "breakage")),
		subtitle: fmt.Sprintf("on %s, against the %s", strings.Join(report.Models, ", "), spaced(report.Against)),
	}
	if report.NotMeasured > 0 {
		p.status, p.headline = gate.Inconclusive, fmt.Sprintf("%s; %d not measured", p.headline, report.NotMeasured)
	} else if least != nil {
		p.status = gate.Pass
	}
	if least != nil && report.FallsShort(*least) {
		p.status, p.headline = gate.Fail, fmt.Sprintf("%s, and needs at least %s", p.headline, least)
	}
	table := section{header: []string{"Skill", "Cases", "Empty", "Look-alike", "Greedy", "Removed", "Gutted"}}
	details, notes := section{title: "Cases to add", uncut: true}, section{uncut: true}
	// The skills that have cases come first, since their gaps are the ones that nobody expects.
	skills := slices.Clone(report.Skills)
	slices.SortStableFunc(skills, func(a, b strength.Skill) int { return min(b.Cases, 1) - min(a.Cases, 1) })
	for _, s := range skills {
		row, detail := strengthOf(s, style.Verbose)
		if len(detail.below) > 0 {
			table.rows, details.items = append(table.rows, row), append(details.items, detail)
		}
	}
	if !style.Verbose {
		const mostRows, mostDetails = 30, 8
		table.rows, table.more = overview.First(table.rows, mostRows)
		details.items, details.more = overview.First(details.items, mostDetails)
	}
	notes.say(report.Notes...)
	p.add(table)
	p.add(details)
	p.add(notes)
	return draw(w, p, style)
}

// strengthOf gives a skill's row, and what there is to say of it, which is nothing if all was caught.
func strengthOf(s strength.Skill, verbose bool) (row []string, detail item) {
	row, detail = []string{s.Name, fmt.Sprint(s.Cases), "-", "-", "-", "-", "-"}, item{text: s.Name}
	for _, b := range s.Breakages {
		answer := "not measured"
		if b.Caught != nil {
			answer = map[bool]string{true: "caught", false: "MISSED"}[*b.Caught]
		}
		row[2+slices.Index(strength.Kinds(), b.Kind)] = answer
		if verbose || b.Caught == nil || !*b.Caught && s.Cases > 0 {
			line := fmt.Sprintf("%s %s: %s", spaced(b.Kind), strings.ToLower(answer), b.Why)
			detail.below = append(detail.below, line)
		}
	}
	for _, advice := range s.Add {
		detail.below = append(detail.below, "add "+advice.Text)
	}
	return row, detail
}

func spaced[T ~string](name T) string { return strings.ReplaceAll(string(name), "_", " ") }
