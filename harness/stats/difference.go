package stats

import (
	"math"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"
)

// Difference is the mean of one difference for each case, with its 95% interval. Low and High are nil if there is none.
type Difference struct {
	Value float64  `json:"value"`
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// MeanDifference gives a paired t interval, which takes two cases. There must be at least one.
func MeanDifference(differences []float64) Difference {
	mean, deviation := stat.MeanStdDev(differences, nil)
	d, n := Difference{Value: mean}, float64(len(differences))
	if n >= 2 {
		reach := tQuantile(n-1) * deviation / math.Sqrt(n)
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
	value, centre := stat.Mean(differences, nil), sum/n
	reach := tQuantile(n-1) * math.Sqrt((squares/n-centre*centre)/n)
	return Difference{Value: value, Low: new(min(max(centre-reach, -1), value)), High: new(max(min(centre+reach, 1), value))}
}

func tQuantile(freedom float64) float64 {
	return distuv.StudentsT{Sigma: 1, Nu: freedom}.Quantile(0.975)
}
