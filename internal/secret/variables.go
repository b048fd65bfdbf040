package secret

import (
	"slices"
	"strings"
)

// MachineVariables names the environment variables that describe the machine. Programs need them, and none is secret.
func MachineVariables() []string {
	return strings.Fields("PATH HOME USER LANG LC_ALL TZ TMPDIR VIRTUAL_ENV PYTHONPATH SSL_CERT_FILE " +
		"SYSTEMROOT PATHEXT TEMP TMP USERPROFILE APPDATA LOCALAPPDATA")
}

// IsMachineVariable reports whether a name is among MachineVariables.
func IsMachineVariable(name string) bool { return slices.Contains(MachineVariables(), name) }

// OfEnvironment returns a masker for the values of some NAME=value pairs, less short ones and the machine's.
func OfEnvironment(variables []string) *Masker {
	var values []string
	for _, variable := range variables {
		if name, value, _ := strings.Cut(variable, "="); !IsMachineVariable(name) {
			values = append(values, value)
		}
	}
	m := &Masker{Shortest: ShortestKey}
	m.Add(values...)
	return m
}
