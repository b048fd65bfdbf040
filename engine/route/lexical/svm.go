package lexical

// lanes is how many skills are learnt side by side. Most of the work is scoring every sample for
// every skill, and one reading of a sample serves them all. No lane affects another.
const lanes = 8

// svm is a linear support vector machine in each lane, for one skill against the rest, with squared hinge
// loss, solved by dual coordinate descent. It has no intercept, so a request of unknown words scores 0.
type svm struct {
	samples      []sample
	skills       []int            // by lane
	multipliers  [][lanes]float32 // by sample
	coefficients [][lanes]float32 // by the term's place in a packing
	moved        []bool           // by sample: it has changed a coefficient
}

// separate finds the coefficients that tell each skill's samples from all others.
func (m *svm) separate(skills []int) {
	const (
		rounds    = 2
		refits    = 4    // passes over the few samples near the margin, after each pass over all
		nearSlack = 0.05 // how far beyond its margin a sample is still near
	)
	m.skills = skills
	clear(m.multipliers)
	clear(m.coefficients)
	clear(m.moved)
	// A skill's own samples go first: until then, no other sample has anything to push against.
	for lane, skill := range skills {
		for i := range m.samples {
			if m.samples[i].skill == skill {
				m.fit(lane, i, m.score(lane, i))
			}
		}
	}
	for range rounds {
		var near [lanes][]int
		for i := range m.samples {
			scores := m.scores(i)
			for lane := range skills {
				if shortfall := m.fit(lane, i, scores[lane]); shortfall > -nearSlack || m.multipliers[i][lane] > 0 {
					near[lane] = append(near[lane], i)
				}
			}
		}
		for lane := range skills {
			for range refits {
				for _, i := range near[lane] {
					m.fit(lane, i, m.score(lane, i))
				}
			}
		}
	}
}

// fit takes the best step for sample i, and returns how far the sample was from its margin before.
func (m *svm) fit(lane, i int, score float32) (shortfall float32) {
	s := &m.samples[i]
	// The skill's samples should score at least 1, and others at most 0.2. The others are many, so
	// each of them is let off more easily.
	var sign, margin, softness float32 = 1, 1, 0.15
	if s.skill != m.skills[lane] {
		sign, margin, softness = -1, 0.2, 0.5
	}
	shortfall = product(sign, margin-score)
	old := m.multipliers[i][lane]
	multiplier := max(0, (old+shortfall)/(1+softness))
	if multiplier != old {
		m.multipliers[i][lane], m.moved[i] = multiplier, true
		coefficients, step := m.coefficients, sign*(multiplier-old)
		for _, e := range s.vector {
			coefficients[e.at][lane] += product(e.value, step)
		}
	}
	return shortfall
}

func (m *svm) score(lane, i int) (sum float32) {
	for _, e := range m.samples[i].vector {
		sum += product(m.coefficients[e.at][lane], e.value)
	}
	return sum
}

// scores is score for every lane. The sums have names so that they stay in registers.
func (m *svm) scores(i int) [lanes]float32 {
	var a, b, c, d, e, f, g, h float32
	vector, coefficients := m.samples[i].shared, m.coefficients
	if m.moved[i] { // until then, the terms that it alone has count for exactly 0
		vector = m.samples[i].vector
	}
	for _, term := range vector {
		of := &coefficients[term.at]
		a += product(of[0], term.value)
		b += product(of[1], term.value)
		c += product(of[2], term.value)
		d += product(of[3], term.value)
		e += product(of[4], term.value)
		f += product(of[5], term.value)
		g += product(of[6], term.value)
		h += product(of[7], term.value)
	}
	return [lanes]float32{a, b, c, d, e, f, g, h}
}
