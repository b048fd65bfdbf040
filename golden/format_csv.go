package golden

import (
	"bytes"
	"encoding/json"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// dateForm matches what spreadsheets make of 8/10: 10-Aug, Aug-10, 8/10/2026, 8月10日, or a day's number.
var dateForm = lazy.Regexp(`^(?:\d{1,2}[-./ ]+\pL{3,}|\pL{3,}[-./ ]+\d|\d+[-./] ?\d+[-./]|\d+\p{Han}|[3-6]\d{4}$)`)

// table reads a CSV or TSV file, as a spreadsheet may have saved it.
func (l *loader) table(path string, text []byte) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return nil
	}
	head, found := findHeader(path, text, columnNames())
	if !head.has("input") || !head.has("expect") && !head.has("expect_all") && !head.has("not") {
		if root, err := tableData(path, text, tableKeys()); err == nil {
			if other := shapeOf(path, root); other != nil && other.input != "" && l.setAside(other) {
				return nil
			}
		}
	}
	if !found {
		return problem.New(problem.Position{Path: path, Line: 1}, "no header row; name the columns input and expect, and any of id, not, tags, critical, pass")
	}
	mistakes, usable := head.check()
	if !usable {
		return mistakes
	}
	l.problems = append(l.problems, mistakes...)
	before := len(l.problems)
	for row, err := range head.body(path, text) {
		if err := l.tooManyMistakes(path, before); err != nil {
			return err
		}
		if l.problems.Add(problem.Position{Path: path}, err); err == nil {
			l.row(head, row)
		}
	}
	return nil
}

// row gives the cells the shape of a YAML case, so that every format has the same checks.
func (l *loader) row(head header, row []cell) {
	node := &document.Node{Kind: document.Map, At: row[0].at}
	before := len(l.problems)
	for i, c := range row {
		switch {
		case c.text == "":
		case i >= len(head.columns) || head.columns[i].text == "":
			l.problems = append(l.problems, head.strayCell(c, i))
		case slices.Contains(columnNames(), head.columns[i].text):
			column := head.columns[i].text
			node.Fields = append(node.Fields, document.Field{Key: column, At: c.at, Value: l.cellValue(column, c)})
		}
	}
	if len(node.Fields) == 0 {
		return
	}
	if c := l.checkedCase(node); len(l.problems) == before {
		l.add(c, "")
	}
}

func (l *loader) cellValue(column string, c cell) *document.Node {
	switch column {
	case "expect", "not", "expect_all", "neutral", "skills":
		if column == "skills" && strings.ContainsAny(c.text[:1], "[{") {
			return l.structuredCell(c)
		}
		if l.labels.catalogue.Find(c.text) == nil { // a skill's own name may hold a separator
			return listCell(c)
		}
	case "tags":
		return listCell(c)
	case "history", "profile", "arguments", "arguments_exact":
		return l.structuredCell(c)
	case "pass":
		if dateForm().MatchString(c.text) {
			l.problems.Addf(c.at, "pass: %q looks like a date, which a spreadsheet makes of 8/10; write 80%% or format the column as text", c.text)
			return nil
		}
		// A share is at most 1, so its comma can only be a decimal one. An apostrophe marks text.
		c.text = strings.Replace(strings.TrimPrefix(c.text, "'"), ",", ".", 1)
	}
	return document.NewText(c.text, c.at)
}

// structuredCell reads JSON or YAML from a cell.
func (l *loader) structuredCell(c cell) *document.Node {
	parse := document.ParseYAML
	if json.Valid([]byte(c.text)) {
		parse = document.ParseJSON
	}
	node, err := parse([]byte(c.text), c.at)
	if l.problems.Add(c.at, err); err != nil {
		return &document.Node{At: c.at}
	}
	return node
}

func listCell(c cell) *document.Node {
	list := &document.Node{Kind: document.List, At: c.at}
	for item := range strings.FieldsFuncSeq(c.text, func(r rune) bool { return strings.ContainsRune(",;|\n", r) }) {
		list.Items = append(list.Items, document.NewText(item, c.at))
	}
	return list
}
