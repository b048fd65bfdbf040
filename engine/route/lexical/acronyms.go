package lexical

import (
	"strings"
	"unicode"
)

// mayBeAcronym reports whether a lower-case word has the length and the letters of one.
func mayBeAcronym(word string) bool {
	const shortest, longest = 3, 4
	return shortest <= len(word) && len(word) <= longest && strings.Trim(word, "abcdefghijklmnopqrstuvwxyz") == ""
}

// spellsOut reports whether a text has capitalised words with these initials,
// as "Architecture Decision Record" for "adr".
func spellsOut(text, acronym string) bool {
	var initials []byte
	for word := range strings.FieldsFuncSeq(text, isNoLetter) {
		initials = append(initials, word[0])
	}
	return strings.Contains(string(initials), strings.ToUpper(acronym))
}

// hasInCapitals reports whether a text writes a lower-case word as "ADR" or "ADRs", and is not all in capitals.
func hasInCapitals(text, word string) bool {
	for written := range strings.FieldsFuncSeq(text, isNoLetter) {
		singular := strings.TrimSuffix(written, "s")
		if strings.EqualFold(written, word) && singular == strings.ToUpper(singular) {
			return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsLower(r) || isUnspaced(r) })
		}
	}
	return false
}

func isNoLetter(r rune) bool { return !unicode.IsLetter(r) || isUnspaced(r) }
