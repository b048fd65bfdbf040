package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/advice/draft"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteDraft draws what was drafted and what was dropped, or what a dry run would ask.
func WriteDraft(w io.Writer, r *draft.Result, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, struct {
			FormatVersion int  `json:"format_version"`
			DryRun        bool `json:"dry_run"`
			*draft.Result
		}{jsonVersion, r.Estimate != nil, r})
	}
	p := page{headline: fmt.Sprintf("Added %s to %s", phrase.Plural(r.Added, "model-labelled case"), r.File)}
	p.subtitle = fmt.Sprintf("%s, %d tokens in and %d out",
		phrase.Plural(r.Spent.Calls, "call"), r.Spent.Tokens.Input, r.Spent.Tokens.Output)
	if e := r.Estimate; e != nil {
		p.headline = fmt.Sprintf("Dry run of %s to %s: no model was asked",
			phrase.Plural(e.Trials, "question"), e.Model)
		p.subtitle = fmt.Sprintf("%s, about %d tokens in and %d out",
			phrase.Plural(e.Calls, "call"), e.Tokens.Input, e.Tokens.Output)
		if e.Cost != nil {
			p.subtitle += fmt.Sprintf(", costing %.4f", *e.Cost)
		}
	}
	table := section{header: []string{"Cases", "Language", "Wanted", "Kept", "Dropped"}}
	dropped, failures, next := section{title: "Dropped"}, section{title: "Errors"}, section{}
	open, errs := 0, map[string]int{}
	for _, a := range r.Questions {
		counts := map[string]int{}
		for _, d := range a.Dropped {
			if counts[string(d.Why)]++; style.Verbose {
				dropped.say(fmt.Sprintf("%s, %s: %s", labelOfDrafts(a), d.Why, phrase.Shorten(d.Input, 200)))
			}
		}
		row := []string{labelOfDrafts(a), a.Language, fmt.Sprint(a.Wanted), fmt.Sprint(len(a.Kept))}
		row = append(row, strings.Join(counted(counts), ", "))
		if table.rows = append(table.rows, row); !a.Done {
			open++
		}
		if a.Error != "" {
			errs[a.Error]++
		}
	}
	for _, line := range counted(errs) {
		failures.say(line)
	}
	if r.Estimate != nil {
		table.header = table.header[:3]
		for i := range table.rows {
			table.rows[i] = table.rows[i][:3]
		}
	}
	if !style.Verbose {
		table.rows, table.more = overview.First(table.rows, 20)
		failures.items, failures.more = overview.First(failures.items, 5)
	}
	for _, note := range slices.Concat(r.Notes, afterDrafting(r, open)) {
		next.say(note)
	}
	for _, s := range []section{table, dropped, failures, next} {
		p.add(s)
	}
	return draw(w, p, style)
}

func afterDrafting(r *draft.Result, open int) (notes []string) {
	if r.Stopped != "" {
		notes = append(notes, "It stopped early ("+r.Stopped+").")
	}
	if len(r.Questions) == 0 {
		notes = append(notes, "Nothing is left to ask. For more, raise --count, or find gaps with `strength`.")
	} else if open > 0 && r.Estimate == nil {
		notes = append(notes, phrase.Plural(open, "question")+" got no usable reply; run the same command to go on.")
	}
	if r.Added > 0 {
		notes = append(notes, "Drafts count against a baseline or --base, and decide no threshold. "+
			"Check each one: set its origin to confirmed, or delete it.")
	}
	return notes
}

func labelOfDrafts(a draft.Answer) string {
	label := cmp.Or(a.Skill, "no skill")
	if a.Not != "" {
		label = strings.TrimPrefix(a.Skill+", not "+a.Not, ", ")
	}
	if a.Gap {
		label += " (gap)"
	}
	return label
}

// counted writes "duplicate (3)" for each key, in order.
func counted(counts map[string]int) (texts []string) {
	for _, key := range slices.Sorted(maps.Keys(counts)) {
		texts = append(texts, fmt.Sprintf("%s (%d)", key, counts[key]))
	}
	return texts
}
