package golden

import (
	"bytes"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// isJSONLines reports whether a whole object on the first line is followed by another.
func isJSONLines(text []byte) bool {
	first, rest, _ := bytes.Cut(bytes.TrimSpace(text), []byte("\n"))
	return bytes.HasPrefix(first, []byte("{")) && bytes.HasPrefix(bytes.TrimSpace(rest), []byte("{")) && json.Valid(first)
}

func refuseOneList(path string, text []byte) error {
	if bytes.HasPrefix(bytes.TrimSpace(text), []byte("[")) && json.Valid(text) {
		return problem.New(problem.Position{Path: path}, "holds one JSON list, not a case a line; name the file .json")
	}
	return nil
}

// jsonLines reads a case a line. It keeps no tree of the file, so it is the format for large sets.
func (l *loader) jsonLines(path string, text []byte) error {
	if err := refuseOneList(path, text); err != nil {
		return err
	}
	if l.foreignLines(path, text) {
		return nil
	}
	const shortestCase = len(`{"input":"a","not":"b"}`)
	l.reserve(min(bytes.Count(text, []byte("\n"))+1, len(text)/shortestCase))
	at, before := problem.Position{Path: path}, len(l.problems)
	for line := range bytes.Lines(text) {
		if err := l.tooManyMistakes(path, before); err != nil {
			return err
		}
		at.Line++
		node, err := document.ParseJSON(bytes.TrimSpace(line), at)
		switch {
		case err != nil:
			l.problems.Add(at, err)
		case isBFCL(node):
			root, err := linesData(path, text)
			if err != nil {
				return err
			}
			return l.bfcl(root)
		case node.Kind != document.Null:
			l.nativeCase(node, taskDefaults{})
		}
	}
	return nil
}

// foreignLines sets a file aside if it is in another format. Its first lines rule that out cheaply.
func (l *loader) foreignLines(path string, text []byte) bool {
	const sampleBytes = 4 << 10
	sample := text
	if end := bytes.IndexByte(text[min(sampleBytes, len(text)):], '\n'); end >= 0 {
		sample = text[:sampleBytes+end]
	}
	root, err := linesData(path, sample)
	if err != nil || slices.ContainsFunc(root.Items, isBFCL) {
		return false
	}
	if found := shapeOf(path, root); found == nil || !found.isForeign() {
		return false
	}
	root, err = linesData(path, text)
	return err == nil && l.setAside(shapeOf(path, root))
}

// reserve makes room for more cases, as growing step by step would copy a large suite many times.
func (l *loader) reserve(rows int) {
	const mostReserved = 200_000 // the rows may turn out to be no cases
	most := min(rows, mostReserved)
	l.Cases, l.unnamed = slices.Grow(l.Cases, most), slices.Grow(l.unnamed, most)
}
