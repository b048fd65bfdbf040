package faults

import (
	"bytes"
	"net/http"
	"regexp"
	"slices"
	"strings"
)

const (
	masked = "[secret]"
	// A shorter value is a placeholder, and masking it would damage ordinary words.
	shortestSecret = 8
	secretName     = `[\w-]*(?:token|secret|password|passwd|authorization|credentials?|(?:api|access|private)[_-]?key)`
)

// secretField finds the value of a field that is named like a credential, in JSON (also when
// quoted inside other JSON) or in a form.
var secretField = regexp.MustCompile(`(?i)("` + secretName + `"\s*:\s*")(?:[^"\\]|\\.)*` +
	`|(\\"` + secretName + `\\"\s*:\s*\\")(?:[^"\\]|\\[^"])*` +
	`|((?:^|[&?])` + secretName + `=)[^&"\\\s]*`)

// secrets are the credentials in a request's headers and query, which a body may echo.
type secrets []string

func secretsOf(r *http.Request) (found secrets) {
	add := func(fields map[string][]string) {
		for name, values := range fields {
			if strings.HasSuffix(name, keyHeader) || !hintsAtSecret(name) {
				continue
			}
			for _, value := range values {
				// The last word leaves out a scheme such as Bearer.
				if value = value[strings.LastIndexByte(value, ' ')+1:]; len(value) >= shortestSecret {
					found = append(found, value)
				}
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

// mask returns the start of a body, fit to be kept.
func (s secrets) mask(body []byte, longest int) string {
	for _, secret := range s {
		if bytes.Contains(body, []byte(secret)) {
			body = bytes.ReplaceAll(body, []byte(secret), []byte(masked))
		}
	}
	text := strings.ToValidUTF8(string(body[:min(len(body), longest)]), "")
	if hintsAtSecret(text) { // far cheaper than the expression
		text = secretField.ReplaceAllString(text, "${1}${2}${3}"+masked)
	}
	return text
}
