package compare

import (
	"sort"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
)

// judgeByTolerance is the gate for builtin, which has no noise: every flip is real, but most honest
// edits flip a case, so only a net loss beyond the tolerance fails.
func judgeByTolerance(run *record.Run, tests []Test) {
	for i := range tests {
		test := &tests[i]
		allowed := toleranceOf(run.Gates, test)
		test.Tolerance, test.Blind = &allowed, test.Skill == "" && allowed >= test.size()
		find := func(harsh bool) Finding {
			counts, _ := test.counts(1, 1, harsh)
			loss := 0.0
			for _, count := range counts {
				loss += count.Before.Share() - count.After.Share()
			}
			if loss > float64(allowed) {
				return Regressed
			}
			return Held
		}
		test.Finding = reconcile(find(true), find(false))
	}
}

// toleranceOf is in cases. The user's share is exact; the default always allows a case or two.
func toleranceOf(gates record.Gates, test *Test) int {
	share, fewest, set := golden.OutOf(2, 100), 2, gates.Tolerance
	cases := test.size()
	if test.Skill != "" {
		share, fewest, set = golden.OutOf(2, 10), 1, gates.SkillTolerance
	}
	if set != nil {
		share, fewest = *set, 0
	}
	if test.Skill != "" && test.Of.Scope == grade.ForbiddenSkills {
		// Cases that expect no skill are shared by all skills, and must not dilute a skill's own.
		if own := test.ownNegatives(); own > 0 {
			cases = own
		}
	}
	return max(fewest, sort.Search(cases, func(n int) bool { return share.Compare(n+1, cases) > 0 }))
}

func (t *Test) ownNegatives() int {
	own := 0
	for _, p := range t.pairs {
		if !p.ExpectsNothing() {
			own++
		}
	}
	return own
}
