package main

import (
	"cmp"
	"slices"
	"strings"
)

const (
	maxPassages      = 5
	maxPassageLength = 200
	duplicateOverlap = 0.8 // the share of two texts' words that both have
)

type hit struct {
	URL   string  `json:"url"`
	Text  string  `json:"text"`
	Score float64 `json:"score"`
}

type dedupeInput struct {
	Hits []hit `json:"hits"`
}

type dedupeOutput struct {
	Passages []hit `json:"passages"`
}

// dedupe keeps the best few hits that differ in both page and wording, cut to fit a prompt.
func dedupe(in dedupeInput) (dedupeOutput, error) {
	slices.SortStableFunc(in.Hits, func(a, b hit) int { return cmp.Compare(b.Score, a.Score) })
	passages := []hit{}
	for _, candidate := range in.Hits {
		candidate.Text = shorten(oneLine(candidate.Text), maxPassageLength)
		if len(passages) < maxPassages && !slices.ContainsFunc(passages, candidate.repeats) {
			passages = append(passages, candidate)
		}
	}
	return dedupeOutput{passages}, nil
}

func (h hit) repeats(other hit) bool {
	inEither := len(wordsOf(h.Text + " " + other.Text))
	inBoth := len(wordsOf(h.Text)) + len(wordsOf(other.Text)) - inEither
	return h.page() == other.page() || float64(inBoth) >= duplicateOverlap*float64(inEither)
}

func (h hit) page() string {
	page, _, _ := strings.Cut(h.URL, "#")
	return strings.TrimSuffix(page, "/")
}
