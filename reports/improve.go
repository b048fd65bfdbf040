package reports

import (
	"cmp"
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness/advice/improve"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteImprovement draws how each candidate did, and the diff of a recommended one.
func WriteImprovement(w io.Writer, result *improve.Result, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, struct {
			FormatVersion int `json:"format_version"`
			*improve.Result
		}{jsonVersion, result})
	}
	p := page{
		headline: "No new description for " + result.Skill,
		subtitle: fmt.Sprintf("%s to choose on, %d held out", phrase.Plural(result.Choosing, "case"), result.HeldOut),
	}
	switch result.Outcome {
	case improve.Recommended:
		p.headline = "A better description for " + result.Skill
	case improve.MissesOnly:
		p.headline = "Misses of " + result.Skill
		p.add(missesSection(result))
	default:
		p.headline += ": " + strings.ReplaceAll(string(result.Outcome), "_", " ")
	}
	p.add(candidatesSection(result))
	end := section{uncut: true}
	end.say(strings.ToUpper(result.Why[:1]) + result.Why[1:] + ".")
	switch {
	case result.Unwritable != "":
		end.say("It cannot be written for you: " + result.Unwritable + ".")
	case len(result.Written) > 0:
		end.say("Wrote " + strings.Join(result.Written, ", ") + ".")
	case result.Recommended != nil:
		end.say("Nothing was written; --write does that.")
	}
	p.add(end)
	style.Verbose = true
	if err := draw(w, p, style); err != nil || result.Diff == "" {
		return err
	}
	indent := map[Format]string{Markdown: "    "}[style.Format] // a code block that no text can close
	var diff strings.Builder
	for line := range strings.Lines(result.Diff) {
		text := strings.TrimLeft(line[1:], " ") // the line's mark and indentation stay as they are
		diff.WriteString(indent + line[:len(line)-len(text)] + Plain(text) + "\n")
	}
	_, err := io.WriteString(w, "\n"+diff.String())
	return err
}

func missesSection(result *improve.Result) section {
	s := section{uncut: true}
	for _, miss := range result.Misses {
		label := map[bool]string{true: "Should get", false: "Should not get"}[miss.Wanted]
		fired := cmp.Or(strings.Join(miss.Fired, ", "), "no skill")
		s.say(fmt.Sprintf("%s %q; %s chose %s", label, miss.Input, miss.Model, fired))
	}
	return s
}

func candidatesSection(result *improve.Result) section {
	s := section{header: []string{"#", "Candidate", "Choosing part"}, uncut: true}
	moved := func(c improve.Change) string { return phrase.Percent(c.Before) + " to " + phrase.Percent(c.After) }
	for i, c := range result.Candidates {
		row := []string{fmt.Sprint(i + 1), phrase.Shorten(c.Description, 50), "not tried"}
		if c.Choosing != nil {
			row[2] = moved(*c.Choosing)
		}
		s.rows = append(s.rows, row)
		if c.SetAside != "" {
			s.say(fmt.Sprintf("Candidate %d was set aside: %s.", i+1, c.SetAside))
		}
		for _, loss := range c.Losses {
			line := fmt.Sprintf("Candidate %d costs %s on %s: %s right", i+1, loss.Of, loss.Model, moved(loss.Change))
			if loss.Taken > 0 {
				line += ", and it newly takes " + phrase.Percent(loss.Taken) + " of them"
			}
			s.say(line + ".")
		}
		if c.Quoted > 0 {
			s.say(fmt.Sprintf("Candidate %d quotes %s, which cannot count for it.", i+1, phrase.Plural(c.Quoted, "held-out case")))
		}
		for _, test := range c.HeldOut {
			s.say(fmt.Sprintf("Candidate %d on %s, on %s: %s right (p = %.2g).",
				i+1, phrase.Plural(test.Cases, "held-out case"), test.Model, moved(test.Change), test.P))
		}
	}
	if len(s.rows) == 0 {
		return section{}
	}
	return s
}
