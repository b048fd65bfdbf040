package sample

import (
	"math"
	"strconv"
)

// numbers proposes small positive ones, then some at and between the bounds.
func numbers(keywords object, wanted int) (proposals []any) {
	step, ok := keywords["multipleOf"].(float64)
	if !ok || step <= 0 {
		step = 1
	}
	add := func(number float64) {
		// Fewer digits undo the error in a product such as 3 * 0.1.
		if rounded, err := strconv.ParseFloat(strconv.FormatFloat(number, 'g', 15, 64), 64); err == nil {
			proposals = append(proposals, rounded+0)
		}
	}
	anchors := []float64{1}
	for _, key := range []string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"} {
		if bound, ok := keywords[key].(float64); ok {
			anchors = append(anchors, bound)
		}
	}
	// The spare steps get past an exclusive bound, and reach a whole multiple of a fraction.
	const spare = 10
	for _, direction := range []float64{1, -1} {
		for _, anchor := range anchors {
			for i := range wanted + spare {
				add((math.Ceil(anchor/step) + direction*float64(i)) * step)
			}
		}
	}
	for _, low := range anchors[1:] {
		for _, high := range anchors[1:] {
			for i := range wanted {
				add(low + (high-low)/float64(i+2))
			}
		}
	}
	return proposals
}
