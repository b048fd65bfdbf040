package problem

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Suggest returns a clause to end a message about a wrong name: the nearest valid name when one is near,
// otherwise the choices when they are few or short, and otherwise nothing.
func Suggest[Name ~string](wrong Name, valid []Name) string {
	const fewChoices, shortList, longestName = 12, 300, 200
	if len(valid) == 0 || len(wrong) > longestName {
		return ""
	}
	typed, nearest, least := strings.ToLower(string(wrong)), "", 0
	names := make([]string, len(valid))
	for i := range valid {
		name := string(valid[i])
		names[i] = name
		distance, near := nearness(typed, strings.ToLower(name))
		if near && (nearest == "" || distance < least || distance == least && name < nearest) {
			nearest, least = name, distance
		}
	}
	if nearest != "" {
		return fmt.Sprintf("; did you mean %q?", nearest)
	}
	if choices := strings.Join(names, ", "); len(valid) <= fewChoices || len(choices) <= shortList {
		return "; use one of " + choices
	}
	return ""
}

// nearness allows two slips, or more in a long word, as long as half of the word is right.
func nearness(typed, name string) (distance int, near bool) {
	distance = slips(typed, name)
	length := utf8.RuneCountInString(typed)
	return distance, distance <= max(2, length/3) && 2*distance <= max(length, utf8.RuneCountInString(name))
}
