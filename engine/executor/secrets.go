package executor

import (
	"bytes"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// Privacy is what a project says of its variables and files.
type Privacy struct {
	// PlainVariables are not secret. Any other that a skill takes from the process environment is.
	PlainVariables []string
	// Project is the project's folder, and Files are those that no confined program may read, such as the task store.
	Project string
	Files   []string
}

// shortestSecret leaves out values such as 1 and off. Anyone can guess them, and honest data is full of them.
const shortestSecret = 4

var credentialName = lazy.Regexp(`(?i)key|token|secret|passw|credential|auth`)

// secrets are the values that one call, or one MCP server, took from the process environment.
// The embedded masker has them all, for messages and logs.
//
// A credential is also taken out of the data, so that no later step can send it on. Any other value may be there
// for a good reason, as a region's name is. It stays, and the engine masks it wherever the data is shown or stored.
type secrets struct {
	secret.Masker
	credentials secret.Masker
	others      []string
}

// addCredential notes a secret that is known to be one. A short one could be in the data by chance, so it stays there.
func (s *secrets) addCredential(value string) {
	if len(value) < secret.ShortestKey {
		s.addOther(value)
		return
	}
	s.Add(value)
	s.credentials.Add(value)
}

// noteCall notes the secrets in a call's input, so that they are masked before a message is cut short.
func (s *secrets) noteCall(call Call) {
	if len(call.Secrets) > 0 {
		s.Add(call.Secrets...)
	}
}

func (s *secrets) addOther(value string) {
	s.Add(value)
	s.others = append(s.others, value)
}

// addVariable notes a variable that is passed on to a program.
func (s *secrets) addVariable(name, value string, privacy Privacy) {
	switch value = strings.TrimSpace(value); {
	case slices.Contains(privacy.PlainVariables, name), secret.IsMachineVariable(name), isSetting(value):
	case credentialName().MatchString(name), holdsPassword(value):
		s.addCredential(value)
	default:
		s.addOther(value)
	}
}

func isSetting(value string) bool {
	return len(value) < shortestSecret || strings.EqualFold(value, "true") || strings.EqualFold(value, "false")
}

func holdsPassword(value string) bool {
	address, err := url.Parse(value)
	return err == nil && address.User != nil
}

// attachTo tells the engine what it needs to know of the secrets in a call's result.
func (s *secrets) attachTo(result Result) Result {
	if result.Error != nil {
		result.Masked = s.UnlessEmpty()
		return result
	}
	for _, value := range s.others {
		hide := secret.Masker{Shortest: secret.ShortestInText}
		hide.Add(value)
		if !bytes.Equal(jsonvalue.Encode(hide.Value(result.Data)), jsonvalue.Encode(result.Data)) {
			result.Secrets = append(result.Secrets, value)
		}
	}
	return result
}
