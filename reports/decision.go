package reports

import (
	"fmt"
	"io"
	"strings"

	"github.com/skilldrill/skilldrill/harness"
)

// WriteDecisions draws what each model made of one request.
func WriteDecisions(w io.Writer, request string, decisions []harness.Decision, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "input": request, "models": decisions})
	}
	p := page{headline: "> " + request}
	for _, d := range decisions {
		s := section{title: d.Model + ": " + d.Answer, header: []string{"Candidate", "Score"}}
		for _, candidate := range d.Candidates {
			s.rows = append(s.rows, []string{candidate.Skill, fmt.Sprintf("%.3f", candidate.Score)})
		}
		s.items = trailItems(d.Tiers)
		s.say(d.Error, d.Malformed, d.Text, d.Note)
		if d.Attempts > 0 && d.Error == "" {
			s.say(strings.TrimSpace(fmt.Sprintf("%s %.0f ms, %s", d.Served, d.LatencyMS, d.Tokens)))
		}
		p.sections = append(p.sections, s)
	}
	return draw(w, p, style)
}
