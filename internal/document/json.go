package document

import (
	"bytes"
	"encoding/json"
	"errors"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// ParseJSON parses one JSON value whose text begins at start. Its error is a problem.Problem.
func ParseJSON(text []byte, start problem.Position) (*Node, error) {
	if len(bytes.TrimSpace(text)) == 0 {
		return &Node{At: start}, nil
	}
	if err := CheckJSONSize(text, start); err != nil {
		return nil, err
	}
	if !json.Valid(text) {
		err := json.Unmarshal(text, new(json.RawMessage))
		hint := ""
		if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
			at := max(syntax.Offset-1, 0)
			start.Line, hint = start.Line+bytes.Count(text[:at], []byte("\n")), likelyJSONCause(text[:at], text[at])
		}
		return nil, problem.New(start, "not valid JSON: %v%s", err, hint)
	}
	return (&jsonWalker{rest: text, at: start}).value(0)
}

// likelyJSONCause names the usual reasons for an unexpected byte.
func likelyJSONCause(before []byte, found byte) string {
	switch {
	case found == '`':
		return "; remove the lines of Markdown's ``` fence"
	case found == '/' || found == '#':
		return "; JSON has no comments"
	case (found == ']' || found == '}') && bytes.HasSuffix(bytes.TrimSpace(before), []byte(",")):
		return "; remove the comma before it"
	default:
		return ""
	}
}

// jsonWalker adds lines to text that encoding/json has already found valid.
type jsonWalker struct {
	rest []byte
	at   problem.Position
}

// peek skips space and separators, and returns the first byte of the next token.
func (w *jsonWalker) peek() byte {
	for ; ; w.rest = w.rest[1:] {
		switch c := w.rest[0]; c {
		case '\n':
			w.at.Line++
		case ' ', '\t', '\r', ',', ':':
		default:
			return c
		}
	}
}

func (w *jsonWalker) value(depth int) (*Node, error) {
	first := w.peek()
	node := &Node{At: w.at}
	if depth > maxDepth {
		return nil, problem.New(w.at, "nested deeper than the limit of %d levels", maxDepth)
	}
	switch first {
	case '"':
		node.Kind, node.Text = String, w.text()
	case '[', '{':
		if err := w.collection(node, depth); err != nil {
			return nil, err
		}
	case 'n':
		w.word()
	case 't', 'f':
		node.Kind, node.Text = Bool, w.word()
	default:
		node.Kind, node.Text = Number, w.word()
	}
	return node, nil
}

func (w *jsonWalker) collection(node *Node, depth int) error {
	node.Kind = List
	if w.rest[0] == '{' {
		node.Kind = Map
	}
	w.rest = w.rest[1:]
	for next := w.peek(); next != ']' && next != '}'; next = w.peek() {
		field := Field{At: w.at}
		if node.Kind == Map {
			field.Key = w.text()
		}
		var err error
		if field.Value, err = w.value(depth + 1); err != nil {
			return err
		}
		if node.Kind == Map {
			node.Fields = append(node.Fields, field)
		} else {
			node.Items = append(node.Items, field.Value)
		}
		if err := checkEntries(node, len(node.Fields)+len(node.Items)); err != nil {
			return err
		}
	}
	w.rest = w.rest[1:]
	return repeatedKey(node.Fields)
}

func (w *jsonWalker) word() string {
	end := bytes.IndexAny(w.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(w.rest)
	}
	word := string(w.rest[:end])
	w.rest = w.rest[end:]
	return word
}

func (w *jsonWalker) text() string {
	end, escaped := 1, false
	for ; w.rest[end] != '"'; end++ {
		if w.rest[end] == '\\' {
			end, escaped = end+1, true
		}
	}
	quoted := w.rest[:end+1]
	w.rest = w.rest[end+1:]
	if !escaped {
		return string(quoted[1:end])
	}
	var text string
	_ = json.Unmarshal(quoted, &text) // known to be valid
	return text
}
