package reports

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteHistory draws each skill version against each model version.
func WriteHistory(w io.Writer, table *history.Table, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, table)
	}
	s := section{header: append([]string{"Skill", "Version", "Content"}, table.Models...)}
	for _, row := range table.Rows {
		cells := []string{row.Skill, row.Version, row.Hash[:min(len(row.Hash), 7)]}
		for _, model := range table.Models {
			cells = append(cells, historyCell(row.Cells[model]))
		}
		s.rows = append(s.rows, cells)
	}
	p := page{
		headline: "Accuracy of each skill version on each model, over " + phrase.Plural(table.Runs, "run"),
		subtitle: "A cell is the newest whole run of that pair; FT counts false triggers, OK its own tasks that went as expected, and * marks cases left out or unanswered.",
	}
	p.add(s)
	return draw(w, p, style)
}

func historyCell(cell history.Cell) string {
	if cell.Run == "" {
		return "-"
	}
	var parts []string
	if cell.Accuracy.Total > 0 || cell.Success == nil {
		parts = append(parts, counts(cell.Accuracy))
	}
	if cell.FalseTriggers.Total > 0 {
		parts = append(parts, fmt.Sprintf("FT %d/%d", cell.FalseTriggers.Hits, cell.FalseTriggers.Total))
	}
	if cell.Success != nil {
		parts = append(parts, fmt.Sprintf("OK %d/%d", cell.Success.Hits, cell.Success.Total))
	}
	for _, name := range slices.Sorted(maps.Keys(cell.Scores)) {
		parts = append(parts, fmt.Sprintf("%s %d/%d", name, cell.Scores[name].Hits, cell.Scores[name].Total))
	}
	text := strings.Join(parts, ", ")
	if cell.Partial {
		text += " *"
	}
	return text
}
