package ledger

import (
	"bytes"
	"io"
	"maps"
	"mime"
	"mime/multipart"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Content is all that a write said, unmasked. It stays in memory, and is read only when writes are compared.
type Content struct {
	Path, Query string
	Tool        string // for MCP, whose Body is the arguments
	Operation   string // see OperationOf
	Type        string // the Content-Type header
	Body        []byte
	HonoursKey  bool // its backend would answer a repeated idempotency key with the first reply
	// Mask hides the credentials of the request in a field's value.
	Mask func(field, value string) string

	parsed parsed
}

var operationHeader = lazy.Regexp(`(?i)(^|-|soap)(action|operation|target|method(-override)?)$`)

// OperationOf returns the headers by which some services choose what to do at one address, such as SOAPAction.
func OperationOf(headers http.Header) string {
	var values []string
	for name := range headers {
		if operationHeader().MatchString(name) {
			values = append(values, name+": "+headers.Get(name))
		}
	}
	slices.Sort(values)
	return strings.Join(values, ", ")
}

// The names of the fields that are no part of the body begin with these.
const (
	pathPrefix  = "path segment "
	queryPrefix = "query "
)

// fields are the values of a request by name, such as "items[0].sku", in whatever order and spacing they were sent.
type fields map[string]string

func (f fields) names() []string { return slices.Sorted(maps.Keys(f)) }

func (c *Content) fields() fields {
	f := fields{}
	for i, segment := range strings.FieldsFunc(c.Path, func(r rune) bool { return r == '/' }) {
		f[pathPrefix+strconv.Itoa(i+1)] = segment
	}
	if !f.addForm(queryPrefix, c.Query) {
		f[queryPrefix+"text"] = c.Query
	}
	if c.Operation != "" {
		f["operation header"] = c.Operation
	}
	if len(c.Body) > 0 && !f.addBody(c.Type, c.Body) {
		f["body"] = strings.Join(strings.Fields(string(c.Body)), " ")
	}
	return f
}

// addBody tries JSON whatever the type says, since many clients label it as a form.
func (f fields) addBody(contentType string, body []byte) (understood bool) {
	if value, err := jsonvalue.Decode(body); err == nil {
		f.add("", value)
		return true
	}
	if kind, settings, _ := mime.ParseMediaType(contentType); strings.HasPrefix(kind, "multipart/") {
		return f.addParts(multipart.NewReader(bytes.NewReader(body), settings["boundary"]))
	}
	return bytes.Contains(body, []byte("=")) && !bytes.ContainsAny(body, " <\n") && f.addForm("", string(body))
}

func (f fields) addParts(parts *multipart.Reader) (understood bool) {
	for i := 0; ; i++ {
		part, err := parts.NextPart()
		if err != nil {
			return err == io.EOF //nolint:errorlint // A body that is cut off gives a wrapped EOF.
		}
		text, err := io.ReadAll(part)
		if err != nil {
			return false
		}
		name := part.FormName()
		if _, taken := f[name]; taken || name == "" {
			name += "[" + strconv.Itoa(i) + "]"
		}
		f.add(name, string(text))
	}
}

func (f fields) addForm(prefix, text string) (understood bool) {
	form, err := url.ParseQuery(text)
	if err != nil {
		return false
	}
	for name, values := range form {
		f.add(prefix+name, values[0])
		for i, value := range values[1:] {
			f.add(prefix+name+"["+strconv.Itoa(i+1)+"]", value)
		}
	}
	return true
}

func (f fields) add(name string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, inner := range value {
			f.add(strings.TrimPrefix(name+"."+key, "."), inner)
		}
	case []any:
		for i, item := range value {
			f.add(name+"["+strconv.Itoa(i)+"]", item)
		}
	case string:
		if !strings.HasPrefix(value, "{") {
			f[name] = value
		} else if inner, err := jsonvalue.Decode([]byte(value)); err == nil {
			f.add(name, inner)
		} else {
			f[name] = value
		}
	default:
		f[name] = jsonvalue.Text(value)
	}
}

// Difference is a field that two requests do not share. A value is empty where the field is absent.
type Difference struct {
	Field  string `json:"field"`
	First  string `json:"first"`
	Second string `json:"second"`
}

// Differences compares two writes field by field. The values are not masked.
func (c *Content) Differences(second *Content) (found []Difference) {
	a, b := c.parse().fields, second.parse().fields
	both := maps.Clone(a)
	maps.Copy(both, b)
	for _, name := range both.names() {
		if a[name] != b[name] {
			found = append(found, Difference{Field: name, First: a[name], Second: b[name]})
		}
	}
	return found
}

// Resembles reports whether two writes have anything in common beyond their path.
func (c *Content) Resembles(second *Content) bool {
	own, others := c.parse(), second.parse().fields
	for name, value := range own.fields {
		if !strings.HasPrefix(name, pathPrefix) && strings.Contains(others[name], value) {
			return true
		}
	}
	return own.plain.Payload == ""
}

// WordsFrom counts the words of a write's values that are also in an earlier write or in the reply to it.
func (c *Content) WordsFrom(earlier *Entry) (count int) {
	known := earlier.Content.parse().fields.words()
	maps.Copy(known, fields{"": earlier.Reply}.words())
	for word := range c.parse().fields.words() {
		if known[word] {
			count++
		}
	}
	return count
}

func (f fields) words() map[string]bool {
	words := map[string]bool{}
	for _, value := range f {
		for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return !unicode.In(r, unicode.L, unicode.N) }) {
			words[word] = true
		}
	}
	return words
}

// Holds reports whether some field has a text in it.
func (c *Content) Holds(text string) bool {
	for _, value := range c.parse().fields {
		if strings.Contains(value, text) {
			return true
		}
	}
	return false
}
