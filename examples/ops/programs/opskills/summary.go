package main

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"unicode/utf8"
)

const functionWords = "a an and are as at be by for from has have in is it of on that the this to was we were will with 的 了 是 在 和 我 们"

type summaryInput struct {
	Content   string `json:"content"`
	MaxLength int    `json:"max_length"`
}

type summaryOutput struct {
	Summary string `json:"summary"`
}

// summarize quotes up to a third of the sentences, in their own order: those that share most with the rest.
func summarize(in summaryInput) (summaryOutput, error) {
	sentences := sentencesOf(in.Content)
	if len(sentences) == 0 {
		return summaryOutput{}, errors.New("the content is blank")
	}
	ranked := byCentrality(sentences)
	chosen := make([]string, len(sentences))
	chosen[ranked[0]] = shorten(sentences[ranked[0]], in.MaxLength)
	room := in.MaxLength - utf8.RuneCountInString(chosen[ranked[0]])
	for _, i := range ranked[1 : (len(ranked)+2)/3] {
		if needed := 1 + utf8.RuneCountInString(sentences[i]); needed <= room {
			chosen[i], room = sentences[i], room-needed
		}
	}
	return summaryOutput{oneLine(strings.Join(chosen, " "))}, nil
}

// byCentrality orders the sentences' indexes by how often their words occur in other sentences.
func byCentrality(sentences []string) []int {
	occurrences, ignored := map[string]int{}, wordsOf(functionWords)
	for _, sentence := range sentences {
		for word := range wordsOf(sentence) {
			occurrences[word]++
		}
	}
	order, scores := make([]int, len(sentences)), make([]int, len(sentences))
	for i, sentence := range sentences {
		order[i] = i
		for word := range wordsOf(sentence) {
			if !ignored[word] {
				scores[i] += occurrences[word] - 1
			}
		}
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return order
}
