package faults

import (
	"encoding/json"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Parse reads a flag's text: a kind, then after a colon its keys, as in rate_limit,
// rate_limit:first=2,retry_after=2s, reset:calls=2,4 or timeout:always,route=orders.
// A value is JSON if it reads as JSON, and otherwise text. The error is a problem.List.
func Parse(text string) (Fault, error) {
	fault, problems := Decode(&document.Node{Kind: document.String, Text: text})
	if len(problems) > 0 {
		return Fault{}, problems.Err()
	}
	return fault, nil
}

// textNode returns the map that the text stands for.
func textNode(text string, at problem.Position) (*document.Node, error) {
	kind, rest, _ := strings.Cut(text, ":")
	node := &document.Node{Kind: document.Map, At: at, Fields: []document.Field{{Key: "kind", At: at, Value: valueNode(kind, at)}}}
	for rest != "" {
		var piece string
		piece, rest = cutPiece(rest)
		key, value, assigned := strings.Cut(piece, "=")
		key = strings.TrimSpace(key)
		last := &node.Fields[len(node.Fields)-1]
		switch {
		case !assigned && last.Key == "calls" && json.Valid([]byte(key)):
			if last.Value.Kind != document.List {
				last.Value = &document.Node{Kind: document.List, At: at, Items: []*document.Node{last.Value}}
			}
			last.Value.Items = append(last.Value.Items, valueNode(key, at))
			continue
		case node.Get(key) != nil:
			return nil, problem.New(at, "%s is given twice in %q", key, text)
		case !assigned:
			value = "true"
		}
		node.Fields = append(node.Fields, document.Field{Key: key, At: at, Value: valueNode(value, at)})
	}
	return node, nil
}

// cutPiece cuts at the first comma that is not inside a JSON value.
func cutPiece(text string) (piece, rest string) {
	piece, rest, _ = strings.Cut(text, ",")
	key, _, assigned := strings.Cut(piece, "=")
	if !assigned {
		return piece, rest
	}
	decoder := json.NewDecoder(strings.NewReader(text[len(key)+1:]))
	if decoder.Decode(new(json.RawMessage)) != nil {
		return piece, rest
	}
	end := len(key) + 1 + int(decoder.InputOffset())
	tail, rest, _ := strings.Cut(text[end:], ",")
	return text[:end] + tail, rest
}

func valueNode(text string, at problem.Position) *document.Node {
	text = strings.TrimSpace(text)
	if json.Valid([]byte(text)) {
		if node, err := document.ParseJSON([]byte(text), at); err == nil {
			return node
		}
	}
	return &document.Node{Kind: document.String, At: at, Text: text}
}

// String returns the text that Parse reads back as this fault.
func (f Fault) String() string {
	var pieces []string
	for _, part := range []any{f.Settings, placement{Route: f.Route, Schedule: f.Schedule}} {
		encoded, _ := json.Marshal(part) // settings hold nothing that JSON cannot
		node, _ := document.ParseJSON(encoded, problem.Position{})
		for _, field := range node.Fields {
			pieces = append(pieces, pieceOf(field))
		}
	}
	return strings.TrimSuffix(f.Kind.Name+":"+strings.Join(pieces, ","), ":")
}

func pieceOf(field document.Field) string {
	text := field.Value.Text
	switch {
	case field.Key == "always":
		return field.Key
	case field.Key == "calls":
		text = strings.Trim(string(field.Value.JSON()), "[]")
	case field.Value.Kind != document.String, json.Valid([]byte(text)), strings.ContainsAny(text, `,"{`),
		strings.HasPrefix(text, "["), text != strings.TrimSpace(text):
		text = string(field.Value.JSON())
	}
	return field.Key + "=" + text
}
