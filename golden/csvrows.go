package golden

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"iter"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// mostColumns is as many as a spreadsheet has.
const mostColumns = 16_384

// cell is a trimmed value of a table, with the line on which it starts.
type cell struct {
	text string
	at   problem.Position
}

// rows yields each row of a table, or the problem with its quotes.
func rows(path string, text []byte, delimiter rune) iter.Seq2[[]cell, error] {
	return func(yield func([]cell, error) bool) {
		linesBefore, buffer := 0, bufio.NewReader(nil)
		for len(text) > 0 {
			reader := rowReader(buffer, text, delimiter)
			record, err := reader.Read()
			// A quote inside an unquoted cell, as in 27" screen, is plain text. Other quotes stay
			// strict, since a lenient reader lets an unclosed one swallow the rows after it.
			if errors.Is(err, csv.ErrBareQuote) {
				reader = rowReader(buffer, text, delimiter)
				reader.LazyQuotes = true
				record, err = reader.Read()
			}
			if errors.Is(err, io.EOF) {
				return
			}
			var row []cell
			if broken, ok := errors.AsType[*csv.ParseError](err); ok {
				err = problem.New(problem.Position{Path: path, Line: linesBefore + broken.StartLine},
					`a quoted cell must end with its closing quote; inside it, write " as ""`)
				record = nil
			} else if len(record) > mostColumns {
				record, err = nil, problem.New(problem.Position{Path: path, Line: linesBefore + 1},
					"this row has more than the limit of %d columns", mostColumns)
			}
			for i, value := range record {
				line, _ := reader.FieldPos(i)
				row = append(row, cell{strings.TrimSpace(value), problem.Position{Path: path, Line: linesBefore + line}})
			}
			if !yield(row, err) {
				return
			}
			linesBefore += bytes.Count(text[:reader.InputOffset()], []byte("\n"))
			text = text[reader.InputOffset():]
		}
	}
}

// rowReader starts a reader at a row. Sharing the buffer makes that cheap.
func rowReader(buffer *bufio.Reader, text []byte, delimiter rune) *csv.Reader {
	buffer.Reset(bytes.NewReader(text))
	reader := csv.NewReader(buffer)
	reader.Comma = delimiter
	reader.TrimLeadingSpace = delimiter != '\t' // it would take an empty cell's tab for space
	return reader
}
