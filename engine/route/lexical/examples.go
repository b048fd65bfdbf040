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
	text   []feature
	vector []entry
	shared []entry // the part of the vector whose terms other samples have too
}

// trainClassifier returns a model that scores about 1 for a request like a skill's examples, and
// about 0 for any other.
func trainClassifier(listings []skills.Listing, described [][]feature, v *vocabulary) *model {
	samples := collectSamples(listings, described, v)
	textsBySkill := make([][][]feature, len(listings))
	for _, s := range samples {
		textsBySkill[s.skill] = append(textsBySkill[s.skill], s.text)
	}
	m := newModel(textsBySkill, len(v.ids.terms), weighting{
		kinds: [kindCount]float32{
			wordTerm: 1, pairTerm: 0.6, fragmentTerm: 0.3, characterTerm: 0.5, compoundTerm: 1, nearbyTerm: 0.45, numberTerm: 1,
		},
		// Phrasing tells skills apart, but it takes many skills to learn which phrasing is common to all.
		function: crowding(len(listings)),
		dampened: true,
	})
	for i := range samples {
		samples[i].vector, _ = m.vector(samples[i].text, nil)
	}

	var taught []int
	for skill, l := range listings {
		if len(l.Examples) > 0 {
			taught = append(taught, skill)
		}
	}
	for _, group := range learnGroups(slices.Collect(slices.Chunk(taught, lanes)), pack(samples, len(m.postings))) {
		for _, learnt := range group {
			m.postings[learnt.id] = append(m.postings[learnt.id], learnt.entry)
		}
	}
	return m
}

// addCentroid adds what a skill's samples have in common. The SVM stops at the terms that suffice
// to separate them, and a new request may hold only the others.
func addCentroid(skill int, samples []sample, coefficients []float32) {
	const weight = 0.3
	sums := map[int32]float32{}
	var total float32
	for i := range samples {
		if samples[i].skill == skill {
			for _, e := range samples[i].vector {
				sums[e.at] += e.value
				total += e.value
			}
		}
	}
	// The roots make a unit vector in which no frequent term drowns the rest.
	for id, sum := range sums {
		coefficients[id] += product(weight, sqrt(sum/total))
	}
}

// collectSamples shuffles by a hash of the text, so that editing one skill leaves the samples of the
// others in the same order.
func collectSamples(listings []skills.Listing, described [][]feature, v *vocabulary) []sample {
	var samples []sample
	var w workspace
	for skill, l := range listings {
		samples = append(samples, sample{skill: skill, order: hashText(shortName(l.Name)), text: described[skill]})
		for _, example := range l.Examples {
			samples = append(samples, sample{skill: skill, order: hashText(example), text: v.learn(&w, example)})
		}
	}
	slices.SortFunc(samples, func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.skill, b.skill))
	})
	return samples
}
