package tiers

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// fold removes the differences of case, width and spacing.
func fold(text string) string {
	return strings.Join(strings.Fields(strings.ToLower(norm.NFKC.String(text))), " ")
}

// holds reports whether a folded text has the keyword other than as part of a longer word.
func holds(text, keyword string) bool {
	first, step := utf8.DecodeRuneInString(keyword)
	last, _ := utf8.DecodeLastRuneInString(keyword)
	for from := 0; keyword != ""; from += step {
		found := strings.Index(text[from:], keyword)
		if found < 0 {
			break
		}
		from += found
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[from+len(keyword):])
		if !joined(before, first) && !joined(last, after) {
			return true
		}
	}
	return false
}

func joined(left, right rune) bool { return spelt(left) && spelt(right) }

// spelt reports whether a character is part of a word in a script that puts spaces around words.
// Korean has spaces, but its particles are written onto the word.
func spelt(r rune) bool {
	const longVowelMark = 'ー' // of no one script
	return (r == '_' || unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mn, unicode.Mc)) && r != longVowelMark &&
		!unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Variation_Selector)
}
