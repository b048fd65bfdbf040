package expr

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

var pathForm = lazy.Regexp(`^[A-Za-z_]\w*(?:\.[A-Za-z_]\w*|\[\d{1,18}\])*$`)

// plainPath reads a source of the form a.b[0].c, and returns nil for any other.
func plainPath(source string) []string {
	if !pathForm().MatchString(source) {
		return nil
	}
	return strings.FieldsFunc(source, func(r rune) bool { return r == '.' || r == '[' || r == ']' })
}

// resolve follows a path from a name in scope. A path through null gives null, and so does a
// missing one that is optional.
func resolve(scope Scope, path []string, optional func([]string) bool) (any, error) {
	var parent, value any
	var found bool
	if scope != nil {
		value, found = scope(path[0])
	}
	steps := 1
	for ; found && value != nil && steps < len(path); steps++ {
		parent = value
		value, found = child(parent, path[steps])
	}
	switch {
	case found:
		return value, nil
	case optional != nil && optional(path):
		return nil, nil
	default:
		return nil, missingError{path: path[:steps], parent: parent}
	}
}

func child(parent any, step string) (value any, found bool) {
	switch parent := parent.(type) {
	case map[string]any:
		value, found = parent[step]
	case []any:
		if position, ok := jsonvalue.Index(step); ok && position < len(parent) {
			return parent[position], true
		}
	}
	return value, found
}

// missingError is a path whose last step is not in parent. Its text is built late, because
// "a.b || true" never shows it.
type missingError struct {
	path   []string
	parent any
}

func (e missingError) Error() string {
	text, last := jsonvalue.PathText(e.path), len(e.path)-1
	switch parent := e.parent.(type) {
	case nil:
		return text + " has no value"
	case map[string]any:
		return text + ": no such field" + problem.Suggest(e.path[last], slices.Sorted(maps.Keys(parent)))
	case []any:
		return fmt.Sprintf("%s: %s is a list of length %d", text, jsonvalue.PathText(e.path[:last]), len(parent))
	default:
		return fmt.Sprintf("%s: %s is of type %s and has no fields", text, jsonvalue.PathText(e.path[:last]), jsonvalue.TypeOf(parent))
	}
}
