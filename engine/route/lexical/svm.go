package lexical

// svm is a linear support vector machine for one skill against the rest, with squared hinge loss,
// solved by dual coordinate descent. It has no intercept, so a request of unknown words scores 0.
type svm struct {
	skill        int
	samples      []sample
	multipliers  []float32 // by sample
	moved        []bool    // by sample: it has changed the coefficients
	coefficients []float32 // by the term's place, as pack gave it
	near         []int     // the samples near the margin
}

// start forgets the last skill, and fits the samples of this one. They go first: until then, no other
// sample has anything to push against.
func (m *svm) start(skill int, samples []sample, termCount int) {
	*m = svm{
		skill: skill, samples: samples, near: m.near[:0],
		multipliers: zeroed(m.multipliers, len(samples)), moved: zeroed(m.moved, len(samples)), coefficients: zeroed(m.coefficients, termCount),
	}
	for i := range samples {
		if samples[i].skill == skill {
			m.fit(i, m.score(i))
		}
	}
}

// visit fits sample i in a pass over all, given the score of its shared terms, and reports whether that changed anything.
func (m *svm) visit(i int, score float32) (changed bool) {
	const nearSlack = 0.05 // how far beyond its margin a sample is still near
	if m.moved[i] {
		score = m.score(i)
	}
	shortfall, changed := m.fit(i, score)
	if shortfall > -nearSlack || m.multipliers[i] > 0 {
		m.near = append(m.near, i)
	}
	return changed
}

// refit passes over the few samples that the last pass over all found near the margin.
func (m *svm) refit() {
	const refits = 4
	for range refits {
		for _, i := range m.near {
			m.fit(i, m.score(i))
		}
	}
	m.near = m.near[:0]
}

// score leaves out the terms that only sample i has until it has moved, as their coefficients are exactly 0.
func (m *svm) score(i int) float32 {
	if m.moved[i] {
		return dot(m.coefficients, m.samples[i].vector)
	}
	return dot(m.coefficients, m.samples[i].shared)
}

// fit takes the best step for sample i, and returns how far the sample was from its margin before.
func (m *svm) fit(i int, score float32) (shortfall float32, changed bool) {
	s := &m.samples[i]
	// The skill's samples should score at least 1, and others at most 0.2. The others are many, so
	// each of them is let off more easily.
	var sign, margin, softness float32 = 1, 1, 0.15
	if s.skill != m.skill {
		sign, margin, softness = -1, 0.2, 0.5
	}
	shortfall = product(sign, margin-score)
	old := m.multipliers[i]
	m.multipliers[i] = max(0, (old+shortfall)/(1+softness))
	if changed = m.multipliers[i] != old; changed {
		m.moved[i] = true
		addScaled(m.coefficients, s.vector, sign*(m.multipliers[i]-old))
	}
	return shortfall, changed
}
