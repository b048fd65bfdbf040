package stub

import (
	"net/http"
	"slices"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const largestRequest = 16 << 20

// request is what a reply may look at.
type request struct {
	path  string
	query map[string]any // text, or a list of it for a repeated parameter
	body  any            // a jsonvalue: {} if empty, and text if it is not JSON
}

func requestNames() []string { return []string{"body", "query", "path"} }

func (r request) lookup(name string) (any, bool) {
	switch name {
	case "body":
		return r.body, true
	case "query":
		return r.query, true
	default:
		return r.path, name == "path"
	}
}

func readRequest(r *http.Request, raw []byte) request {
	asked := request{path: r.URL.Path, query: map[string]any{}, body: map[string]any{}}
	if len(raw) > 0 {
		var err error
		if asked.body, err = jsonvalue.Decode(raw); err != nil {
			asked.body = string(raw)
		}
	}
	for name, values := range r.URL.Query() {
		items := make([]any, len(values))
		for i, value := range values {
			items[i] = value
		}
		if asked.query[name] = items; len(items) == 1 {
			asked.query[name] = items[0]
		}
	}
	return asked
}

// has reports whether a field of the body holds at least what is wanted, or a parameter spells it.
func (r request) has(field string, wanted any) bool {
	body, _ := r.body.(map[string]any)
	if got, ok := body[field]; ok && len(jsonvalue.Diff(wanted, got, true, 0)) == 0 {
		return true
	}
	got, ok := r.query[field]
	return ok && slices.EqualFunc(asList(wanted), asList(got), func(a, b any) bool { return jsonvalue.Text(a) == b })
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
