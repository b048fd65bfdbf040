package lexical

// DefaultBar is the confidence at which the evidence for a skill is more than chance would give.
const DefaultBar = 1

// invokedConfidence is far above what shared words give, so that a calibrated bar stays below it.
const invokedConfidence = 50

// named returns the skills that a request names, and the confidence that this gives. A mere mention counts only
// where nothing fits, since "Review the develop-adr skill" is a request for a reviewer.
func (x *Index) named(request string, best int, confidence float64) ([]int, float64) {
	if invoked := x.naming.invoked(request); len(invoked) > 0 || confidence >= DefaultBar {
		return invoked, invokedConfidence
	}
	return x.naming.mentioned(request, best, x.vocabulary), DefaultBar
}

// confidence measures the evidence for a skill. The description and the examples each have a bar,
// and the fractions of the two bars that are reached add up.
func (x *Index) confidence(skill int, similarity, margin float32) float64 {
	// The best of many skills scores higher by chance than the best of a few.
	crowd := crowding(len(x.names))
	similarityBar := 0.06 + product(0.09, crowd*crowd)
	marginBar := 0.3 + product(0.27, crowd)
	// A few examples cover little of a skill, so its description still counts: half, at four examples.
	examples := float32(x.exampleCounts[skill]) / 4
	share := 1 / (1 + product(examples, examples))
	return float64(max(0, product(share, similarity)/similarityBar+margin/marginBar))
}

// crowding rises from 0 for no skills or examples, through a half at ten, towards 1.
func crowding(count int) float32 {
	return float32(count) / float32(count+10)
}
