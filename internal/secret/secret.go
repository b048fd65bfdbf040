// Package secret masks known secrets wherever text or data echoes them, plain or escaped.
package secret

import (
	"cmp"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const (
	// ShortestKey is the Shortest for API keys. A shorter one is a placeholder such as "ollama",
	// and masking it would damage ordinary words.
	ShortestKey = 8
	// ShortestInText is the Shortest for values in a task's data.
	ShortestInText = 3
	// Shorter parts of a secret URL are words such as "services", which honest data may hold.
	shortestURLPart = 12
	// overlap is how far from the end of one secret another may start and still be found.
	overlap = 256
)

// Masker hides a set of secrets. The zero value is ready. Once all are added, it is safe for concurrent use.
type Masker struct {
	Mark string // stands in for a secret; empty means "[secret]"
	// Shortest is the length below which a secret is masked only as a whole value. Within text it would match by chance.
	Shortest int
	// Flags names the fields whose true or false is secret, since those cannot be told by value.
	Flags map[string]bool

	secrets []string  // sorted
	starts  [256]bool // the bytes with which a secret may start
}

// ForKeys returns a masker for API keys.
func ForKeys(keys ...string) *Masker {
	m := &Masker{Mark: "[key]", Shortest: ShortestKey}
	m.Add(keys...)
	return m
}

// Add notes more secrets. A copy of the masker that was made earlier does not get them.
func (m *Masker) Add(secrets ...string) {
	all := slices.Clone(m.secrets)
	for _, secret := range secrets {
		secret = cmp.Or(strings.TrimSpace(secret), secret)
		all = append(append(all, secret), urlParts(secret)...)
	}
	slices.Sort(all)
	m.secrets = slices.DeleteFunc(slices.Compact(all), func(secret string) bool { return secret == "" })
	for _, secret := range m.secrets {
		m.starts[secret[0]] = true
	}
	for _, escape := range []byte(escapeStarts) {
		m.starts[escape] = true
	}
}

// urlParts returns the parts of a secret URL, such as a webhook's, that may be echoed alone.
func urlParts(secret string) []string {
	if !strings.Contains(secret, "//") {
		return nil
	}
	address, err := url.Parse(secret)
	if err != nil || address.Host == "" {
		return nil
	}
	parts := append(strings.Split(address.Path, "/"), address.Host, address.Path, address.RawQuery)
	for _, values := range address.Query() {
		parts = append(parts, values...)
	}
	password, _ := address.User.Password()
	return append(slices.DeleteFunc(parts, func(part string) bool { return len(part) < shortestURLPart }), password)
}

// UnlessEmpty returns a copy of the masker, or nil if it has no secret.
func (m *Masker) UnlessEmpty() *Masker {
	if len(m.secrets) == 0 {
		return nil
	}
	return new(*m)
}

func (m *Masker) mark() string { return cmp.Or(m.Mark, "[secret]") }

// Text masks every secret in a text. Secrets that overlap become one mark.
func (m *Masker) Text(text string) string {
	if len(m.secrets) == 0 {
		return text
	}
	var clean strings.Builder
	done := 0 // all before it is copied or masked
	for at := 0; at < len(text); at++ {
		if !m.starts[text[at]] {
			continue
		}
		search := search{text: text, shortest: m.Shortest}
		if search.follow(at, m.secrets, 0); search.end <= max(at, done) {
			continue
		}
		if at >= done {
			clean.WriteString(text[done:at])
			clean.WriteString(m.mark())
		}
		done, at = search.end, max(at, search.end-overlap)
	}
	if done == 0 {
		return text
	}
	return clean.String() + text[done:]
}

// Bytes is Text for a body, which it leaves as it is.
func (m *Masker) Bytes(body []byte) []byte {
	if len(m.secrets) == 0 {
		return body
	}
	text := string(body)
	if clean := m.Text(text); clean != text {
		return []byte(clean)
	}
	return body
}

// Finds reports whether a text holds a secret.
func (m *Masker) Finds(text string) bool { return m.Text(text) != text }

// Value returns a masked copy of a jsonvalue, keys included.
func (m *Masker) Value(value any) any {
	if len(m.secrets)+len(m.Flags) == 0 {
		return jsonvalue.Copy(value)
	}
	return m.field("", value)
}

func (m *Masker) field(name string, value any) any {
	switch value := value.(type) {
	case nil:
		return nil
	case bool:
		if m.Flags[name] {
			return m.mark()
		}
		return value
	case []any:
		items := make([]any, len(value))
		for i, item := range value {
			items[i] = m.field(name, item)
		}
		return items
	case map[string]any:
		fields := make(map[string]any, len(value))
		for key, field := range value {
			fields[m.Text(key)] = m.field(key, field)
		}
		return fields
	}
	whole := jsonvalue.Text(value)
	if _, found := slices.BinarySearch(m.secrets, cmp.Or(strings.TrimSpace(whole), whole)); found {
		return m.mark()
	}
	if text, isText := value.(string); isText {
		return m.Text(text)
	}
	return value
}
