package semantic

import (
	"math/rand/v2"
	"runtime"
	"sync"
)

// sample is a description or an example, as a unit vector.
type sample struct {
	skill  int
	vector []float32
}

// classify returns, for each of the skills, the direction that tells its samples from all others.
func classify(skills []int, samples []sample) [][]float32 {
	// Coordinate descent crawls when neighbours in the list are alike.
	rand.New(rand.NewPCG(1, 1)).Shuffle(len(samples), func(i, j int) { samples[i], samples[j] = samples[j], samples[i] })
	directions, workers := make([][]float32, len(skills)), runtime.GOMAXPROCS(0)
	var group sync.WaitGroup
	for worker := range workers {
		group.Go(func() {
			for i := worker; i < len(skills); i += workers {
				directions[i] = separate(skills[i], samples)
			}
		})
	}
	group.Wait()
	return directions
}

// separate fits a linear support vector machine with squared hinge loss, by dual coordinate descent.
// It has no intercept, so a request that is like no sample scores about 0.
func separate(skill int, samples []sample) []float32 {
	const (
		refits    = 6    // passes over the samples near the margin, after each pass over all
		nearSlack = 0.15 // how far beyond its margin a sample is still near
	)
	direction, multipliers := make([]float32, len(samples[0].vector)), make([]float32, len(samples))
	fit := func(i int) (near bool) {
		// The skill's samples should score at least 1, and others at most 0.2. The others are many, so each is let off more easily.
		var sign, margin, softness float32 = 1, 1, 0.4
		if samples[i].skill != skill {
			sign, margin, softness = -1, 0.2, 1
		}
		shortfall, old := sign*(margin-dot(direction, samples[i].vector)), multipliers[i]
		if multipliers[i] = max(0, (old+shortfall)/(1+softness)); multipliers[i] != old {
			addScaled(direction, samples[i].vector, sign*(multipliers[i]-old))
		}
		return multipliers[i] > 0 || shortfall > -nearSlack
	}
	for i := range samples {
		if samples[i].skill == skill { // until these are in, the others have nothing to push against
			fit(i)
		}
	}
	for range 2 {
		var near []int
		for i := range samples {
			if fit(i) {
				near = append(near, i)
			}
		}
		for range refits {
			for _, i := range near {
				fit(i)
			}
		}
	}
	return direction
}
