package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/lift"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// WriteLift draws what each skill adds, and the expectations that do not need it.
func WriteLift(w io.Writer, result *harness.Result, lifts []lift.Skill, style Style) error {
	run := result.Run
	if style.Format == JSON {
		return writeJSON(w, map[string]any{
			"format_version": jsonVersion, "repeat": run.Repeat, "stopped": run.Unfinished(), "record": result.Record, "skills": lifts,
		})
	}
	p := page{headline: "Each skill against none", subtitle: phrase.Plural(run.Repeat, "trial") + " of a case on each side; 95% intervals"}
	table := section{header: []string{"Skill", "Effect", "Cases", "With", "Without", "Points gained", "Added to a trial"}}
	needless := section{title: "Passes without the skill"}
	if reason := run.Unfinished(); reason != "" {
		table.say("The run stopped early (" + reason + ").")
	}
	for _, s := range lifts {
		name := overview.Prefix(result, s.Model) + s.Name
		row := []string{name, strings.ReplaceAll(string(s.Effect), "_", " "), fmt.Sprint(s.Cases), "", "", "", addedSpending(s)}
		if success := s.Success; success != nil {
			row[3], row[4] = phrase.Percent(success.With), phrase.Percent(success.Without)
			row[5] = signed(success.Difference, func(share float64) string { return fmt.Sprintf("%.0f", 100*share) })
		}
		table.rows = append(table.rows, row)
		if s.Errors > 0 {
			table.say(fmt.Sprintf("%s: %s and %s left out: %s", name, phrase.Plural(s.Errors, "error"), phrase.Plural(s.Unpaired, "case"), s.Error))
		}
		for _, e := range s.PassWithout {
			needless.say(fmt.Sprintf("%s, %s (%d/%d): %s", name, e.Case, e.Passed, e.Checked, e.About))
		}
	}
	needless.items, needless.more = overview.First(needless.items, roomFor(style).flips)
	p.add(table)
	p.add(needless)
	return draw(w, p, style)
}

func addedSpending(s lift.Skill) string {
	switch {
	case s.Cost != nil:
		return "cost " + signed(s.Cost.Difference, phrase.Number)
	case s.Tokens != nil:
		return "tokens " + signed(s.Tokens.Difference, phrase.Number)
	default:
		return "no data"
	}
}

// signed writes "+40 (12 to 61)".
func signed(d stats.Difference, word func(float64) string) string {
	text := word(d.Value)
	if d.Value > 0 {
		text = "+" + text
	}
	if d.Low == nil {
		return text
	}
	return fmt.Sprintf("%s (%s to %s)", text, word(*d.Low), word(*d.High))
}
