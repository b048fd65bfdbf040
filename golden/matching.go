package golden

import "slices"

// unmatched pairs wanted calls with as many given ones, in any order. differences[w][g] is empty where g fits w.
// For each wanted call left over, it returns how the nearest call left over differs.
func unmatched(differences [][][]string) (problems []string) {
	owner := slices.Repeat([]int{-1}, len(differences))
	// Taking the first call that fits could starve a stricter expectation, so an earlier choice may be moved.
	var place func(wanted int, tried []bool) bool
	place = func(wanted int, tried []bool) bool {
		for given, found := range differences[wanted] {
			if len(found) > 0 || tried[given] {
				continue
			}
			if tried[given] = true; owner[given] < 0 || place(owner[given], tried) {
				owner[given] = wanted
				return true
			}
		}
		return false
	}
	var left []int
	for wanted := range differences {
		if !place(wanted, make([]bool, len(owner))) {
			left = append(left, wanted)
		}
	}
	for _, wanted := range left {
		nearest := slices.Index(owner, -1)
		for given, found := range differences[wanted] {
			if owner[given] < 0 && len(found) < len(differences[wanted][nearest]) {
				nearest = given
			}
		}
		owner[nearest], problems = wanted, append(problems, differences[wanted][nearest]...)
	}
	return problems
}
