package lexical

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/skills"
)

// A sample is a text that belongs to one skill: an example, or the skill's description.
type sample struct {
	skill  int
	order  uint64
	terms  []term
	vector []entry
}

// trainClassifier returns a model that scores about 1 for a request like a skill's examples, and
// about 0 for any other. It returns nil when no skill has examples.
func trainClassifier(listings []skills.Listing, described [][]term) *model {
	if !slices.ContainsFunc(listings, func(l skills.Listing) bool { return len(l.Examples) > 0 }) {
		return nil
	}
	samples := collectSamples(listings, described)
	termsBySkill := make([][]term, len(listings))
	for _, s := range samples {
		termsBySkill[s.skill] = append(termsBySkill[s.skill], s.terms...)
	}
	m := newModel(termsBySkill, weighting{
		kinds: [...]float32{wordTerm: 1, pairTerm: 0.7, fragmentTerm: 0.3, characterTerm: 0.5, compoundTerm: 1},
		// Phrasing tells skills apart, but it takes many skills to learn which phrasing is common to all.
		function: crowding(len(listings)),
		dampened: true,
	})
	for i := range samples {
		samples[i].vector, _ = m.vector(samples[i].terms)
	}

	const negligible = 0.02 // most coefficients are smaller, and only slow the ranking down
	for skill, l := range listings {
		if len(l.Examples) == 0 {
			continue
		}
		for id, coefficient := range separate(skill, samples, len(m.postings)) {
			if max(coefficient, -coefficient) > negligible {
				m.postings[id] = append(m.postings[id], entry{int32(skill), coefficient})
			}
		}
	}
	return m
}

// collectSamples shuffles by a hash of the text, so that editing one skill leaves the samples of the
// others in the same order.
func collectSamples(listings []skills.Listing, described [][]term) []sample {
	var samples []sample
	for skill, l := range listings {
		samples = append(samples, sample{skill: skill, order: hashText(l.Name), terms: described[skill]})
		for _, example := range l.Examples {
			samples = append(samples, sample{skill: skill, order: hashText(example), terms: termsOf(example)})
		}
	}
	slices.SortFunc(samples, func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.skill, b.skill))
	})
	return samples
}
