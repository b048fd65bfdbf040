package stub

import (
	"bytes"
	"io"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const largestRequest = 16 << 20

// request is what a reply may look at.
type request struct {
	path   string
	query  map[string]any // text, or a list of it for a repeated parameter
	body   any            // a jsonvalue: {} if empty, and text if it is neither JSON nor a form
	isForm bool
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
	asked := request{path: r.URL.Path, query: fieldsOf(r.URL.Query()), body: map[string]any{}}
	if len(raw) > 0 {
		var err error
		if asked.body, err = jsonvalue.Decode(raw); err != nil {
			asked.body = string(raw)
			if form := formOf(r.Header.Get("Content-Type"), raw); form != nil {
				asked.body, asked.isForm = form, true
			}
		}
	}
	return asked
}

// fieldsOf gives each name its text, or a list if it is repeated.
func fieldsOf(values url.Values) map[string]any {
	fields := map[string]any{}
	for name, texts := range values {
		for _, text := range texts {
			addField(fields, name, text)
		}
	}
	return fields
}

func addField(fields map[string]any, name string, value any) {
	if earlier, repeated := fields[name]; repeated {
		value = append(asList(earlier), value)
	}
	fields[name] = value
}

// formOf returns the fields of a form, or nil for any other body.
func formOf(contentType string, raw []byte) map[string]any {
	kind, settings, _ := mime.ParseMediaType(contentType)
	// Some clients give any text this type.
	looksEncoded := bytes.Contains(raw, []byte("=")) && !bytes.ContainsAny(raw, " <\n")
	if kind == "application/x-www-form-urlencoded" && looksEncoded {
		if values, err := url.ParseQuery(string(raw)); err == nil {
			return fieldsOf(values)
		}
	}
	if kind != "multipart/form-data" {
		return nil
	}
	fields, parts := map[string]any{}, multipart.NewReader(bytes.NewReader(raw), settings["boundary"])
	for {
		part, err := parts.NextPart()
		if err == io.EOF { // a body that is cut off gives a wrapped EOF
			return fields
		} else if err != nil {
			return nil
		}
		content, _ := io.ReadAll(part) // the next part reports a body that is cut off
		var value any = strings.ToValidUTF8(string(content), "\uFFFD")
		if name := part.FileName(); name != "" {
			value = map[string]any{
				"filename": name, "type": part.Header.Get("Content-Type"), "size": float64(len(content)), "text": value,
			}
		}
		addField(fields, part.FormName(), value)
	}
}

// has reports whether a field of the body holds at least what is wanted, or a parameter spells it.
func (r request) has(field string, wanted any) bool {
	body, _ := r.body.(map[string]any)
	if got, ok := body[field]; ok && len(jsonvalue.Diff(wanted, got, true, 0)) == 0 {
		return true
	}
	spells := func(got any) bool {
		return slices.EqualFunc(asList(wanted), asList(got), func(a, b any) bool { return jsonvalue.Text(a) == b })
	}
	return spells(r.query[field]) || r.isForm && spells(body[field])
}

func asList(value any) []any {
	if list, ok := value.([]any); ok {
		return list
	}
	return []any{value}
}
