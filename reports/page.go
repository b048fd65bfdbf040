package reports

import (
	"fmt"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// page is a report as plain text, before the terminal or Markdown gives it a look and escapes it.
type page struct {
	status   gate.Status // empty for a page that judges nothing
	headline string
	subtitle string
	sections []section
}

// section is a table, a list, or a table with a list below it.
type section struct {
	title  string
	header []string
	rows   [][]string
	items  []item
	more   int  // rows or items left out
	uncut  bool // no line may be cut, since some are commands
	tight  bool // its columns are one space apart
}

type item struct {
	status gate.Status
	text   string
	below  []string
	long   bool // the text may be cut to fit, as the lines below it always may
}

// room is how many entries each part of a page may list.
type room struct {
	gates, cases, confusions, edits, skills, flips, names int
}

func roomFor(style Style) room {
	const all = math.MaxInt
	switch {
	case style.Verbose:
		return room{all, all, all, all, all, all, all}
	case style.Format == Markdown: // small enough for a pull-request comment
		return room{gates: 20, cases: 20, confusions: 10, edits: 20, skills: 30, flips: 40, names: 10}
	default:
		return room{gates: 5, cases: 4, confusions: 3, edits: 3, flips: 6, names: 3}
	}
}

func (p *page) add(s section) {
	if len(s.rows)+len(s.items) > 0 {
		p.sections = append(p.sections, s)
	}
}

// say adds lines of plain text to the list, but for empty ones.
func (s *section) say(lines ...string) {
	for _, line := range lines {
		if line != "" {
			s.items = append(s.items, item{text: line})
		}
	}
}

func listOf(lines ...string) (s section) {
	s.say(lines...)
	return s
}

func mapped[T any](list []T, word func(T) string) []string {
	words := make([]string, len(list))
	for i, entry := range list {
		words[i] = word(entry)
	}
	return words
}

func filtered[T any](list []T, wanted func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(list), func(entry T) bool { return !wanted(entry) })
}

func counts(rate stats.Rate) string { return phrase.Share(rate.Hits, rate.Total) }

// withInterval writes "80.0% (8/10) 49-94%".
func withInterval(rate stats.Rate) string {
	if rate.Value == nil {
		return counts(rate)
	}
	return fmt.Sprintf("%s %.0f-%.0f%%", counts(rate), 100**rate.Low, 100**rate.High)
}
