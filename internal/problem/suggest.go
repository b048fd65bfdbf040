package problem

import (
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/agnivade/levenshtein"
)

// Suggest returns a clause to end a message about a wrong name: the nearest valid name
// when one is close, otherwise the choices when they are few.
func Suggest[Name ~string](wrong Name, valid []Name) string {
	const fewChoices, longestName = 12, 200
	if len(valid) == 0 || len(wrong) > longestName {
		return ""
	}
	nearest, least := "", 0
	names := make([]string, len(valid))
	for i := range valid {
		name := string(valid[i])
		names[i] = name
		distance := levenshtein.ComputeDistance(strings.ToLower(string(wrong)), strings.ToLower(name))
		if nearest == "" || distance < least || distance == least && name < nearest {
			nearest, least = name, distance
		}
	}
	switch {
	case least <= max(2, utf8.RuneCountInString(string(wrong))/3):
		return fmt.Sprintf("; did you mean %q?", nearest)
	case len(valid) <= fewChoices:
		return "; use one of " + strings.Join(names, ", ")
	default:
		return fmt.Sprintf("; the nearest is %q", nearest)
	}
}
