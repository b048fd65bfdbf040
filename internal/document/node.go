// Package document reads YAML and JSON into one tree that knows its lines, and decodes that tree
// into structs while collecting every mistake.
package document

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// maxDepth bounds nesting, in YAML and JSON alike.
const maxDepth = 200

// Kind is the type of a node.
type Kind uint8

// The kinds of node.
const (
	Null Kind = iota
	Bool
	Number
	String
	List
	Map
)

func (k Kind) String() string {
	return [...]string{"nothing", "true or false", "a number", "text", "a list", "a map"}[k]
}

// Node is a value in a file.
type Node struct {
	Kind   Kind
	At     problem.Position
	Text   string  // a scalar as written, so that a version 1.10 stays "1.10"
	Items  []*Node // of a List
	Fields []Field // of a Map, in file order
}

// Field is one entry of a map.
type Field struct {
	Key   string
	At    problem.Position
	Value *Node
}

// Read parses a file: as JSON if its name ends in .json, otherwise as YAML.
func Read(path string) (*Node, error) {
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse is Read for a file whose text is at hand.
func Parse(path string, text []byte) (*Node, error) {
	start := problem.Position{Path: path, Line: 1}
	if strings.EqualFold(filepath.Ext(path), ".json") {
		return ParseJSON(text, start)
	}
	return ParseYAML(text, start)
}

// Get returns the value of a key in any letter case, or nil. It is safe on a nil node.
func (n *Node) Get(key string) *Node {
	if n == nil {
		return nil
	}
	for _, field := range n.Fields {
		if strings.EqualFold(field.Key, key) {
			return field.Value
		}
	}
	return nil
}

// IsCollection reports whether the node is a list or a map. It is safe on a nil node.
func (n *Node) IsCollection() bool { return n != nil && (n.Kind == List || n.Kind == Map) }

// Quoted shows a value in a message: a scalar in quotes, and otherwise "a list" or "a map".
func (n *Node) Quoted() string {
	if n.IsCollection() {
		return n.Kind.String()
	}
	return strconv.Quote(n.Text)
}

// Entries returns the items of a list that may be missing, or written as its only item.
// A stray dash leaves an empty item, which says nothing and is left out.
func (n *Node) Entries() []*Node {
	items := []*Node{n}
	if n != nil && n.Kind == List {
		items = slices.Clone(n.Items)
	}
	return slices.DeleteFunc(items, func(item *Node) bool { return item == nil || item.Kind == Null })
}

// NewText returns a text that no file holds, placed where messages about it should point.
func NewText(text string, at problem.Position) *Node { return &Node{Kind: String, At: at, Text: text} }

// Add appends a field to a map, at the place of its value.
func (n *Node) Add(key string, value *Node) {
	n.Fields = append(n.Fields, Field{Key: key, At: value.At, Value: value})
}

// JSON returns the node as compact JSON, with keys in file order.
func (n *Node) JSON() json.RawMessage { return n.appendJSON(nil) }

func (n *Node) appendJSON(out []byte) []byte {
	switch n.Kind {
	case Null:
		return append(out, "null"...)
	case Bool:
		return append(out, strings.ToLower(n.Text)...)
	case Number:
		return append(out, jsonNumber(n.Text)...)
	case List:
		out = append(out, '[')
		for i, item := range n.Items {
			if i > 0 {
				out = append(out, ',')
			}
			out = item.appendJSON(out)
		}
		return append(out, ']')
	case Map:
		out = append(out, '{')
		for i, field := range n.Fields {
			if i > 0 {
				out = append(out, ',')
			}
			out = field.Value.appendJSON(append(appendString(out, field.Key), ':'))
		}
		return append(out, '}')
	default:
		return appendString(out, n.Text)
	}
}

func appendString(out []byte, text string) []byte {
	quoted, _ := json.Marshal(text) // a string always marshals
	return append(out, quoted...)
}

// repeatedKey finds a key given twice, of which a reader would silently keep one.
func repeatedKey(fields []Field) error {
	seen := make(map[string]int, len(fields))
	for _, field := range fields {
		if line, ok := seen[field.Key]; ok {
			return problem.New(field.At, "key %q is also given on line %d", field.Key, line)
		}
		seen[field.Key] = field.At.Line
	}
	return nil
}
