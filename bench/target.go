//go:build unix

package main

import "fmt"

// target is a bound on one of skilldrill's figures.
type target struct {
	name    string
	format  string // of the figure and the bound
	bound   float64
	atLeast bool
	against string // the other tool that the figure needs, if any
	figure  func(ours, theirs sample) float64
}

func (t target) met(figure float64) bool {
	if t.atLeast {
		return figure >= t.bound
	}
	return figure <= t.bound
}

func (t target) String() string {
	side := "at most"
	if t.atLeast {
		side = "at least"
	}
	return fmt.Sprintf("%s %s "+t.format, t.name, side, t.bound)
}

func wallAtMost(seconds float64) target {
	return target{name: "wall time", format: "%.3g s", bound: seconds, figure: func(ours, _ sample) float64 { return ours.Wall.Seconds() }}
}

func peakAtMost(mebibytes float64) target {
	return target{name: "peak memory", format: "%.4g MiB", bound: mebibytes, figure: func(ours, _ sample) float64 { return ours.PeakMiB }}
}

func rejectionsAtMost(count float64) target {
	return target{name: "rejections", format: "%.0f", bound: count, figure: func(ours, _ sample) float64 { return float64(ours.rejected) }}
}

func cpuOverBareAtMost(times float64) target {
	return target{
		name: "CPU over the bare client's", format: "%.3g×", bound: times, against: bareName,
		figure: func(ours, bare sample) float64 { return ours.CPU.Seconds() / bare.CPU.Seconds() },
	}
}

func fasterThanPromptfoo(times float64) target {
	return target{
		name: "speed over promptfoo's", format: "%.0f×", bound: times, atLeast: true, against: promptfooName,
		figure: func(ours, peer sample) float64 { return peer.Wall.Seconds() / ours.Wall.Seconds() },
	}
}
