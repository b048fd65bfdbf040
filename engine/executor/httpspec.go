package executor

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

type httpSpec struct {
	method        string
	url           urlTemplate
	headers       []header
	query, body   *expr.Template // nil if undeclared
	form          *formSpec      // nil unless the body is one
	hosts         []string
	reply         *expr.Template
	errorWhen     *expr.Expr
	secretBody    bool
	secretHeaders []string
	readOnly      bool // by the skill's scope, whatever the method
}

type header struct {
	name  string
	value *expr.Template
}

func (p *parser) http(node *document.Node) *httpSpec {
	var written struct {
		writtenForm
		URL       *document.Node   `json:"url"`
		Method    string           `json:"method"`
		Headers   *document.Node   `json:"headers"`
		Query     *document.Node   `json:"query"`
		Body      *document.Node   `json:"body"`
		Hosts     []*document.Node `json:"hosts"`
		Reply     *document.Node   `json:"reply"`
		ErrorWhen *document.Node   `json:"error_when"`
	}
	p.decode(node, &written)
	spec := &httpSpec{
		method:    cmp.Or(strings.ToUpper(written.Method), http.MethodPost),
		query:     p.requestTemplate(written.Query),
		body:      p.requestTemplate(written.Body),
		reply:     p.template(written.Reply, bodyName, statusName, inputName),
		errorWhen: p.errorWhen(written.ErrorWhen),
		readOnly:  p.skill.Manifest.Scope == skills.ScopeReadOnly,
	}
	spec.form = p.form(written.writtenForm)
	spec.secretBody = reads(spec.body, secretName) || spec.form != nil && reads(spec.form.fields, secretName)
	if spec.form != nil && written.Body != nil {
		p.problems.Addf(written.Body.At, "give body, which is sent as JSON, or form and files, not both")
	}
	if written.URL == nil || written.URL.Kind != document.String {
		p.problems.Addf(p.spec.At, "http needs a url")
	} else {
		spec.url = p.url(written.URL)
	}
	methods := []string{http.MethodGet, http.MethodHead, http.MethodPost, http.MethodPut, http.MethodPatch, http.MethodDelete}
	if !slices.Contains(methods, spec.method) {
		p.problems.Addf(node.Get("method").At, "unknown method %q%s", written.Method, problem.Suggest(spec.method, methods))
	}
	if body := cmp.Or(written.Body, written.Form, written.Files); body != nil && onlyReads(spec.method) {
		p.problems.Addf(body.At, "%s sends no body; use query", spec.method)
	}
	if written.Query != nil && written.Query.Kind != document.Map && spec.query.Type() != "" {
		p.problems.Addf(written.Query.At, "query must be a map, not %s", written.Query.Kind)
	}
	p.headers(written.Headers, spec)
	if own := written.Headers.Get("Content-Type"); own != nil && written.Files != nil {
		p.problems.Addf(own.At, "with files, Content-Type holds the boundary between the parts, and cannot be set")
	}
	for _, host := range written.Hosts {
		if parsed, err := url.Parse("//" + host.Text); err != nil || parsed.Host != host.Text || host.Text == "" || strings.ContainsAny(host.Text, "*$") {
			p.problems.Addf(host.At, "hosts: %s is not a host, such as example.com or example.com:8443", host.Quoted())
		}
		spec.hosts = append(spec.hosts, host.Text)
	}
	return spec
}

func requestNames() []string { return []string{inputName, varsName, secretName} }

func (p *parser) requestTemplate(node *document.Node) *expr.Template {
	return p.template(node, requestNames()...)
}

func (p *parser) headers(node *document.Node, spec *httpSpec) {
	if node == nil {
		return
	}
	if node.Kind != document.Map {
		p.problems.Addf(node.At, "headers must be a map, not %s", node.Kind)
	}
	for _, field := range node.Fields {
		name, value := http.CanonicalHeaderKey(field.Key), field.Value
		switch {
		case name == "" || strings.ContainsFunc(name, breaksHeaderName):
			p.problems.Addf(field.At, "%q is not the name of a header", field.Key)
		case slices.Contains([]string{"Host", "Content-Length", "Transfer-Encoding", SkillHeader}, name):
			p.problems.Addf(field.At, "the header %s cannot be set", name)
		case value.Kind == document.Map, value.Kind == document.List:
			p.problems.Addf(field.At, "the header %s must be text, not %s", name, value.Kind)
		case value.Kind == document.Number:
			value = textNode(value.Text, value.At) // a version 1.10 stays 1.10
		}
		template := p.requestTemplate(value)
		spec.headers = append(spec.headers, header{name: name, value: template})
		if reads(template, secretName) {
			spec.secretHeaders = append(spec.secretHeaders, name)
		}
	}
}

func breaksHeaderName(r rune) bool {
	return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r)
}

func (p *parser) errorWhen(node *document.Node) *expr.Expr {
	if node == nil {
		return nil
	}
	condition, err := expr.CompileCondition(node.Text, []string{bodyName, statusName, inputName})
	if err != nil {
		p.problems.Addf(node.At, "error_when: %v", err)
		return nil
	}
	for _, path := range condition.Paths() {
		p.reference(path, node.At)
	}
	return condition
}

func textNode(text string, at problem.Position) *document.Node {
	return &document.Node{Kind: document.String, Text: text, At: at}
}
