package lexical

import (
	"cmp"
	"slices"
)

// pack renumbers the terms of the samples' vectors, commonest first, and returns the id of the term in each
// place. Training waits on memory, and this keeps the coefficients that it reads most in the processor's cache.
func pack(samples []sample, termCount int) (ids []int32) {
	holders := make([]int32, termCount)
	for i := range samples {
		for _, e := range samples[i].vector {
			if holders[e.at]++; holders[e.at] == 1 {
				ids = append(ids, e.at)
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
	return ids
}
