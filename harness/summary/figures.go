package summary

import (
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Figures are one measure on one target.
type Figures struct {
	*grade.Measure `json:"-"`
	Group          `json:"-"`
	// Rate is set for a score that passes or misses, and Mean for a number that has any value.
	Rate *stats.Rate `json:"rate,omitempty"`
	Mean *float64    `json:"mean,omitempty"`
	// Applies counts the cases that should get the score. Group leaves out those in which no trial did.
	Applies int `json:"cases"`
	// Lacking counts the trials that missed nothing, yet gave nothing for this score to judge.
	Lacking int `json:"-"`
	// NeverGiven is set when the target does not give what this score judges.
	NeverGiven bool `json:"-"`

	sum float64
}

// Of returns the figures of a measure. They are empty if the run has no such measure.
func (m *Model) Of(measure string) *Figures {
	for i := range m.Figures {
		if m.Figures[i].Name == measure {
			return &m.Figures[i]
		}
	}
	return &Figures{Measure: &grade.Measure{Name: measure}}
}

func (f *Figures) add(c *golden.Case, trials []*record.Trial, bySkill *skillTally) {
	f.Applies++
	for _, trial := range trials {
		if !trial.Answered() {
			continue
		}
		if score := trial.Scores.Find(f.Name); score != nil {
			f.sum += score.Value
		} else if trial.Passed() && c.Positive() {
			f.Lacking++
		}
	}
	if tally := TallyOf(trials, f.Measure, ""); tally.Planned() > 0 {
		f.Add(tally)
		bySkill.addScore(c, trials, f.Measure)
	}
}

func (f *Figures) finish(traits target.Traits) {
	// An error on a target that never gives the thing cannot have hidden one.
	if f.NeverGiven = f.Ungiven != "" && f.Good+f.Bad == 0 && (f.Lacking > 0 || traits.Ranks); f.NeverGiven {
		f.Group = Group{}
	}
	switch {
	case f.Applies == 0:
	case f.Number == nil:
		f.Rate = new(f.RateOf(f.Measure))
	case f.Good > 0:
		f.Mean = new(f.sum / float64(f.Good))
	}
}

// TallyOf counts trials by one score, for one skill or, with no name, for the suite.
// With no measure it counts them by whether they passed every score.
func TallyOf(trials []*record.Trial, measure *grade.Measure, skill string) (tally Tally) {
	for _, trial := range trials {
		if !trial.Answered() {
			tally.Unknown++
		} else if measure == nil {
			tally.Count(true, trial.Passed())
		} else if score := trial.Scores.Find(measure.Name); score != nil {
			tally.Count(true, measure.Favours(score, skill))
		}
	}
	return tally
}

// RateOf is the share of good trials, or of bad ones if the measure counts those.
func (g Group) RateOf(measure *grade.Measure) stats.Rate {
	if measure.CountsMisses {
		return g.BadRate()
	}
	return g.GoodRate()
}

// Column is a figure in the table of targets.
type Column struct {
	Title string
	Rate  *stats.Rate // nil for a number
	Mean  *float64
}

// Routed reports whether any case counts towards accuracy or false triggers.
func (m *Model) Routed() bool {
	return m.Of(grade.Accuracy).Applies+m.Of(grade.FalseTriggers).Applies > 0
}

// Columns lists the figures that a report shows of the target. They are the same for every target of a run.
func (m *Model) Columns() (columns []Column) {
	for _, f := range m.Figures {
		if f.Applies > 0 && f.Title != "" {
			columns = append(columns, Column{f.Title, f.Rate, f.Mean})
		} else if m.Routed() && (f.Name == grade.Accuracy || f.Name == grade.FalseTriggers) { // "no data" is worth seeing
			columns = append(columns, Column{Title: f.Title, Rate: &stats.Rate{}})
		}
	}
	for _, column := range []Column{{Title: "Skill cases", Rate: m.SkillSuccess}, {Title: "Workflow cases", Rate: m.WorkflowSuccess}, {Title: "Agent cases", Rate: m.AgentSuccess}} {
		if column.Rate != nil {
			columns = append(columns, column)
		}
	}
	return columns
}
