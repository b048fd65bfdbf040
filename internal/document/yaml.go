package document

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// These bound what aliases may expand to; the library does not when it decodes to nodes.
const (
	maxAliasNodes = 1_000_000
	maxAliasBytes = 64 << 20
)

// ParseYAML parses one YAML document whose text begins at start. Its error is a problem.Problem.
func ParseYAML(text []byte, start problem.Position) (*Node, error) {
	if err := checkYAMLSize(text, start); err != nil {
		return nil, err
	}
	converter := yamlConverter{start: start}
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	root := &Node{At: start}
	for {
		var parsed yaml.Node
		if err := decoder.Decode(&parsed); errors.Is(err, io.EOF) {
			return root, nil
		} else if load, ok := errors.AsType[*yaml.LoadError](err); ok {
			return nil, problem.New(converter.at(max(load.Mark.Line, 1)), "not valid YAML: %s%s", load.Message, likelyCause(text, load.Mark.Line))
		} else if err != nil {
			return nil, problem.New(start, "not valid YAML: %v", err)
		}
		node, err := converter.convert(parsed.Content[0], 0, false)
		switch {
		case err != nil:
			return nil, err
		case node.Kind == Null:
		case root.Kind != Null:
			return nil, problem.New(node.At, "a second YAML document starts here; keep one document in a file")
		default:
			root = node
		}
	}
}

// likelyCause names what pasting leaves, or an editor does not show, on the line of an error or the one before.
func likelyCause(text []byte, line int) string {
	number := 0
	for written := range bytes.Lines(text) {
		switch number++; {
		case number != line && number != line-1:
		case bytes.HasPrefix(written, []byte("```")):
			return "; remove the lines of Markdown's ``` fence"
		case bytes.HasPrefix(bytes.TrimLeft(written, " "), []byte("\t")):
			return "; indent with spaces, not tabs"
		case bytes.Contains(written, []byte("\u00a0")):
			return "; replace the no-break space (U+00A0) near here with a plain one"
		}
	}
	return ""
}

type yamlConverter struct {
	start      problem.Position
	aliasNodes int
	aliasBytes int
	anchors    int // how many are around the node in hand
}

func (c *yamlConverter) at(line int) problem.Position {
	return problem.Position{Path: c.start.Path, Line: c.start.Line + line - 1}
}

func (c *yamlConverter) convert(from *yaml.Node, depth int, inAlias bool) (*Node, error) {
	node := &Node{At: c.at(from.Line)}
	if depth > maxDepth {
		return nil, problem.New(node.At, "nested deeper than the limit of %d levels", maxDepth)
	}
	if inAlias {
		if c.aliasNodes++; c.aliasNodes > maxAliasNodes {
			return nil, problem.New(node.At, "aliases expand past the limit of %d values", maxAliasNodes)
		}
		if c.aliasBytes += textBytes(from); c.aliasBytes > maxAliasBytes {
			return nil, problem.New(node.At, "aliases expand past the limit of %d MiB of text", maxAliasBytes>>20)
		}
	}
	if from.Anchor != "" {
		c.anchors++
		defer func() { c.anchors-- }()
	}
	switch from.Kind {
	case yaml.AliasNode:
		return c.convert(from.Alias, depth+1, true)
	case yaml.SequenceNode:
		node.Kind = List
		if err := checkEntries(node, len(from.Content)); err != nil {
			return nil, err
		}
		node.Items = slices.Grow(node.Items, len(from.Content))
		for i, child := range from.Content {
			item, err := c.convert(child, depth+1, inAlias)
			if err != nil {
				return nil, err
			}
			node.Items = append(node.Items, item)
			c.release(from.Content[i : i+1])
		}
	case yaml.MappingNode:
		node.Kind = Map
		if err := c.convertFields(node, from, depth, inAlias); err != nil {
			return nil, err
		}
	default:
		node.Kind, node.Text = scalarKind(from), from.Value
	}
	return node, nil
}

// release lets go of the library's nodes once they are converted, so that a large file is not in memory twice.
// What lies under an anchor stays, since an alias may read it again.
func (c *yamlConverter) release(converted []*yaml.Node) {
	if c.anchors == 0 {
		clear(converted)
	}
}

func (c *yamlConverter) convertFields(node *Node, from *yaml.Node, depth int, inAlias bool) error {
	if err := checkEntries(node, len(from.Content)/2); err != nil {
		return err
	}
	node.Fields = slices.Grow(node.Fields, len(from.Content)/2)
	var merged []Field
	for pair := range slices.Chunk(from.Content, 2) {
		key := cmp.Or(pair[0].Alias, pair[0])
		value, err := c.convert(pair[1], depth+1, inAlias)
		switch {
		case err != nil:
			return err
		case key.Kind != yaml.ScalarNode:
			return problem.New(c.at(key.Line), "a key must be plain text; put quotes around text that starts with a bracket")
		case key.ShortTag() == "!!merge":
			merged = append(merged, value.Fields...)
			for _, item := range value.Items {
				merged = append(merged, item.Fields...)
			}
		default:
			node.Fields = append(node.Fields, Field{Key: key.Value, At: c.at(key.Line), Value: value})
		}
		c.release(pair)
	}
	if err := repeatedKey(node.Fields); err != nil {
		return err
	}
	if len(merged) > 0 {
		node.Fields = merge(node.Fields, merged)
	}
	return nil
}

// merge adds the fields whose keys are not yet given in any letter case.
func merge(own, more []Field) []Field {
	given := map[string]bool{}
	for _, field := range own {
		given[strings.ToLower(field.Key)] = true
	}
	for _, field := range more {
		if key := strings.ToLower(field.Key); !given[key] {
			own, given[key] = append(own, field), true
		}
	}
	return own
}

// textBytes is the length of a scalar, or of a map's keys.
func textBytes(node *yaml.Node) int {
	length := len(node.Value)
	for i := 0; node.Kind == yaml.MappingNode && i < len(node.Content); i += 2 {
		length += len(cmp.Or(node.Content[i].Alias, node.Content[i]).Value)
	}
	return length
}

func scalarKind(scalar *yaml.Node) Kind {
	switch scalar.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		if strings.EqualFold(scalar.Value, "true") || strings.EqualFold(scalar.Value, "false") {
			return Bool
		}
	case "!!int", "!!float":
		// An explicit tag may be on any text.
		if strings.IndexAny(jsonNumber(scalar.Value), "-0123456789") == 0 {
			return Number
		}
	}
	return String
}

// jsonNumber respells a YAML number such as .5 or 0x10 for JSON. It returns "" for NaN and infinity.
func jsonNumber(written string) string {
	if json.Valid([]byte(written)) {
		return written
	}
	var value any
	if yaml.Unmarshal([]byte(written), &value) != nil {
		return ""
	}
	respelt, _ := json.Marshal(value)
	return string(respelt)
}
