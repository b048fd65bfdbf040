// Package stats holds the intervals and exact tests behind the gates. The case is always the unit:
// ten repeats of one case are not ten cases.
package stats

import (
	"math"
)

// Rate is a share of trials, with its 95% interval. Value, Low and High are nil when there is no data.
type Rate struct {
	Value *float64 `json:"value"`
	Hits  int      `json:"hits"`
	Total int      `json:"total"` // errors left out
	Low   *float64 `json:"low"`
	High  *float64 `json:"high"`
}

// NewRate returns hits/total with a Wilson interval as wide as the number of cases makes it.
func NewRate(hits, total, cases int) Rate {
	rate := Rate{Hits: hits, Total: total}
	if total == 0 {
		return rate
	}
	const z = 1.959964
	value, n := float64(hits)/float64(total), float64(cases)
	centre := (value + z*z/(2*n)) / (1 + z*z/n)
	reach := z * math.Sqrt(value*(1-value)/n+z*z/(4*n*n)) / (1 + z*z/n)
	// Rounding must not push a bound past the value at 0% or 100%.
	rate.Value, rate.Low, rate.High = &value, new(min(max(centre-reach, 0), value)), new(max(min(centre+reach, 1), value))
	return rate
}
