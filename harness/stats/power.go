package stats

import (
	"math"
)

// Power is the share of runs in which a drop must be caught to count as visible.
const Power = 0.8

// Suite describes paired cases, for working out which drops would show.
type Suite struct {
	Accuracy float64 // mean chance that a baseline trial is good
	Noise    float64 // mean of p(1-p) over the cases; zero for a model that never wavers
	Before   int     // baseline trials of a case
}

// Look is one test that a drop has to pass: with After trials of each case, at this Level.
type Look struct {
	After int
	Level float64
}

// CasesToSee estimates, by the normal approximation, how many cases it takes for Stratified to
// catch a drop in accuracy that scales every case alike. It is infinite for a drop beyond the accuracy.
func (s Suite) CasesToSee(drop float64, looks []Look) float64 {
	if drop > s.Accuracy {
		return math.Inf(1)
	}
	kept, squares := 1-drop/s.Accuracy, s.Accuracy-s.Noise
	noiseAfter := kept*s.Accuracy - kept*kept*squares
	cases := 0.0
	for _, look := range looks {
		n, m := float64(s.Before), float64(look.After)
		disagreeing := n*(n-1)*s.Noise + m*(m-1)*noiseAfter + n*m*((1+kept)*s.Accuracy-2*kept*squares)
		assumed := math.Sqrt(disagreeing / ((n + m) * (n + m - 1)) * (1/n + 1/m))
		actual := math.Sqrt(s.Noise/n + noiseAfter/m)
		// Every look must be passed, so each gets its part of the misses.
		spread := normalQuantile(1-look.Level)*assumed + normalQuantile(1-(1-Power)/float64(len(looks)))*actual
		continuity := 0.5 * (1/n + 1/m)
		root := (spread + math.Sqrt(spread*spread+4*drop*continuity)) / (2 * drop)
		cases = max(cases, root*root)
	}
	return math.Ceil(cases)
}
