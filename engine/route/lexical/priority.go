package lexical

import "slices"

// nearTie is how far behind the best score a skill may be, and still win by its priority.
const nearTie = 0.1

// preferred returns the skill with the highest priority among the best and those that nearly tie with
// it. Each must fit on its own, so a priority never decides whether anything fires.
func (x *Index) preferred(best int, scores []float32, fits func(skill int) bool) int {
	chosen := best
	for skill, priority := range x.priorities {
		outranks := priority > x.priorities[chosen] || priority == x.priorities[chosen] && scores[skill] > scores[chosen]
		if outranks && scores[best]-scores[skill] <= nearTie && fits(skill) {
			chosen = skill
		}
	}
	return chosen
}

// putFirst moves a match to the front, in place of the last if it was not among them.
func putFirst(matches []Match, first Match) []Match {
	if len(matches) == 0 || matches[0] == first {
		return matches
	}
	others := slices.DeleteFunc(slices.Clone(matches), func(m Match) bool { return m == first })
	return append([]Match{first}, others[:len(matches)-1]...)
}
