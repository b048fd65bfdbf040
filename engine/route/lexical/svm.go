package lexical

// svm is a linear support vector machine for one skill against the rest, with squared hinge loss,
// solved by dual coordinate descent. It has no intercept, so a request of unknown words scores 0.
type svm struct {
	skill        int
	samples      []sample
	multipliers  []float32 // by sample
	coefficients []float32 // by term id
}

// separate turns coefficients of 0 into those that tell one skill's samples from all others.
func separate(skill int, samples []sample, coefficients []float32) {
	const (
		rounds    = 2
		refits    = 4    // passes over the few samples near the margin, after each pass over all
		nearSlack = 0.05 // how far beyond its margin a sample is still near
	)
	m := svm{skill, samples, make([]float32, len(samples)), coefficients}
	// The skill's own samples go first: until then, no other sample has anything to push against.
	for i := range samples {
		if samples[i].skill == skill {
			m.fit(i)
		}
	}
	var near []int
	for range rounds {
		near = near[:0]
		for i := range samples {
			if shortfall := m.fit(i); shortfall > -nearSlack || m.multipliers[i] > 0 {
				near = append(near, i)
			}
		}
		for range refits {
			for _, i := range near {
				m.fit(i)
			}
		}
	}
}

// fit takes the best step for sample i, and returns how far the sample was from its margin before.
func (m *svm) fit(i int) (shortfall float32) {
	s := &m.samples[i]
	// The skill's samples should score at least 1, and others at most 0.2. The others are many, so
	// each of them is let off more easily.
	var sign, margin, softness float32 = 1, 1, 0.15
	if s.skill != m.skill {
		sign, margin, softness = -1, 0.2, 0.5
	}
	shortfall = product(sign, margin-dot(m.coefficients, s.vector))
	old := m.multipliers[i]
	m.multipliers[i] = max(0, (old+shortfall)/(1+softness))
	if m.multipliers[i] != old {
		addScaled(m.coefficients, s.vector, sign*(m.multipliers[i]-old))
	}
	return shortfall
}
