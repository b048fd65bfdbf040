package overview

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/phrase"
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

// ConfusionCaveats names the trials that might have gone to another skill, and that the confusions cannot show.
// counted is the number of those that they do cover.
func ConfusionCaveats(m *summary.Model) (counted int, caveats []string) {
	var unknown, weak, malformed int
	for i, r := range m.Results {
		if !r.Routes() || len(r.Expect) == 0 {
			continue
		}
		for _, trial := range m.Rows[i].First(r.Trials) {
			switch {
			case !trial.Answered():
				unknown++
			case r.Weak:
				weak++
			case trial.Outcome == golden.Malformed:
				malformed++
			default:
				counted++
			}
		}
	}
	add := func(trials int, what string) {
		if trials > 0 {
			caveats = append(caveats, phrase.Plural(trials, "trial")+" "+what)
		}
	}
	add(unknown, "with no answer")
	add(malformed, "with a malformed reply")
	add(weak, "with a weak label")
	return counted, caveats
}

// Uncovered names the skills that no case names, and those that only weak labels do, as the verdict counts them.
func Uncovered(m *summary.Model) (untested, guessed []string) {
	for _, skill := range m.Skills {
		if skill.Cases == 0 && skill.WeakCases > 0 {
			guessed = append(guessed, skill.Name)
		} else if skill.Cases == 0 {
			untested = append(untested, skill.Name)
		}
	}
	return untested, guessed
}

// WeakestFirst orders the skills that have figures by the trials that they missed, took wrongly or got with wrong
// arguments, and for a table that shows them, by their own cases too.
func WeakestFirst(m *summary.Model, withOwnCases bool) []summary.Skill {
	unmeasured := func(s summary.Skill) bool { return s.Cases+s.Precision.Total == 0 }
	measured := slices.DeleteFunc(slices.Clone(m.Skills), unmeasured)
	misses := func(s *summary.Skill) int {
		routing := s.Recall.Total - s.Recall.Hits + s.Precision.Total - s.Precision.Hits + s.Groups[grade.Arguments].Bad
		if withOwnCases {
			return routing + s.Executed.Bad
		}
		return routing
	}
	slices.SortStableFunc(measured, func(a, b summary.Skill) int { return cmp.Compare(misses(&b), misses(&a)) })
	return measured
}

// Edits lists the changes to skills. New and removed skills move requests most, so they come first.
func Edits(c *compare.Comparison) []compare.Edit {
	fewestFields := func(a, b compare.Edit) int { return len(a.Fields) - len(b.Fields) }
	return slices.SortedStableFunc(slices.Values(c.Edits), fewestFields)
}

// JudgesArguments reports whether a table of these skills needs a column for their arguments.
func JudgesArguments(skills []summary.Skill) bool {
	return slices.ContainsFunc(skills, func(s summary.Skill) bool { return s.ArgumentRate != nil })
}
