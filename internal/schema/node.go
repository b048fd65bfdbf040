package schema

import (
	"errors"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// CompileNode compiles a schema written in a user's file under key, and places each mistake on its line.
func CompileNode(node *document.Node, key string) (*Schema, problem.List) {
	compiled, err := Compile(node.JSON())
	var problems problem.List
	found, ok := errors.AsType[faults](err)
	if !ok {
		problems.Add(node.At, err)
		return compiled, problems
	}
	// The meta-schema offers alternatives, so one mistake breaks several rules. The most exact one is enough.
	slices.SortFunc(found, func(a, b fault) int { return strings.Compare(b.pointer+" "+b.message, a.pointer+" "+a.message) })
	var reported []string
	for _, one := range found {
		if slices.ContainsFunc(reported, func(pointer string) bool { return strings.HasPrefix(pointer+"/", one.pointer+"/") }) {
			continue
		}
		reported = append(reported, one.pointer)
		subject := locate(node, one.pointer)
		problems.Addf(subject.At, "%s%s: %s", key, one.pointer, explain(one, subject))
	}
	return nil, problems
}

func explain(one fault, subject *document.Node) string {
	switch {
	case subject.IsCollection():
		return one.message
	case strings.HasSuffix(one.pointer, "/type") && !strings.HasSuffix(one.pointer, "/properties/type"):
		types := []string{"array", "boolean", "integer", "null", "number", "object", "string"}
		return "unknown type " + strconv.Quote(subject.Text) + problem.Suggest(subject.Text, types)
	default:
		return one.message + " (found " + strconv.Quote(subject.Text) + ")"
	}
}

// locate follows a JSON pointer as far as it leads.
func locate(node *document.Node, pointer string) *document.Node {
	for _, step := range strings.Split(pointer, "/")[1:] {
		if unescaped, err := url.PathUnescape(step); err == nil {
			step = unescaped
		}
		if i, err := strconv.Atoi(step); err == nil && i >= 0 && i < len(node.Items) {
			node = node.Items[i]
			continue
		}
		i := slices.IndexFunc(node.Fields, func(field document.Field) bool { return escapeKey(field.Key) == step })
		if i < 0 {
			break
		}
		node = node.Fields[i].Value
	}
	return node
}
