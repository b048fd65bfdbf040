package problem

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"
)

// Misspelling returns the valid name that word is almost surely a slip for, or "". It is for places
// where unknown names are allowed, so it asks for a closer match than Suggest does.
func Misspelling(word string, valid []string) string {
	const shortName = 7
	if slices.Contains(valid, word) {
		return ""
	}
	meant, least := "", 3
	typed := bareLetters(word)
	for _, name := range valid {
		letters, allowed := bareLetters(name), 2
		if len(letters) <= shortName {
			allowed = 1
		}
		if max(len(typed)-len(letters), len(letters)-len(typed)) > allowed {
			continue
		}
		if distance := slips(typed, letters); distance <= allowed && distance < least {
			meant, least = name, distance
		}
	}
	return meant
}

// slips counts the letters to add, drop or change. Two letters swapped are one slip.
func slips(typed, name string) int {
	distance := levenshtein.ComputeDistance(typed, name)
	if distance == 2 && isAnagram(typed, name) {
		return 1
	}
	return distance
}

func bareLetters(name string) string {
	return strings.ToLower(strings.ReplaceAll(strings.ReplaceAll(name, "_", ""), "-", ""))
}

func isAnagram(a, b string) bool {
	return slices.Equal(slices.Sorted(slices.Values([]rune(a))), slices.Sorted(slices.Values([]rune(b))))
}
