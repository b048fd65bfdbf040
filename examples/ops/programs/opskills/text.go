package main

import (
	"regexp"
	"strings"
)

var (
	// A full stop ends a sentence only before a space, which spares 3.5 and example.com.
	sentenceEnd = regexp.MustCompile(`([.!?])[ \t]+|([。！？])`)
	// Chinese has no spaces, so each character stands for a word.
	word = regexp.MustCompile(`\p{Han}|[^\p{Han}\p{P}\p{S}\p{Z}\s]+`)
)

func sentencesOf(text string) []string {
	var sentences []string
	for line := range strings.Lines(sentenceEnd.ReplaceAllString(text, "$1$2\n")) {
		if sentence := strings.TrimSpace(line); sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for _, found := range word.FindAllString(strings.ToLower(text), -1) {
		words[found] = true
	}
	return words
}

func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// shorten keeps text within limit characters, the ellipsis included.
func shorten(text string, limit int) string {
	if characters := []rune(text); len(characters) > limit {
		return string(characters[:limit-1]) + "…"
	}
	return text
}
