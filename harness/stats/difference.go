package stats

import (
	"math"
)

// Difference is the mean of one difference for each case, with its 95% interval. Low and High are nil if there is none.
type Difference struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// MeanDifference gives a paired t interval, which takes two cases. There must be at least one.
func MeanDifference(differences []float64) Difference {
	mean, squares := meanOf(differences), 0.0
	for _, difference := range differences {
		squares += (difference - mean) * (difference - mean)
	}
	d, n := Difference{Value: mean}, float64(len(differences))
	if n >= 2 {
		reach := tQuantile(len(differences)-1) * math.Sqrt(squares/(n-1)/n)
		d.Low, d.High = new(mean-reach), new(mean+reach)
	}
	return d
}

// ShareDifference is for differences between shares, from -1 to 1. A few cases that agree would give a t interval
// of no width. So, after Agresti and Min (2005), it adds half a case won, half a case lost and one unchanged.
func ShareDifference(differences []float64) Difference {
	n, sum, squares := float64(len(differences))+2, 0.0, 1.0
	for _, difference := range differences {
		sum, squares = sum+difference, squares+difference*difference
	}
	value, centre := meanOf(differences), sum/n
	reach := tQuantile(len(differences)+1) * math.Sqrt((squares/n-centre*centre)/n)
	return Difference{Value: value, Low: new(min(max(centre-reach, -1), value)), High: new(max(min(centre+reach, 1), value))}
}

func meanOf(values []float64) (mean float64) {
	for _, value := range values {
		mean += value
	}
	return mean / float64(len(values))
}
