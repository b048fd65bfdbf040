package summary

import (
	"github.com/skilldrill/skilldrill/golden"
)

// argumentBook adds up the trials that chose rightly in the cases that expect arguments.
type argumentBook struct {
	Group
	cases   int
	ungiven int // trials in which the router gave no arguments
}

// CountArguments adds a trial to a tally of arguments, unless it has none to judge. An error might have had some.
func (t *Tally) CountArguments(score golden.Score) {
	if score.Outcome == golden.Error || score.Arguments != "" {
		t.Count(score.Outcome != golden.Error, score.Arguments == golden.Correct)
	}
}

func (b *argumentBook) add(c *golden.Case, scores []golden.Score, bySkill *skillBook) {
	if c.Arguments == nil {
		return
	}
	b.cases++
	var tally Tally
	for _, score := range scores {
		if tally.CountArguments(score); score.Outcome == golden.Correct && score.Arguments == "" && c.Positive() {
			b.ungiven++
		}
	}
	if tally.Planned() == 0 {
		return
	}
	b.Add(tally)
	// Among several skills, the figure would not say whose arguments were wrong.
	if skill := bySkill.byName[c.Expect[0]]; skill != nil && len(c.Expect) == 1 && !c.OwnCatalogue() {
		skill.Arguments.Add(tally)
	}
}

func (b *argumentBook) finish(m *Model) {
	if b.cases == 0 {
		return
	}
	// An error on a router that only chooses hides no arguments.
	m.OnlyChooses = b.Good+b.Bad == 0 && (b.ungiven > 0 || m.Definition.Ranks())
	if m.Arguments, m.ArgumentsUngiven = b.Group, b.ungiven; m.OnlyChooses {
		m.Arguments = Group{}
	}
	m.ArgumentRate = new(m.Arguments.GoodRate())
	for i := range m.Skills {
		skill := &m.Skills[i]
		if m.OnlyChooses {
			skill.Arguments = Group{}
		}
		skill.ArgumentRate = skill.Arguments.rateIfAny()
	}
}
