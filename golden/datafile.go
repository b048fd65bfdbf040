package golden

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// readData reads a file of any syntax as one tree. A table, or a value a line, becomes a list of maps.
// A table's header is the row that has some of the given columns.
func readData(path string, columns []string) (*document.Node, error) {
	if err := checkExtension(path); err != nil {
		return nil, err
	}
	text, err := readText(path)
	if err != nil {
		return nil, err
	}
	switch {
	case isTable(path):
		return tableData(path, text, columns)
	case isLines(path, text):
		return linesData(path, text)
	default:
		return document.Parse(path, text)
	}
}

// readText checks the size of a file of rows. The parser checks that of any other.
func readText(path string) ([]byte, error) {
	text, err := textfile.Read(path)
	switch whole := (problem.Position{Path: path}); {
	case err != nil:
		return nil, err
	case isTable(path):
		return text, document.CheckTableSize(text, whole)
	case isLines(path, text):
		return text, document.CheckJSONSize(text, whole)
	default:
		return text, nil
	}
}

func checkExtension(path string) error {
	if hasCaseExtension(path) {
		return nil
	} else if strings.EqualFold(filepath.Base(path), "SKILL.md") {
		return problem.New(problem.Position{Path: path}, "this is a skill; name its folder for the cases beside it")
	}
	return problem.New(problem.Position{Path: path}, "not a kind of case file; save it as one of %s",
		strings.Join(caseExtensions(), ", "))
}

func linesData(path string, text []byte) (*document.Node, error) {
	at := problem.Position{Path: path}
	list := &document.Node{Kind: document.List, At: at}
	for line := range bytes.Lines(text) {
		at.Line++
		row, err := document.ParseJSON(bytes.TrimSpace(line), at)
		if err != nil {
			return nil, cmp.Or(refuseOneList(path, text), err)
		}
		list.Items = append(list.Items, row)
	}
	return list, nil
}

func tableData(path string, text []byte, columns []string) (*document.Node, error) {
	list := &document.Node{Kind: document.List, At: problem.Position{Path: path}}
	head, found := findHeader(path, text, columns)
	if !found {
		return nil, problem.New(list.At, "no header row with the columns %s", phrase.List(columns, 5))
	}
	for i, column := range head.columns {
		if column.text != "" && (header{columns: head.columns[:i]}).has(column.text) {
			return nil, problem.New(column.at, "column %q is given twice", column.text)
		}
	}
	for row, err := range head.body(path, text) {
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(row, func(c cell) bool { return c.text != "" }) {
			continue
		}
		node := &document.Node{Kind: document.Map, At: row[0].at}
		for i, c := range row {
			if i < len(head.columns) && head.columns[i].text != "" {
				node.Add(head.columns[i].text, document.NewText(c.text, c.at))
			} else if c.text != "" {
				return nil, head.strayCell(c, i)
			}
		}
		list.Items = append(list.Items, node)
	}
	return list, nil
}

// dataRow is one row of a file, with the map that holds its list and the key under which it lies.
type dataRow struct {
	node, parent *document.Node
	key          string
}

// selectRows follows dotted keys from the root, through every item of a list on the way.
// A step of * takes each value of a map. It reports whether the keys lead anywhere, if only to an empty list.
func selectRows(root *document.Node, keys string) (selected []dataRow, found bool) {
	var follow func(row dataRow, steps []string)
	follow = func(row dataRow, steps []string) {
		found = found || len(steps) == 0
		switch {
		case row.node.Kind == document.Null:
		case row.node.Kind == document.List:
			for _, item := range row.node.Items {
				follow(dataRow{item, row.parent, row.key}, steps)
			}
		case len(steps) == 0:
			selected = append(selected, row)
		default:
			for _, field := range row.node.Fields {
				if steps[0] == "*" {
					follow(dataRow{field.Value, row.node, field.Key}, steps[1:])
				} else if strings.EqualFold(steps[0], field.Key) {
					follow(dataRow{field.Value, row.node, row.key}, steps[1:])
				}
			}
		}
	}
	follow(dataRow{node: root}, strings.FieldsFunc(keys, func(r rune) bool { return r == '.' }))
	return selected, found
}

// keysIn lists the keys of some maps, each once and in the order written.
func keysIn(nodes ...*document.Node) (keys []string) {
	const mostKeys = 200 // a map with more holds data in its keys
	for _, node := range nodes {
		for _, field := range node.Fields {
			if len(keys) < mostKeys && !slices.Contains(keys, field.Key) {
				keys = append(keys, field.Key)
			}
		}
	}
	return keys
}
