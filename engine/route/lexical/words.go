package lexical

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// splitWords cuts text into lower-case words. Identifiers come apart (getUserId, user_id), and each
// character of a script written without spaces is a word of its own.
func splitWords(text string) []string {
	runes := []rune(norm.NFKC.String(text))
	// The words are cut from one string, which saves an allocation for each.
	var lower strings.Builder
	lower.Grow(len(text))
	words, start := make([]string, 0, len(text)/3+1), 0
	flush := func() {
		if lower.Len() > start {
			words, start = append(words, lower.String()[start:]), lower.Len()
		}
	}
	for i, r := range runes {
		switch {
		case isUnspaced(r):
			flush()
			lower.WriteRune(simplify(r))
			flush()
		case r == '\'' || r == '’': // "what's" and "whats" are one word
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && lower.Len() > start:
			if startsHump(runes, i) {
				flush()
			}
			lower.WriteRune(unicode.ToLower(r))
		default:
			flush()
		}
	}
	flush()
	return words
}

// startsHump reports whether runes[i] begins a new part of a camel-case identifier.
func startsHump(runes []rune, i int) bool {
	if i == 0 || !unicode.IsUpper(runes[i]) {
		return false
	}
	if unicode.IsLower(runes[i-1]) {
		return true
	}
	// Two small letters must follow, so that HTTPServer is split and URLs is not.
	return i+2 < len(runes) && unicode.IsLower(runes[i+1]) && unicode.IsLower(runes[i+2])
}

// isUnspaced reports whether r belongs to a script that puts no spaces between words.
func isUnspaced(r rune) bool {
	isCommonHan := 0x4e00 <= r && r <= 0x9fff
	return isCommonHan || r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
