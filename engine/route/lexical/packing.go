package lexical

import (
	"cmp"
	"slices"
)

// A packing is samples whose terms are numbered by place, commonest first. Training waits on memory,
// and this keeps the coefficients that it reads most in the processor's cache.
type packing struct {
	samples     []sample
	ids         []int32 // by place
	sharedCount int     // of the terms that several samples have
}

// pack renumbers the samples' own vectors.
func pack(samples []sample, termCount int) packing {
	var ids []int32
	sharedCount := 0
	holders := make([]int32, termCount)
	for i := range samples {
		for _, e := range samples[i].vector {
			if holders[e.at]++; holders[e.at] == 1 {
				ids = append(ids, e.at)
			} else if holders[e.at] == 2 {
				sharedCount++
			}
		}
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(holders[b], holders[a]) })
	places := make([]int32, termCount)
	for place, id := range ids {
		places[id] = int32(place)
	}
	var shared []entry
	for i := range samples {
		s := &samples[i]
		shared = shared[:0]
		for j, e := range s.vector {
			if s.vector[j].at = places[e.at]; holders[e.at] > 1 {
				shared = append(shared, s.vector[j])
			}
		}
		s.shared = slices.Clone(shared)
	}
	return packing{samples, ids, sharedCount}
}
