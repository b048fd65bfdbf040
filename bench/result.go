//go:build unix

package main

import (
	"cmp"
	"slices"
)

// sample is one verified run of one tool.
type sample struct {
	usage
	tally
	traffic
}

// result is the rounds of one scenario, by tool.
type result struct {
	scenario
	samples map[string][]sample
}

// of returns a tool's round of median wall time, with the median CPU time and the highest peak of all its rounds.
func (r result) of(toolName string) (figures sample, measured bool) {
	rounds := slices.Clone(r.samples[toolName])
	if len(rounds) == 0 {
		return sample{}, false
	}
	slices.SortFunc(rounds, func(a, b sample) int { return cmp.Compare(a.Wall, b.Wall) })
	figures = rounds[len(rounds)/2]
	slices.SortFunc(rounds, func(a, b sample) int { return cmp.Compare(a.CPU, b.CPU) })
	figures.CPU = rounds[len(rounds)/2].CPU
	for _, round := range rounds {
		figures.PeakMiB = max(figures.PeakMiB, round.PeakMiB)
	}
	return figures, true
}
