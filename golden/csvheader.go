package golden

import (
	"iter"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// maxHeaderRow is how far down the header may stand, below titles, notes and a sep= line.
const maxHeaderRow = 50

func columnNames() []string {
	return []string{
		"id", "input", "expect", "not", "tags", "critical", "pass", "history", "profile", "skills",
		"expect_all", "neutral", "arguments", "arguments_exact", "origin",
	}
}

// header is the row that names a table's columns, in lower case.
type header struct {
	columns   []cell
	delimiter rune
}

// findHeader takes the first row that names two columns under some delimiter, and failing that the
// first to name one, whose other names can then be corrected. As the header shows the delimiter,
// a sep= line is just another title.
func findHeader(path string, text []byte, names []string) (best header, found bool) {
	mostKnown := 0
	for _, delimiter := range ",;\t|" {
		seen := 0
		for row := range rows(path, text, delimiter) { //nolint:errcheck // a row that cannot be read is no header
			known := 0
			for i := range row {
				row[i].text = strings.ToLower(row[i].text)
				if slices.ContainsFunc(names, func(name string) bool { return strings.EqualFold(name, row[i].text) }) {
					known++
				}
			}
			known = min(known, 2)
			if known > mostKnown || known > 0 && known == mostKnown && row[0].at.Line < best.line() {
				best, mostKnown = header{columns: row, delimiter: delimiter}, known
			}
			if seen++; known == 2 || seen == maxHeaderRow {
				break
			}
		}
	}
	return best, mostKnown > 0
}

func (h header) line() int { return h.columns[0].at.Line }

func (h header) has(name string) bool {
	return slices.ContainsFunc(h.columns, func(column cell) bool { return column.text == name })
}

// check returns the header's mistakes, and whether rows can be read in spite of them.
func (h header) check() (mistakes problem.List, usable bool) {
	usable = true
	for i, column := range h.columns {
		switch {
		case column.text == "":
		case !slices.Contains(columnNames(), column.text):
			mistakes.Addf(column.at, "unknown column %q%s", column.text, problem.Suggest(column.text, columnNames()))
		case header{columns: h.columns[:i]}.has(column.text):
			mistakes.Addf(column.at, "column %q is given twice", column.text)
			usable = false
		}
	}
	if !h.has("input") {
		mistakes.Addf(h.columns[0].at, `the header has no "input" column`)
		usable = false
	}
	if !h.has("expect") && !h.has("expect_all") && !h.has("not") {
		mistakes.Addf(h.columns[0].at, `the header has no "expect" or "not" column`)
		usable = false
	}
	return mistakes, usable
}

// body yields the rows below the header.
func (h header) body(path string, text []byte) iter.Seq2[[]cell, error] {
	return func(yield func([]cell, error) bool) {
		below := false
		for row, err := range rows(path, text, h.delimiter) {
			if !below {
				below = err == nil && row[0].at.Line == h.line()
			} else if !h.isRepeatedBy(row) && !yield(row, err) {
				return
			}
		}
	}
}

func (h header) strayCell(c cell, column int) problem.Problem {
	return problem.New(c.at, "%q is in column %d, which has no name; put quotes around a cell that holds %q",
		c.text, column+1, h.delimiter)
}

// isRepeatedBy reports whether the row is the header again, as where two exports were joined.
func (h header) isRepeatedBy(row []cell) bool {
	return slices.EqualFunc(h.columns, row, func(a, b cell) bool { return strings.EqualFold(a.text, b.text) })
}
