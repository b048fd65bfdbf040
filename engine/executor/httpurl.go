package executor

import (
	"errors"
	"fmt"
	"net/url"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// urlTemplate is a URL in three parts, since each escapes values in its own way.
type urlTemplate struct {
	base        *expr.Template // the scheme and host, and any path that a variable brings; it never reads input
	path, query *expr.Template
	written     string // without the query
	writtenBase string
	fields      map[string]bool // the input fields that it reads
}

func (p *parser) url(node *document.Node) urlTemplate {
	known := len(p.problems)
	whole := p.requestTemplate(node)
	if len(p.problems) > known {
		return urlTemplate{}
	}
	written, query := cutOutsideExpressions(strings.TrimSpace(node.Text), '?')
	base, path := cutOutsideExpressions(written, '/')
	u := urlTemplate{
		base:        p.requestTemplate(textNode(base, node.At)),
		path:        p.requestTemplate(textNode(path, node.At)),
		query:       p.requestTemplate(textNode(strings.TrimPrefix(query, "?"), node.At)),
		written:     written,
		writtenBase: base,
		fields:      map[string]bool{},
	}
	if reads(u.base, inputName) {
		p.problems.Addf(node.At, "url: input cannot choose the scheme or host; put it after a /, and the host in the url or in vars")
	} else if parsed, err := url.Parse(base); !strings.Contains(base, "${") && (err != nil || !isWeb(parsed)) {
		p.problems.Addf(node.At, "url %q must start with http:// or https:// and a host", node.Text)
	}
	for _, reference := range whole.References() {
		if len(reference.Path) > 1 && reference.Path[0] == inputName {
			u.fields[reference.Path[1]] = true
		}
	}
	return u
}

// cutOutsideExpressions splits a valid template before the first mark that is neither part of
// "://" nor inside an expression, which is where the text so far is a valid template too.
func cutOutsideExpressions(text string, mark byte) (before, from string) {
	for at := 0; at < len(text); at++ {
		if strings.HasPrefix(text[at:], "://") {
			at += len("//")
		} else if text[at] == mark {
			if _, problems := expr.CompileTemplate(&document.Node{Kind: document.String, Text: text[:at]}, requestNames(), nil); len(problems) == 0 {
				return text[:at], text[at:]
			}
		}
	}
	return text, ""
}

// evalBase returns nil unless the base is a web address.
func (u urlTemplate) evalBase(scope expr.Scope) *url.URL {
	text, err := evalText(u.base, scope, nil)
	if err != nil {
		return nil
	}
	base, err := url.Parse(strings.TrimSpace(text))
	if err != nil || !isWeb(base) {
		return nil
	}
	return base
}

// emptyInput holds the place of empty input in a path until the segments have been checked.
const emptyInput = "\x00"

// extend adds the path and the query to the base, and then more of the query.
func (u urlTemplate) extend(base *url.URL, scope expr.Scope, more url.Values) error {
	path, err := evalText(u.path, scope, escapeInPath)
	if err != nil {
		return err
	}
	// Servers resolve these, escaped or not: /orders/${input.id} must never become /orders or /.
	for segment := range strings.SplitSeq(path, "/") {
		if text := strings.ReplaceAll(segment, emptyInput, ""); text == "." || text == ".." || text == "" && segment != "" {
			return fmt.Errorf("%q cannot be a segment of the path", text)
		}
	}
	if path != "" {
		base.RawPath = strings.TrimSuffix(base.EscapedPath(), "/") + escapeStrays(strings.ReplaceAll(path, emptyInput, ""))
		if base.Path, err = url.PathUnescape(base.RawPath); err != nil {
			return errors.New("the path has a % that starts no escape; write a percent sign as %25")
		}
	}
	query, err := evalText(u.query, scope, func(_ expr.Reference, text string) string { return url.QueryEscape(text) })
	for _, part := range []string{query, more.Encode()} {
		if base.RawQuery != "" && part != "" {
			base.RawQuery += "&"
		}
		base.RawQuery += part
	}
	base.RawQuery = escapeStrays(base.RawQuery)
	return err
}

// escapeInPath lets only a variable or a secret span several segments.
func escapeInPath(reference expr.Reference, text string) string {
	escaped := url.PathEscape(text)
	switch {
	case len(reference.Path) > 0 && reference.Path[0] != inputName:
		return strings.ReplaceAll(escaped, "%2F", "/")
	case text == "":
		return emptyInput
	default:
		return escaped
	}
}

// escapeStrays escapes what an author wrote but a URL cannot hold. One such character would make
// net/url escape the path afresh, and so turn the input's %2F back into a slash.
func escapeStrays(text string) string {
	var escaped strings.Builder
	for _, b := range []byte(text) {
		if b <= ' ' || b > '~' || strings.IndexByte("\"#<>?\\^`{|}", b) >= 0 {
			fmt.Fprintf(&escaped, "%%%02X", b)
		} else {
			escaped.WriteByte(b)
		}
	}
	return escaped.String()
}

// evalText evaluates a template as text, in which null is empty.
func evalText(template *expr.Template, scope expr.Scope, escape func(expr.Reference, string) string) (string, error) {
	value, err := template.EvalEscaped(scope, escape)
	if err != nil || value == nil {
		return "", err
	}
	text, isText := value.(string)
	if !isText {
		if text = jsonvalue.Text(value); escape != nil {
			text = escape(expr.Reference{}, text)
		}
	}
	return text, nil
}
