package lexical

import (
	"math"
	"slices"
)

// weighting says how much each sort of term counts, against 1 for a word that only one skill has.
type weighting struct {
	kinds    [kindCount]float32
	function float32 // a further factor for function words
	dampened bool    // rare and common terms differ by the square root of the usual ratio
}

// A model scores skills as a linear function of a text's TF-IDF vector.
type model struct {
	weights  [sortCount]float32
	rarity   []float32 // by term id; 0 for a term that this model has not seen
	postings [][]entry // by term id: the term's coefficient for each skill
}

// newModel learns the rarity of terms from each skill's texts. The coefficients are left to the caller.
func newModel(textsBySkill [][][]feature, termCount int, w weighting) *model {
	m := &model{rarity: make([]float32, termCount), postings: make([][]entry, termCount)}
	for kind, weight := range w.kinds {
		m.weights[kind], m.weights[term(kind)|functionTerm] = weight, weight*w.function
	}
	holders, lastHolder := make([]int, termCount), make([]int, termCount)
	for skill, texts := range textsBySkill {
		for _, text := range texts {
			for _, f := range text {
				if lastHolder[f.id] != skill+1 {
					holders[f.id]++
					lastHolder[f.id] = skill + 1
				}
			}
		}
	}
	skillCount := len(textsBySkill)
	rarityByHolders := make([]float32, skillCount+1)
	for n := 1; n <= skillCount; n++ {
		rarityByHolders[n] = inverseFrequency(n, skillCount) / inverseFrequency(1, skillCount)
		if w.dampened {
			rarityByHolders[n] = sqrt(rarityByHolders[n])
		}
	}
	for id, n := range holders {
		m.rarity[id] = rarityByHolders[n]
	}
	return m
}

// reserve makes room for a posting of each term of each text, in one block of memory.
func (m *model) reserve(texts [][]feature) {
	counts, total := make([]int, len(m.postings)), 0
	for _, text := range texts {
		for _, f := range text {
			counts[f.id]++
		}
		total += len(text)
	}
	block := make([]entry, total)
	for id, count := range counts {
		m.postings[id], block = block[:0:count], block[count:]
	}
}

// vector returns the unit vector of a text, and its length before scaling. Unknown terms add
// to the length, so a request that is mostly about something else scores low.
func (m *model) vector(text []feature, reused []entry) (vector []entry, length float32) {
	vector = slices.Grow(reused[:0], len(text))
	var squares float32
	for _, f := range text {
		value := m.weights[f.sort]
		if value == 0 {
			continue
		}
		if f.repeats > 1 {
			value *= float32(f.repeats) / sqrt(sqrt(float32(f.repeats)))
		}
		if f.id >= 0 && m.rarity[f.id] > 0 {
			value *= m.rarity[f.id]
			vector = append(vector, entry{f.id, value})
		} else if term(f.sort).kind() == compoundTerm {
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

// score adds each skill's score for the text that was read into the workspace.
func (m *model) score(w *workspace, scores []float32) {
	w.vector, _ = m.vector(w.features, w.vector)
	for _, e := range w.vector {
		addScaled(scores, m.postings[e.at], e.value)
	}
}

// inverseFrequency is rounded to float32, which drops the last bits, where math.Log differs
// between processors.
func inverseFrequency(holders, skillCount int) float32 {
	return 1 + float32(math.Log(float64(skillCount+1)/float64(holders+1)))
}
