package lexical

import "math"

// weighting says how much each sort of term counts, against 1 for a word that only one skill has.
type weighting struct {
	kinds    [kindCount]float32
	function float32 // a further factor for function words
	dampened bool    // rare and common terms differ by the square root of the usual ratio
}

// A model scores skills as a linear function of a text's TF-IDF vector.
type model struct {
	weighting weighting
	ids       map[term]int32
	rarity    []float32 // by term id
	postings  [][]entry // by term id: the term's coefficient for each skill
}

// newModel learns the vocabulary from each skill's terms. The coefficients are left to the caller.
func newModel(termsBySkill [][]term, w weighting) *model {
	m := &model{weighting: w, ids: map[term]int32{}}
	var holders, lastHolder []int
	for skill, terms := range termsBySkill {
		for _, t := range terms {
			id, known := m.ids[t]
			if !known {
				id = int32(len(holders))
				m.ids[t] = id
				holders, lastHolder = append(holders, 0), append(lastHolder, -1)
			}
			if lastHolder[id] != skill {
				holders[id]++
				lastHolder[id] = skill
			}
		}
	}
	skillCount := len(termsBySkill)
	rarityByHolders := make([]float32, skillCount+1)
	for n := range rarityByHolders {
		rarityByHolders[n] = inverseFrequency(n, skillCount) / inverseFrequency(1, skillCount)
		if w.dampened {
			rarityByHolders[n] = sqrt(rarityByHolders[n])
		}
	}
	m.rarity, m.postings = make([]float32, len(holders)), make([][]entry, len(holders))
	for id, n := range holders {
		m.rarity[id] = rarityByHolders[n]
	}
	return m
}

// vector returns the unit vector of sorted terms, and its length before scaling. Unknown terms add
// to the length, so a request that is mostly about something else scores low.
func (m *model) vector(terms []term) (vector []entry, length float32) {
	vector = make([]entry, 0, len(terms))
	var squares float32
	for len(terms) > 0 {
		t, repeats := terms[0], 1
		for repeats < len(terms) && terms[repeats] == t {
			repeats++
		}
		terms = terms[repeats:]

		value := m.weighting.kinds[t.kind()]
		if t.isFunction() {
			value *= m.weighting.function
		}
		if value == 0 {
			continue
		}
		if repeats > 1 {
			value *= float32(repeats) / sqrt(sqrt(float32(repeats)))
		}
		if id, known := m.ids[t]; known {
			value *= m.rarity[id]
			vector = append(vector, entry{id, value})
		} else if t.kind() == compoundTerm {
			// Chinese has no spaces, so an unknown compound is as likely to straddle two words as to be one.
			value /= 2
		}
		squares += product(value, value)
	}
	length = sqrt(squares)
	for i := range vector {
		vector[i].value /= length
	}
	return vector, length
}

// score returns the score of each of skillCount skills for sorted terms.
func (m *model) score(terms []term, skillCount int) []float32 {
	scores := make([]float32, skillCount)
	vector, _ := m.vector(terms)
	for _, e := range vector {
		addScaled(scores, m.postings[e.at], e.value)
	}
	return scores
}

// inverseFrequency is rounded to float32, which drops the last bits, where math.Log differs
// between processors.
func inverseFrequency(holders, skillCount int) float32 {
	return 1 + float32(math.Log(float64(skillCount+1)/float64(holders+1)))
}
