package lexical

import (
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

// describe returns the terms of what each skill says of itself. Its name and keywords count twice.
func describe(listings []skills.Listing) [][]term {
	names := make(map[string]bool, len(listings))
	for _, l := range listings {
		names[lowerASCII(l.Name)] = true
	}
	described := make([][]term, len(listings))
	for skill, l := range listings {
		isOtherSkill := func(name string) bool { return names[name] && name != lowerASCII(l.Name) }
		labels := append([]string{l.Name}, l.Keywords...)
		described[skill] = termsOf(slices.Concat(labels, labels, claims(l.Description, isOtherSkill))...)
	}
	return described
}

// trainSimilarity returns a model whose score is close to the cosine of a request and a description.
func trainSimilarity(described [][]term) *model {
	m := newModel(described, weighting{
		kinds: [...]float32{wordTerm: 1, pairTerm: 0.35, fragmentTerm: 0.25, characterTerm: 0.5, compoundTerm: 1},
	})
	for skill, terms := range described {
		vector, length := m.vector(terms)
		// A pure cosine favours terse descriptions, so a long one gets some of its length back.
		const typicalLength = 8
		pivot := sqrt(sqrt(length / typicalLength))
		for _, e := range vector {
			m.postings[e.at] = append(m.postings[e.at], entry{int32(skill), e.value * pivot})
		}
	}
	return m
}
