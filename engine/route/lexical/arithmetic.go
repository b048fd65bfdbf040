package lexical

import (
	"math"
	"slices"
)

// An entry is one non-zero value of a sparse vector.
type entry struct {
	at    int32
	value float32
}

// product multiplies and rounds. Every product that feeds a sum goes through it: the conversion
// forbids a fused multiply-add, which would give other scores on arm64 than on amd64.
func product(a, b float32) float32 { return float32(a * b) }

// zeroed returns n zeros, in the memory of old if that is large enough.
func zeroed[T any](old []T, n int) []T {
	zeros := slices.Grow(old[:0], n)[:n]
	clear(zeros)
	return zeros
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

func dot(dense []float32, sparse []entry) float32 {
	var sum float32
	for _, e := range sparse {
		sum += product(dense[e.at], e.value)
	}
	return sum
}

func addScaled(dense []float32, sparse []entry, factor float32) {
	for _, e := range sparse {
		dense[e.at] += product(e.value, factor)
	}
}
