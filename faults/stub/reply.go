package stub

import (
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// reply is one declared answer of a route.
type reply struct {
	at      problem.Position
	match   map[string]any // nil for any request
	when    *expr.Expr
	status  int
	headers map[string]string
	json    *expr.Template // nil for no body
}

func (l *loader) reply(node *document.Node) reply {
	written := struct {
		Match   *document.Node    `json:"match"`
		When    string            `json:"when"`
		Status  int               `json:"status"`
		Headers map[string]string `json:"headers"`
		JSON    *document.Node    `json:"json"`
	}{Status: http.StatusOK}
	l.decode(node, &written)
	r := reply{at: node.At, status: written.Status, headers: written.Headers}
	if r.status < 200 || r.status > 599 {
		l.problems.Addf(node.Get("status").At, "status must be from 200 to 599, not %d", r.status)
	}
	if written.Match != nil {
		value, err := jsonvalue.Decode(written.Match.JSON())
		l.problems.Add(written.Match.At, err)
		if r.match, _ = value.(map[string]any); written.Match.Kind != document.Map {
			l.problems.Addf(written.Match.At, "match must be a map, not %s", written.Match.Kind)
		}
	}
	if source := strings.TrimSpace(written.When); source != "" {
		var err error
		if r.when, err = expr.CompileCondition(source, requestNames()); err != nil {
			l.problems.Addf(node.Get("when").At, "when: %v", err)
		}
	}
	var problems problem.List
	r.json, problems = expr.CompileTemplate(written.JSON, requestNames(), nil)
	l.problems = append(l.problems, problems...)
	return r
}

func (r reply) applies(asked request) (bool, error) {
	for field, wanted := range r.match {
		if !asked.has(field, wanted) {
			return false, nil
		}
	}
	if r.when == nil {
		return true, nil
	}
	return r.when.Bool(asked.lookup)
}

func (r reply) answer(asked request) answer {
	given := answer{status: r.status, headers: r.headers}
	if r.json != nil {
		value, err := r.json.Eval(asked.lookup)
		if err != nil {
			return refusal(statusBrokenStub, "%s: json: %v", r.at, err)
		}
		given.body = jsonvalue.Encode(value)
	}
	return given
}
