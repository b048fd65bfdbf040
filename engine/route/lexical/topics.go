package lexical

import (
	"slices"
	"unicode"
	"unicode/utf8"
)

// Topics lists the words of a text that say what it is about, sorted and each once. In a script
// written without spaces, two neighbouring characters stand for a word.
func Topics(text string) []string {
	var topics []string
	previous := ""
	for _, word := range splitWords(text) {
		first, size := utf8.DecodeRuneInString(word)
		character := ""
		switch {
		case isFunctionWord(word):
		case isUnspaced(first):
			if character = word; previous != "" {
				topics = append(topics, previous+word)
			}
		case size < len(word) && unicode.IsLetter(first):
			topics = append(topics, word)
		}
		previous = character
	}
	slices.Sort(topics)
	return slices.Compact(topics)
}
