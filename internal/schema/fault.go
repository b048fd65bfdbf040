package schema

import (
	"slices"
	"strings"

	"github.com/santhosh-tekuri/jsonschema/v5"
)

// fault is one thing wrong with a schema or a value.
type fault struct {
	pointer string // empty for the whole
	message string
}

type faults []fault

func (f faults) Error() string { return strings.Join(f.lines(), "; ") }

func (f faults) lines() []string {
	lines := make([]string, len(f))
	for i, one := range f {
		lines[i] = one.message
		if one.pointer != "" {
			lines[i] = one.pointer + ": " + one.message
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

// flatten keeps the leaves of the library's error tree; the rest only repeats that a child failed.
func flatten(invalid *jsonschema.ValidationError) faults {
	if len(invalid.Causes) == 0 {
		return faults{{pointer: invalid.InstanceLocation, message: stableMessage(invalid.Message)}}
	}
	var leaves faults
	for _, cause := range invalid.Causes {
		leaves = append(leaves, flatten(cause)...)
	}
	return leaves
}

// stableMessage sorts the one list of names that the library writes in map order.
func stableMessage(message string) string {
	const before, after = "additionalProperties '", "' not allowed"
	list, found := strings.CutPrefix(message, before)
	if !found {
		return message
	}
	names := strings.Split(strings.TrimSuffix(list, after), "', '")
	slices.Sort(names)
	return before + strings.Join(names, "', '") + after
}
