package skills

import (
	"encoding/json"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var (
	lineEnd        = lazy.Regexp(`\r\n|\r|\n`)
	descriptionKey = lazy.Regexp(`(?i)["']?description["']?\s*:\s*`)
	blockHeader    = lazy.Regexp(`^[|>][-+\d]*[^\r\n]*[\r\n]\s*`)
	quotedText     = lazy.Regexp(`(?s)^(?:"(?:[^"\\]|\\.)*"|'(?:[^']|'')*')`)
	plainEnd       = lazy.Regexp(`[ \t]+#|[ \t]*[,}\r\n]|\z`)
	needsNoQuotes  = lazy.Regexp(`^\pL[^:#]* [^:#]*$`)
)

// descriptionFields finds the descriptions with some text, the outer ones first.
func descriptionFields(root *document.Node, text string) (found []document.Field) {
	for queue := []*document.Node{root}; len(queue) > 0; queue = queue[1:] {
		queue = append(queue, queue[0].Items...)
		for _, field := range queue[0].Fields {
			queue = append(queue, field.Value)
			if strings.EqualFold(field.Key, "description") && field.Value.Kind == document.String &&
				phrase.OneLine(field.Value.Text) == text {
				found = append(found, field)
			}
		}
	}
	return found
}

// replaceDescription changes one value in a file's text, and no other byte. A position without a line stands for
// the outermost description. The parser does not say where a value ends, so each likely end is tried, and the first
// is taken after which the file reads as before but for that value.
func replaceDescription(raw string, at problem.Position, old, description string) (string, error) {
	if !utf8.ValidString(raw) {
		return "", errors.New("only UTF-8 can be edited; save the file as UTF-8")
	}
	wanted, body, err := parseDefinition(raw, at.Path)
	if err != nil {
		return "", err
	}
	fields := slices.DeleteFunc(descriptionFields(wanted, old), func(f document.Field) bool {
		return at.Line > 0 && f.At.Line != at.Line
	})
	if len(fields) == 0 {
		return "", errors.New("the description has changed since it was read")
	}
	fields[0].Value.Text = description
	lineStart := 0
	for _, end := range lineEnd().FindAllStringIndex(raw, fields[0].At.Line-1) {
		lineStart = end[1]
	}
	for _, key := range descriptionKey().FindAllStringIndex(raw[lineStart:], -1) {
		// With two equal descriptions on one line, it is not known which is the skill's.
		if lineEnd().MatchString(raw[lineStart:lineStart+key[0]]) || at.Line > 0 && len(fields) > 1 {
			break
		}
		start, ends, text := valueAt(raw, lineStart+key[1], old, description)
		for _, end := range ends {
			after := raw[:start] + text + raw[end:]
			got, gotBody, err := parseDefinition(after, at.Path)
			if err == nil && gotBody == body && sameValues(got, wanted) {
				return after, nil
			}
		}
	}
	return "", errors.New("the description cannot be replaced on its own, as when a YAML alias shares it; edit it by hand")
}

// valueAt returns where a value's text starts, where it may end, and the new text in the same style.
func valueAt(raw string, start int, old, description string) (_ int, ends []int, text string) {
	var quoted strings.Builder
	encoder := json.NewEncoder(&quoted)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(description) // a string always encodes
	text = strings.TrimSpace(quoted.String())
	if header := blockHeader().FindString(raw[start:]); header != "" {
		start, text = start+len(header), description
	} else if value := quotedText().FindString(raw[start:]); value != "" {
		ends = append(ends, start+len(value))
	} else if needsNoQuotes().MatchString(description) && !strings.ContainsAny(description, "{}[]") &&
		!strings.Contains(raw[strings.LastIndexAny(raw[:start], "\r\n")+1:start], "{") {
		text = description
	}
	// The old text is at least this long, so an earlier end would leave some of it behind as a comment.
	least := start + len(old)
	const mostEnds = 100
	for _, end := range plainEnd().FindAllStringIndex(raw[min(least, len(raw)):], mostEnds) {
		ends = append(ends, min(least, len(raw))+end[0])
	}
	return start, ends, text
}

func parseDefinition(raw, path string) (_ *document.Node, body string, _ error) {
	text := []byte(lineEnd().ReplaceAllString(strings.TrimPrefix(raw, "\ufeff"), "\n"))
	if strings.EqualFold(filepath.Ext(path), ".md") {
		front, err := parseFrontMatter(text, path)
		return front.fields, string(front.body), err
	}
	node, err := document.Parse(path, text)
	return node, "", err
}

func sameValues(a, b *document.Node) bool {
	return a.Kind == b.Kind && strings.TrimSpace(a.Text) == strings.TrimSpace(b.Text) &&
		slices.EqualFunc(a.Items, b.Items, sameValues) &&
		slices.EqualFunc(a.Fields, b.Fields, func(a, b document.Field) bool {
			return a.Key == b.Key && sameValues(a.Value, b.Value)
		})
}
