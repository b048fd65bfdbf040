package faults

import (
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/secret"
)

const secretName = `[\w-]*(?:token|secret|password|passwd|authorization|credentials?|(?:api|access|private)[_-]?key)`

// secretField finds the value of a field that is named like a credential, in JSON (also when
// quoted inside other JSON) or in a form.
var secretField = lazy.Regexp(`(?i)("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)*` +
	`|(\\"` + secretName + `\\"\s*:\s*\\")(?:[^"\\]|\\[^"])*` +
	`|((?:^|[&?])` + secretName + `=)[^&"\\\s]*`)

// secretsOf finds the credentials in a request's headers and query, which a body may echo.
func secretsOf(r *http.Request) secret.Masker {
	found := secret.Masker{Shortest: secret.ShortestKey}
	add := func(fields map[string][]string) {
		for name, values := range fields {
			if strings.HasSuffix(name, keyHeader) || !hintsAtSecret(name) {
				continue
			}
			for _, value := range values {
				// The last word leaves out a scheme such as Bearer.
				found.Add(value[strings.LastIndexByte(value, ' ')+1:])
			}
		}
	}
	add(r.Header)
	if r.URL.RawQuery != "" {
		add(r.URL.Query())
	}
	return found
}

func hintsAtSecret(text string) bool {
	text = strings.ToLower(text)
	hints := []string{"auth", "token", "secret", "passw", "credential", "key", "cookie", "signature"}
	return slices.ContainsFunc(hints, func(hint string) bool { return strings.Contains(text, hint) })
}

// excerpt returns the start of a body, fit to be kept.
func excerpt(hide *secret.Masker, body []byte, longest int) string {
	body = hide.Bytes(body)
	text := strings.ToValidUTF8(string(body[:min(len(body), longest)]), "")
	if hintsAtSecret(text) { // far cheaper than the expression
		text = secretField().ReplaceAllString(text, "${1}${2}${3}[secret]")
	}
	return text
}

// personalField matches the names of fields that are too personal for a report, though they are no credentials.
var personalField = lazy.Regexp(`(?i)card|iban|(^|[^a-z])(pan|pin|otp|cv[vc]2?|ssn|sig|pwd|jwt)($|[^a-z])`)

// fieldMask hides the whole value of a field that is named like a secret, and a request's credentials in any other.
func fieldMask(hide secret.Masker) func(field, value string) string {
	return func(field, value string) string {
		named := hintsAtSecret(field) && !strings.Contains(strings.ToLower(field), "idempotency")
		if value != "" && (named || personalField().MatchString(field)) {
			return "[secret]"
		}
		return excerpt(&hide, []byte(value), largestBody)
	}
}
