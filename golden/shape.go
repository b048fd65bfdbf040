package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// inputKeys are what other formats call a request, the likeliest first.
func inputKeys() []string {
	return []string{
		"input", "prompt", "query", "question", "q", "request", "utterance", "user_input", "user_prompt",
		"user_message", "user_query", "message", "task", "text",
	}
}

// expectedKeys are what other formats call the skill that should get a request.
func expectedKeys() []string {
	return []string{
		"expected_skill", "expected_skills", "expect_skill", "should_route_to", "route_to", "routes_to",
		"expected_route", "primary_skill", "target_skill", "correct_skill", "expected_tool", "expected", "expect",
	}
}

// plainKey makes expectedSkill, "Expected skill" and expected_skill the same. It drops what withInnerKeys adds.
func plainKey(key string) string {
	key = key[strings.LastIndex(key, innerKeyMark)+1:]
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("_- ", r) {
			return -1
		}
		return r
	}, strings.ToLower(key))
}

func isAmong(key string, keys []string) bool {
	key = plainKey(key)
	return slices.ContainsFunc(keys, func(other string) bool { return plainKey(other) == key })
}

// shape is where a file in an unknown format seems to keep its requests.
type shape struct {
	path    string
	root    *document.Node
	rowsKey string // "" when the file is the list
	rows    []*document.Node
	input   string // a key of the rows; "" when none has a name for a request
	// textLists are keys such as should_trigger that hold bare requests. Such a file has no rows.
	textLists []string
}

// hasRequests reports whether some key is named as if it held requests.
func (s *shape) hasRequests() bool { return s != nil && (s.input != "" || len(s.textLists) > 0) }

// shapeOf picks the longest list of maps that hold a request, or else the longest list of maps.
// A file with one request is its own row. The shape is nil when the file has none of these.
func shapeOf(path string, root *document.Node) *shape {
	var best *shape
	for _, key := range listKeys(root, "", 3) {
		found := &shape{path: path, root: root, rowsKey: key}
		selected, _ := selectRows(root, key)
		for _, row := range selected {
			if row.node.Kind == document.Map {
				found.rows = append(found.rows, withInnerKeys(row.node))
			}
		}
		found.input = inputKeyOf(found.rows)
		switch {
		case len(found.rows) == 0:
		case best == nil, best.input == "" && found.input != "":
			best = found
		case (best.input == "") == (found.input == "") && found.input != "" && len(found.rows) > len(best.rows):
			best = found
		}
	}
	if lists := textListsOf(root); len(lists) > 0 && !best.hasRequests() {
		return &shape{path: path, root: root, rowsKey: "*", textLists: lists}
	}
	rows := []*document.Node{withInnerKeys(root)}
	if key := inputKeyOf(rows); key != "" && !best.hasRequests() && root.Get("cases") == nil {
		return &shape{path: path, root: root, rows: rows, input: key}
	}
	return best
}

func (s *shape) isOneRow() bool { return s.rowsKey == "" && s.root.Kind == document.Map }

// innerKeyMark joins a key to that of the map around it. A dot would not do, since keys may hold dots.
const innerKeyMark = "\x00"

// withInnerKeys lifts the fields of the maps in which other formats wrap a request or its label, such as vars.
func withInnerKeys(row *document.Node) *document.Node {
	if row.Get("input") != nil || row.Get("expect") != nil {
		return row
	}
	lifted := *row
	lifted.Fields = slices.Clip(row.Fields)
	for _, outer := range row.Fields {
		if outer.Value.Kind == document.Map && isAmong(outer.Key, []string{"inputs", "vars", "expected", "metadata"}) {
			for _, inner := range outer.Value.Fields {
				inner.Key = outer.Key + innerKeyMark + inner.Key
				lifted.Fields = append(lifted.Fields, inner)
			}
		}
	}
	return &lifted
}

var textListKey = lazy.Regexp(`(?i)should|positive|negative|prompts|queries|questions|utterances`)

// textListsOf gives the keys that are named as lists of requests, or all keys if each holds a list of sentences.
func textListsOf(root *document.Node) (keys []string) {
	sentences := 0
	for _, field := range root.Fields {
		items := field.Value.Items
		if len(items) == 0 || !isText(items[0]) {
			continue
		}
		if textListKey().MatchString(field.Key) {
			keys = append(keys, field.Key)
		}
		if strings.Contains(items[0].Text, " ") {
			sentences++
		}
	}
	if len(keys) == 0 && sentences == len(root.Fields) && root.Get("cases") == nil {
		return keysIn(root)
	}
	return keys
}

// listKeys gives the dotted keys of the lists in a tree, down to a depth. A list is known by its first item.
func listKeys(node *document.Node, prefix string, depth int) (keys []string) {
	if len(node.Items) > 0 {
		keys, node = append(keys, prefix), node.Items[0]
	}
	for _, key := range keysIn(node) {
		if depth > 0 && !strings.Contains(key, ".") {
			keys = append(keys, listKeys(node.Get(key), strings.TrimPrefix(prefix+"."+key, "."), depth-1)...)
		}
	}
	return keys
}

// inputKeyOf finds the key under which most rows hold text that is named like a request.
func inputKeyOf(rows []*document.Node) string {
	keys := keysIn(rows...)
	for _, name := range inputKeys() {
		for _, key := range keys {
			if plainKey(key) == plainKey(name) && 2*countRows(rows, key, isText) > len(rows) {
				return key
			}
		}
	}
	return ""
}

func isText(node *document.Node) bool { return node.Kind == document.String && !isBlank(node) }

// countRows counts the rows that have the key with a value that passes the test.
func countRows(rows []*document.Node, key string, test func(*document.Node) bool) (count int) {
	for _, row := range rows {
		if value := row.Get(key); value != nil && test(value) {
			count++
		}
	}
	return count
}

// isForeign tells a file in some other format from one of skilldrill's that has mistakes.
func (s *shape) isForeign() bool {
	if s.rowsKey != "" && !strings.EqualFold(s.rowsKey, "cases") {
		// The rows may be data within skilldrill's own cases, such as the messages that a workflow takes.
		return s.root.Get("cases") == nil && problem.Misspelling(s.rowsKey, []string{"cases"}) == "" &&
			!slices.ContainsFunc(s.root.Items, func(item *document.Node) bool { return isTaskCase(item, taskDefaults{}) })
	}
	var file taskDefaults
	_ = document.DecodeLenient(s.root, &file) // its mistakes are reported when the file is read
	isUnknown := func(field document.Field) bool { return !slices.Contains(columnNames(), strings.ToLower(field.Key)) }
	namesRequestOtherwise := s.input != "" && !strings.EqualFold(s.input, "input")
	fitsTask := !namesRequestOtherwise || strings.EqualFold(s.input, "user_input")
	for _, row := range s.rows {
		if !slices.ContainsFunc(row.Fields, isUnknown) || isTaskCase(row, file) && fitsTask {
			return false
		}
	}
	return len(s.rows) > 1 || namesRequestOtherwise
}
