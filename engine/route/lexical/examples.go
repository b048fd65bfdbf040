package lexical

import (
	"cmp"
	"runtime"
	"slices"
	"sync"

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
	ids := pack(samples, len(m.postings))
	for _, group := range learnGroups(slices.Collect(slices.Chunk(taught, lanes)), samples, len(ids)) {
		for _, learnt := range group {
			id := ids[learnt.place]
			m.postings[id] = append(m.postings[id], learnt.entry)
		}
	}
	return m
}

// A posting is one term's coefficient for one skill.
type posting struct {
	place int32
	entry
}

// learnGroups returns the postings of each group of skills, which are the same on any number of cores.
func learnGroups(groups [][]int, samples []sample, termCount int) [][]posting {
	const mostWorkers = 4 // each holds a coefficient for every term and lane
	learnt := make([][]posting, len(groups))
	workers := min(runtime.GOMAXPROCS(0), mostWorkers, len(groups))
	var running sync.WaitGroup
	for worker := range workers {
		running.Go(func() {
			m := svm{
				samples: samples, moved: make([]bool, len(samples)),
				multipliers: make([][lanes]float32, len(samples)), coefficients: make([][lanes]float32, termCount),
			}
			for i := worker; i < len(groups); i += workers {
				learnt[i] = m.learn(groups[i])
			}
		})
	}
	running.Wait()
	return learnt
}

func (m *svm) learn(skills []int) (learnt []posting) {
	const negligible = 0.02 // most coefficients are smaller, and only slow the ranking down
	m.separate(skills)
	for lane := range skills {
		m.addCentroid(lane)
	}
	for place := range m.coefficients {
		for lane, coefficient := range &m.coefficients[place] {
			if coefficient > negligible || coefficient < -negligible {
				learnt = append(learnt, posting{int32(place), entry{int32(skills[lane]), coefficient}})
			}
		}
	}
	return learnt
}

// addCentroid adds what a skill's samples have in common. The SVM stops at the terms that suffice
// to separate them, and a new request may hold only the others.
func (m *svm) addCentroid(lane int) {
	const weight = 0.3
	sums := map[int32]float32{}
	var total float32
	for i := range m.samples {
		if m.samples[i].skill == m.skills[lane] {
			for _, e := range m.samples[i].vector {
				sums[e.at] += e.value
				total += e.value
			}
		}
	}
	// The roots make a unit vector in which no frequent term drowns the rest.
	for id, sum := range sums {
		m.coefficients[id][lane] += product(weight, sqrt(sum/total))
	}
}

// collectSamples shuffles by a hash of the text, so that editing one skill leaves the samples of the
// others in the same order.
func collectSamples(listings []skills.Listing, described [][]feature, v *vocabulary) []sample {
	var samples []sample
	var w workspace
	for skill, l := range listings {
		samples = append(samples, sample{skill: skill, order: hashText(l.Name), text: described[skill]})
		for _, example := range l.Examples {
			samples = append(samples, sample{skill: skill, order: hashText(example), text: v.learn(&w, example)})
		}
	}
	slices.SortFunc(samples, func(a, b sample) int {
		return cmp.Or(cmp.Compare(a.order, b.order), cmp.Compare(a.skill, b.skill))
	})
	return samples
}
