package executor

import (
	"encoding/base64"
	"errors"
	"maps"
	"net/http"
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// request is one HTTP request: the first of an attempt, or one that a redirect asks for.
type request struct {
	method     string
	url        *url.URL
	header     http.Header
	body       []byte // nil for none
	secretBody bool
	write      bool // it must be sent at most once
}

func (a *httpAttempt) firstRequest(declared *Spec) (request, *failure.Failure) {
	scope, failed := a.env.scope(declared, a.call, &a.secrets)
	if failed != nil {
		return request{}, failed
	}
	first := request{
		method:     a.spec.method,
		url:        a.spec.url.evalBase(scope),
		header:     http.Header{"Accept": {"application/json"}, "User-Agent": {"skilldrill"}},
		secretBody: a.spec.secretBody,
		write:      a.call.IdempotencyKey != "" || !onlyReads(a.spec.method) && !a.spec.readOnly,
	}
	if stub := a.env.Stub; stub != nil {
		if first.url == nil {
			first.url = &url.URL{} // a placeholder stood for it
		}
		first.url.Scheme, first.url.Host, first.url.User = stub.Scheme, stub.Host, nil
		first.header.Set(SkillHeader, declared.skill)
	}
	if first.url == nil {
		return first, failure.New(failure.Misconfigured,
			"the url %s, once filled in, does not start with http:// or https:// and a host", a.spec.url.written)
	}
	if a.call.IdempotencyKey != "" {
		first.header.Set("Idempotency-Key", a.call.IdempotencyKey)
	}
	a.moveUserToHeader(first)
	if err := a.fill(&first, scope); err != nil {
		return first, failure.New(failure.InvalidInput, "the request cannot be made%s", a.env.detail(err.Error()))
	}
	return first, a.setHeaders(first.header, scope)
}

func (a *httpAttempt) moveUserToHeader(r request) {
	if r.url.User == nil {
		return
	}
	credentials := basicCredentials(r.url.User)
	a.secrets.addCredential(credentials)
	r.header.Set("Authorization", "Basic "+credentials)
	r.url.User = nil
}

func basicCredentials(user *url.Userinfo) string {
	password, _ := user.Password()
	return base64.StdEncoding.EncodeToString([]byte(user.Username() + ":" + password))
}

// fill sets the path, the query and the body. By default the input is the body, or the query
// if the method takes no body.
func (a *httpAttempt) fill(r *request, scope expr.Scope) error {
	query, queryErr := evalValues("query", a.spec.query, scope)
	body, bodyErr := a.spec.body.Eval(scope)
	if err := errors.Join(queryErr, bodyErr); err != nil {
		return err
	}
	contentType := "application/json"
	switch {
	case a.spec.form != nil:
		if r.body, contentType, bodyErr = a.spec.form.encode(scope, a.env); bodyErr != nil {
			return bodyErr
		}
	case a.spec.body != nil:
		r.body = jsonvalue.Encode(body)
	case !onlyReads(r.method) && r.method != http.MethodDelete:
		r.body = jsonvalue.Encode(a.call.Input)
	case a.spec.query == nil:
		unused := maps.Clone(a.call.Input)
		maps.DeleteFunc(unused, func(field string, _ any) bool { return a.spec.url.fields[field] })
		query = queryValues(unused)
	}
	if r.body != nil {
		r.header.Set("Content-Type", contentType)
	}
	return a.spec.url.extend(r.url, scope, query)
}

// queryValues repeats a parameter for each item of a list, and leaves out null.
func queryValues(parameters map[string]any) url.Values {
	values := url.Values{}
	for name, value := range parameters {
		items, isList := value.([]any)
		if !isList {
			items = []any{value}
		}
		for _, item := range items {
			if item != nil {
				values.Add(name, jsonvalue.Text(item))
			}
		}
	}
	return values
}

func (a *httpAttempt) setHeaders(headers http.Header, scope expr.Scope) *failure.Failure {
	for _, declared := range a.spec.headers {
		value, err := evalText(declared.value, scope, nil)
		if value = strings.TrimSpace(value); err == nil && !strings.ContainsFunc(value, breaksHeaderValue) {
			if value != "" {
				headers.Set(declared.name, value)
			}
			continue
		}
		kind := failure.Misconfigured
		if reads(declared.value, inputName) {
			kind = failure.InvalidInput
		}
		if err != nil {
			return failure.New(kind, "the header %s cannot be made%s", declared.name, a.env.detail(err.Error()))
		}
		return failure.New(kind, "the header %s cannot hold a line break or control character", declared.name)
	}
	return nil
}

func breaksHeaderValue(r rune) bool { return r < ' ' && r != '\t' || r == '\x7f' }
