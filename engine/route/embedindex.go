package route

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/engine/route/semantic"
	"github.com/skilldrill/skilldrill/skills"
)

// vectorIndex is one catalogue, learnt.
type vectorIndex struct {
	listings []skills.Listing // sorted by name
	meanings *semantic.Index
	words    *Builtin // nil when the vectors decide alone
	weight   float64  // of the words
}

// textsOf returns a skill's description, and then its examples. Those are requests, and are marked as such.
func (e *Embedder) textsOf(l skills.Listing) []string {
	passage := strings.NewReplacer("-", " ", "_", " ").Replace(l.ShortName()) + ": " + strings.TrimSpace(l.Description)
	examples := slices.DeleteFunc(slices.Clone(l.Examples), blank)
	return append([]string{e.settings.PassagePrefix + passage}, prefixed(e.settings.QueryPrefix, examples)...)
}

func blank(text string) bool { return strings.TrimSpace(text) == "" }

func (e *Embedder) catalogueTexts(listings []skills.Listing) (texts []string) {
	for _, l := range Offered(listings) {
		texts = append(texts, e.textsOf(l)...)
	}
	return texts
}

func (e *Embedder) learn(ctx context.Context, listings []skills.Listing) (*vectorIndex, error) {
	probes, err := e.probes(ctx)
	if err != nil {
		return nil, err
	}
	x := &vectorIndex{listings: Offered(listings)}
	slices.SortFunc(x.listings, func(a, b skills.Listing) int { return cmp.Compare(a.Name, b.Name) })
	texts := e.catalogueTexts(x.listings)
	e.keep(texts)
	vectors, err := e.vectors(ctx, texts)
	learnt := make([]semantic.Skill, len(x.listings))
	for i, l := range x.listings {
		var own [][]float32
		for _, text := range e.textsOf(l) {
			if own = append(own, vectors[text].Values); vectors[text].Values == nil {
				return nil, fmt.Errorf("skill %s: %w", l.Name, err)
			}
		}
		learnt[i] = semantic.Skill{Description: own[0], Examples: own[1:]}
	}
	background := make([][]float32, len(probes))
	for i, probe := range probes {
		background[i] = probe.Values
	}
	if x.meanings = semantic.Train(learnt, background); !e.settings.Alone {
		x.words, x.weight = NewBuiltin(x.listings), weightOfWords(x.listings)
	}
	return x, nil
}

// weightOfWords is highest for long descriptions without examples, which have many words to match and blur into one vector.
func weightOfWords(listings []skills.Listing) (mean float64) {
	const least, most, wordsInAUnit = 0.6, 3, 20
	for _, l := range listings {
		weight := least
		if len(l.Examples) == 0 {
			weight = min(max(float64(len(strings.Fields(l.Description)))/wordsInAUnit, least), most)
		}
		mean += weight / float64(len(listings))
	}
	return mean
}

// match is a skill's standing with words and meanings together.
type match struct {
	Candidate
	confidence float64
	priority   int
}

// matches returns every skill, best first and ties by name.
func (x *vectorIndex) matches(text string, vector []float32) []match {
	const wordEvidence = 0.3 // shared words are often chance, so they count less towards firing at all
	words := make(map[string]float64, len(x.listings))
	if x.words != nil {
		for _, m := range x.words.index.RankAfter(nil, text, len(x.listings), x.words.bar).Matches {
			words[m.Skill] = m.Score
		}
	}
	matches := make([]match, len(x.listings))
	for i, fit := range x.meanings.Score(vector) {
		l := &x.listings[i]
		matches[i] = match{Candidate{l.Name, fit.Score + x.weight*words[l.Name]}, (fit.Evidence + wordEvidence*words[l.Name]) / fit.Bar, l.Priority}
	}
	slices.SortFunc(matches, func(a, b match) int {
		return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Skill, b.Skill))
	})
	return matches
}

// settle reports whether the best match fits. If so, the highest priority among those that nearly tie
// with it, and fit too, goes first.
func settle(matches []match, bar float64, steady *lexical.Span) (fits bool) {
	const nearTie = 0.1
	if len(matches) == 0 || !steady.Reaches(matches[0].confidence, bar) {
		return false
	}
	chosen := 0
	for i, m := range matches {
		if matches[0].Score-m.Score <= nearTie && m.priority > matches[chosen].priority && steady.Reaches(m.confidence, bar) {
			chosen = i
		}
	}
	first := matches[chosen]
	copy(matches[1:], matches[:chosen])
	matches[0] = first
	return true
}
