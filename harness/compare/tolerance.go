package compare

import (
	"slices"
	"sort"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
)

// judgeByTolerance is the gate for a target with no noise. Every flip is real, but most honest
// edits flip a case, so only a large loss, or a net loss beyond the tolerance, fails.
func judgeByTolerance(run *record.Run, tests []Test) {
	for i := range tests {
		test := &tests[i]
		allowed, chosen := toleranceOf(run, test)
		test.Tolerance, test.Blind = &allowed, test.Skill == "" && allowed >= test.size()
		// A selection is mostly about the edited skills, so a loss of half of it says little about the suite.
		byShare := !chosen && (test.Skill != "" || !test.isOfSelection(run))
		find := func(harsh bool) Finding {
			counts, _ := test.counts(1, harsh)
			loss := 0.0
			for _, count := range counts {
				loss += count.Before.Share() - count.After.Share()
			}
			kept, _ := test.kept(counts)
			test.Dead = byShare && kept == 0
			switch {
			case loss > float64(allowed), byShare && (kept <= 0.5 && loss > 1 || kept < 0.5 && test.Edited):
				return Regressed
			case test.Dead:
				return Undecided // one case is too little to go by
			default:
				return Held
			}
		}
		test.Finding = reconcile(find(true), find(false))
	}
}

// toleranceOf is in cases. The user's share is exact; the default always allows a case or two.
func toleranceOf(run *record.Run, test *Test) (allowed int, chosen bool) {
	gates := run.Gates
	share, fewest, set := golden.OutOf(2, 100), 2, gates.Tolerance
	cases := test.size()
	for i := 0; test.Skill == "" && i < len(run.Unasked); i++ {
		if slices.Contains(run.Unasked[i].Measures, test.Measure) {
			cases++
		}
	}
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
	return max(fewest, sort.Search(cases, func(n int) bool { return share.Compare(n+1, cases) > 0 })), set != nil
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
