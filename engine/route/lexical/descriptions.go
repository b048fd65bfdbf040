package lexical

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/skills"
)

// describe returns the terms of what each skill says of itself. Its name and keywords count twice.
func describe(listings []skills.Listing, v *vocabulary) [][]feature {
	spelt := spellings(listings)
	var w workspace
	described := make([][]feature, len(listings))
	for skill, l := range listings {
		isOtherSkill := func(name string) bool { return spelt[name] != nil && !slices.Contains(spelt[name], skill) }
		name := shortName(l.Name)
		labels := append([]string{name}, l.Keywords...)
		texts := slices.Concat(labels, labels, v.memory.claims(l.Description, isOtherSkill))
		// A plugin's name would draw requests to all its skills, so it counts only where nothing else tells one apart.
		if plugin := strings.TrimSuffix(l.Name, name); len(spelt[lowerASCII(name)]) > 1 || l.Description == "" {
			texts = append(texts, plugin)
		}
		described[skill] = v.learn(&w, texts...)
	}
	return described
}

// trainSimilarity returns a model whose score is close to the cosine of a request and a description.
func trainSimilarity(described [][]feature, termCount int) *model {
	texts := make([][][]feature, len(described))
	for skill := range described {
		texts[skill] = described[skill : skill+1]
	}
	m := newModel(texts, termCount, weighting{
		kinds: [kindCount]float32{wordTerm: 1, pairTerm: 0.35, fragmentTerm: 0.25, characterTerm: 0.5, compoundTerm: 1},
	})
	m.reserve(described)
	var vector []entry
	for skill, text := range described {
		var length float32
		vector, length = m.vector(text, vector)
		// A pure cosine favours terse descriptions, so a long one gets some of its length back.
		const typicalLength = 8
		pivot := sqrt(sqrt(length / typicalLength))
		for _, e := range vector {
			m.postings[e.at] = append(m.postings[e.at], entry{int32(skill), e.value * pivot})
		}
	}
	return m
}
