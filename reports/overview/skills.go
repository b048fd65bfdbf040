package overview

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/harness/summary"
)

// ConfusionMatrix is the corner of the whole matrix that holds the largest confusions, so its size
// does not grow with the catalogue.
type ConfusionMatrix struct {
	Expected, Got []string
	Trials        [][]int // by Expected, then Got
	Most          int     // in any cell
	// Shown of Total confused trials are in this corner.
	Shown, Total int
}

// ConfusionsOf takes confusions, largest first, for as long as they fit in side rows and columns.
func ConfusionsOf(m *summary.Model, side int) (matrix ConfusionMatrix) {
	fits := func(names []string, name string) bool { return len(names) < side || slices.Contains(names, name) }
	place := func(names *[]string, name string) {
		if !slices.Contains(*names, name) {
			*names = append(*names, name)
		}
	}
	for _, c := range m.Confusions {
		if fits(matrix.Expected, c.Expected) && fits(matrix.Got, c.Got) {
			place(&matrix.Expected, c.Expected)
			place(&matrix.Got, c.Got)
		}
	}
	// In order of size the cells would form a diagonal, which readers take for the right answers.
	if len(matrix.Got) > 0 {
		slices.Sort(matrix.Got[1:])
	}
	for range matrix.Expected {
		matrix.Trials = append(matrix.Trials, make([]int, len(matrix.Got)))
	}
	for _, c := range m.Confusions {
		matrix.Total += c.Trials
		if row, column := slices.Index(matrix.Expected, c.Expected), slices.Index(matrix.Got, c.Got); row >= 0 && column >= 0 {
			matrix.Trials[row][column], matrix.Shown, matrix.Most = c.Trials, matrix.Shown+c.Trials, max(matrix.Most, c.Trials)
		}
	}
	return matrix
}

// WeakestFirst orders a model's skills by the trials that they missed or took wrongly, and for a table that
// shows them, by their own cases too. Those that no case names and that never fired are only named.
func WeakestFirst(m *summary.Model, withOwnCases bool) (measured []summary.Skill, untested []string) {
	for _, skill := range m.Skills {
		if skill.Cases+skill.Precision.Total > 0 {
			measured = append(measured, skill)
		} else {
			untested = append(untested, skill.Name)
		}
	}
	misses := func(s *summary.Skill) int {
		routing := s.Recall.Total - s.Recall.Hits + s.Precision.Total - s.Precision.Hits
		if withOwnCases {
			return routing + s.Executed.Bad
		}
		return routing
	}
	slices.SortStableFunc(measured, func(a, b summary.Skill) int { return cmp.Compare(misses(&b), misses(&a)) })
	return measured, untested
}
