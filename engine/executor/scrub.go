package executor

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

const (
	secretMask = "[secret]"
	// Shorter pieces of a secret URL are words such as "services", which honest data may hold.
	shortestURLToken = 12
)

// scrubber removes secrets from what a backend or the network says. They are kept longest first,
// so that a secret which holds another is removed whole.
type scrubber []string

func (s *scrubber) add(secret string) {
	secret = strings.TrimSpace(secret)
	*s = append(append(*s, secret), urlTokens(secret)...)
	*s = slices.DeleteFunc(*s, func(known string) bool { return known == "" })
	slices.SortFunc(*s, func(a, b string) int { return len(b) - len(a) })
}

// urlTokens returns the parts of a secret URL, such as a webhook's, that may be echoed alone.
func urlTokens(secret string) []string {
	address, err := url.Parse(secret)
	if err != nil || address.Host == "" {
		return nil
	}
	tokens := append(strings.Split(address.Path, "/"), address.Host, address.Path, address.RawQuery)
	for _, values := range address.Query() {
		tokens = append(tokens, values...)
	}
	password, _ := address.User.Password()
	return append(slices.DeleteFunc(tokens, func(token string) bool { return len(token) < shortestURLToken }), password)
}

func (s scrubber) text(text string) string {
	for _, secret := range s {
		text = masked(text, secret)
	}
	return text
}

func (s scrubber) finds(text string) bool { return s.text(text) != text }

// value scrubs a jsonvalue, which it may change in place.
func (s scrubber) value(value any) any {
	if len(s) == 0 {
		return value
	}
	switch value := value.(type) {
	case nil, bool:
		return value
	case string:
		return s.text(value)
	case []any:
		for i, item := range value {
			value[i] = s.value(item)
		}
		return value
	case map[string]any:
		clean := make(map[string]any, len(value))
		for key, item := range value {
			clean[s.text(key)] = s.value(item)
		}
		return clean
	default:
		if slices.Contains(s, jsonvalue.Text(value)) {
			return secretMask
		}
		return value
	}
}

func masked(text, secret string) string {
	var clean strings.Builder
	copied := 0
	for at := 0; at < len(text); at++ {
		if length, found := echoLength(text[at:], secret); found {
			clean.WriteString(text[copied:at])
			clean.WriteString(secretMask)
			copied = at + length
			at = copied - 1
		}
	}
	if copied == 0 {
		return text
	}
	return clean.String() + text[copied:]
}

// echoLength measures the secret at the start of text. Encoders differ on what they escape,
// so each character may be plain or escaped, whatever its neighbours are.
func echoLength(text, secret string) (length int, found bool) {
	if secret == "" || text == "" {
		return 0, secret == ""
	}
	if plain, width := unescape(text); width > 0 && strings.HasPrefix(secret, plain) {
		if rest, found := echoLength(text[width:], secret[len(plain):]); found {
			return width + rest, true
		}
	}
	if text[0] != secret[0] {
		return 0, false
	}
	rest, found := echoLength(text[1:], secret[1:])
	return 1 + rest, found
}

// unescape reads one URL, JSON or HTML escape at the start of text. The width is zero if there is none.
func unescape(text string) (plain string, width int) {
	switch text[0] {
	case '+':
		return " ", 1
	case '%':
		if decoded, err := hex.DecodeString(text[1:min(3, len(text))]); err == nil && len(decoded) == 1 {
			return string(decoded), 3
		}
	case '\\':
		for _, width := range []int{len(`\n`), len(`\u0000`), len(`\ud800\udc00`)} {
			if width <= len(text) && json.Unmarshal([]byte(`"`+text[:width]+`"`), &plain) == nil && plain != "\uFFFD" {
				return plain, width
			}
		}
	case '&':
		width = strings.IndexByte(text[:min(len("&#x10ffff;"), len(text))], ';') + 1
		return html.UnescapeString(text[:width]), width
	}
	return "", 0
}
