package compare

import (
	"cmp"
	"math"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Control is the variant of the blame trials that undo nothing. The cases were picked for doing
// badly, so some recover by luck alone; each edit is held against this.
const Control = "(nothing)"

// mostBlamedCases bounds what one regression of a language model costs to blame.
const mostBlamedCases = 10

// Blame is what undoing each edit did for the cases of a regression.
type Blame struct {
	Cases  int     `json:"cases"`
	Causes []Cause `json:"causes"` // the largest first; none when no single edit explains it
	// Incomplete is set when errors left some edit untried.
	Incomplete bool `json:"incomplete,omitempty"`
}

// Cause is an edit whose undoing wins cases back.
type Cause struct {
	Skill    string `json:"skill"`
	Restored int    `json:"restored"`
}

// CasesToBlame returns the ids of the cases behind a model's regressions.
func (m *Model) CasesToBlame() []string {
	var ids []string
	for i := 0; m != nil && i < len(m.Tests); i++ {
		if test := &m.Tests[i]; test.Finding == Regressed && test.Means == nil {
			for _, p := range test.blamed() {
				ids = append(ids, p.ID)
			}
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (t *Test) blamed() []*pair {
	// An undone edit changes what a router or an agent sees, but not what the workflow engine runs.
	fallen := slices.DeleteFunc(t.fallen(), func(p *pair) bool { return !p.Routes() && p.Kind() != golden.AgentCase })
	if t.Tolerance != nil { // builtin is free
		return fallen
	}
	return fallen[:min(len(fallen), mostBlamedCases)]
}

func (t *Test) blame(run *record.Run, model string) *Blame {
	cases := map[string]*pair{}
	for _, p := range t.blamed() {
		cases[p.ID] = p
	}
	tried := map[string]map[string][]*record.Trial{} // by edit, then case
	for i := range run.Trials {
		trial := &run.Trials[i]
		p := cases[trial.Case]
		if trial.Purpose != record.ForBlame || trial.Model != model || p == nil {
			continue
		}
		if tried[trial.Variant] == nil {
			tried[trial.Variant] = map[string][]*record.Trial{}
		}
		tried[trial.Variant][p.ID] = append(tried[trial.Variant][p.ID], trial)
	}
	if len(tried) == 0 {
		return nil
	}

	blame := &Blame{Cases: len(cases), Causes: []Cause{}, Incomplete: run.Unfinished() != ""}
	for skill, undone := range tried {
		restored := 0.0
		for _, p := range t.blamed() {
			restored += fall(t.tally(undone[p.ID]), t.tally(tried[Control][p.ID]))
			blame.Incomplete = blame.Incomplete || !slices.ContainsFunc(undone[p.ID], (*record.Trial).Answered)
		}
		if restored >= max(1, float64(len(cases))/4) {
			blame.Causes = append(blame.Causes, Cause{Skill: skill, Restored: int(math.Round(restored))})
		}
	}
	slices.SortFunc(blame.Causes, func(a, b Cause) int {
		return cmp.Or(cmp.Compare(b.Restored, a.Restored), cmp.Compare(a.Skill, b.Skill))
	})
	if len(blame.Causes) > 0 {
		// Beside a large cause, a small one is a borderline case that any nudge would move.
		largest := blame.Causes[0].Restored
		blame.Causes = slices.DeleteFunc(blame.Causes, func(c Cause) bool { return 2*c.Restored <= largest })
	}
	return blame
}

// loaded lists those of some skills that an agent case names, or that it loaded in the first pass of either side.
// Going by both sides keeps the choice of cases from favouring one.
func (p *pair) loaded(among []string) []string {
	if p.Kind() != golden.AgentCase {
		return nil
	}
	names := slices.Clone(p.Named())
	for _, trial := range slices.Concat(p.before, p.after[:p.rated]) {
		if trial.Answered() {
			names = append(names, trial.Fired...)
		}
	}
	return slices.DeleteFunc(slices.Clone(among), func(name string) bool { return !slices.Contains(names, name) })
}

// editedBodies lists the rewritten skills that the test's lost cases loaded.
func (t *Test) editedBodies(rewritten []string) (names []string) {
	for _, p := range t.fallen() {
		names = append(names, p.loaded(rewritten)...)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}
