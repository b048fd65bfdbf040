package stats

import (
	"math"
)

// Count is how many of a case's trials went well.
type Count struct{ Good, Trials int }

// Share is Good/Trials.
func (c Count) Share() float64 { return float64(c.Good) / float64(c.Trials) }

// Pair is one case before and after a change.
type Pair struct{ Before, After Count }

// Stratified is the exact chance of so few good trials after the change, had each case's trials
// been dealt at random between before and after. A case whose trials all agree has no say.
func Stratified(pairs []Pair) float64 {
	sum, observed := pointMass(), 0
	for _, pair := range pairs {
		good, trials := pair.Before.Good+pair.After.Good, pair.Before.Trials+pair.After.Trials
		if good == 0 || good == trials {
			continue
		}
		fewest, most := max(0, good-pair.Before.Trials), min(good, pair.After.Trials)
		chances := make([]float64, most-fewest+1)
		for i := range chances {
			chances[i] = math.Exp(logChoose(good, fewest+i) + logChoose(trials-good, pair.After.Trials-fewest-i) - logChoose(trials, pair.After.Trials))
		}
		sum.add(chances)
		observed += pair.After.Good - fewest
	}
	return sum.atMost(observed)
}

// SignFlip is the chance of so large a net fall, had each case been as likely to rise as to fall
// by the amount that it moved. Repeats cannot make it small; only more fallen cases can.
func SignFlip(pairs []Pair) float64 {
	const steps = 12 // moves are rounded to twelfths
	sum, risen := pointMass(), 0
	for _, pair := range pairs {
		move := int(math.Round(steps * (pair.After.Share() - pair.Before.Share())))
		if move == 0 {
			continue
		}
		chances := make([]float64, max(move, -move)+1)
		chances[0], chances[len(chances)-1] = 0.5, 0.5
		sum.add(chances)
		risen += max(move, 0)
	}
	return sum.atMost(risen)
}

// LoneLoss is Stratified for one case that went from all good to all bad.
func LoneLoss(before, after int) float64 { return math.Exp(-logChoose(before+after, before)) }

// distribution is that of a sum of independent whole numbers: chances[i] belongs to first+i.
type distribution struct {
	first   int
	chances []float64
}

func pointMass() *distribution { return &distribution{chances: []float64{1}} }

func (d *distribution) add(chances []float64) {
	sum := make([]float64, len(d.chances)+len(chances)-1)
	for j, q := range chances {
		if q == 0 {
			continue
		}
		for i, p := range d.chances {
			sum[i+j] += p * q
		}
	}
	// Dropping the far tails keeps the work near n^1.5 instead of n^2.
	const negligible = 1e-18
	for sum[0] < negligible {
		sum, d.first = sum[1:], d.first+1
	}
	for sum[len(sum)-1] < negligible {
		sum = sum[:len(sum)-1]
	}
	d.chances = sum
}

func (d *distribution) atMost(value int) float64 {
	total := 0.0
	for _, chance := range d.chances[:min(max(value-d.first+1, 0), len(d.chances))] {
		total += chance
	}
	return min(total, 1)
}
