package lexical

import (
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// splitWords cuts text into lower-case words. Identifiers come apart (getUserId, user_id), and each
// character of a script written without spaces is a word of its own.
func splitWords(text string) []string {
	runes := []rune(norm.NFKC.String(text))
	words := make([]string, 0, len(runes)/4+1)
	var word []byte
	flush := func() {
		if len(word) > 0 {
			words = append(words, string(word))
			word = word[:0]
		}
	}
	for i, r := range runes {
		switch {
		case isUnspaced(r):
			flush()
			words = append(words, string(simplify(r)))
		case r == '\'' || r == '’': // "what's" and "whats" are one word
		case unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r) && len(word) > 0:
			if startsHump(runes, i) {
				flush()
			}
			word = utf8.AppendRune(word, unicode.ToLower(r))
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
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}
