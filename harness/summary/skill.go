package summary

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/skills"
)

// Skill is how one skill fared on one target.
type Skill struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Hash    string `json:"hash"`
	// Definition is that of record.Skill.
	Definition string `json:"definition,omitempty"`
	Cases      int    `json:"cases"` // that name it
	// WeakCases name it with a weak label, and count in none of these figures.
	WeakCases int `json:"weak_cases,omitempty"`
	// Recall is the accuracy on the cases that expect it.
	Recall stats.Rate `json:"recall"`
	// Precision is how often it was wanted when it fired, on cases whose labels say.
	Precision stats.Rate `json:"precision"`
	// FalseTriggerRate is over all the cases that forbid it, of either kind.
	FalseTriggerRate stats.Rate `json:"false_trigger_rate"`
	// ArgumentRate is over the cases that expect it alone, with arguments; nil when none was judged.
	ArgumentRate *stats.Rate `json:"argument_rate,omitempty"`
	// Success is over its own skill or workflow cases; nil when it has none.
	Success *stats.Rate `json:"success_rate,omitempty"`

	// Groups holds, by measure, the cases that are about this skill.
	Groups   map[string]Group `json:"-"`
	Executed Group            `json:"-"`
	Unasked  Group            `json:"-"` // the cases that expect no skill, and do not name it
	firings  Group
	hidden   bool
}

// Confusion counts the trials in which one skill took another's requests.
type Confusion struct {
	Expected string `json:"expected"`
	Got      string `json:"got"`
	Trials   int    `json:"trials"`
}

// skillTally adds a target's cases up by skill.
type skillTally struct {
	skills     []Skill
	byName     map[string]*Skill
	neutral    []string
	confusions map[Confusion]int
	// Most skills fire on no given no_skill case, so these are counted once, as if none had, and corrected for those that did.
	silent Group
}

func newSkillTally(run *record.Run) *skillTally {
	s := &skillTally{byName: map[string]*Skill{}, neutral: run.Neutral, confusions: map[Confusion]int{}, skills: []Skill{}}
	for _, skill := range run.Skills {
		if hidden := run.Hides(skill.Listing); !hidden || skill.Definition != "" {
			s.skills = append(s.skills, Skill{
				Name: skill.Name, Version: skill.Version, Hash: skill.Hash, Definition: skill.Definition,
				Groups: map[string]Group{}, hidden: hidden,
			})
		}
	}
	for i := range s.skills {
		s.byName[s.skills[i].Name] = &s.skills[i]
	}
	return s
}

func (s *skillTally) addScore(c *golden.Case, trials []*record.Trial, measure *grade.Measure) {
	for _, name := range measure.Skills(c) {
		if skill := s.byName[name]; skill != nil {
			group := skill.Groups[measure.Name]
			group.Add(TallyOf(trials, measure, name))
			skill.Groups[measure.Name] = group
		}
	}
	if measure.Scope == grade.ForbiddenSkills && c.ExpectsNothing() && !c.OwnCatalogue() {
		s.addUnasked(c, trials, measure)
	}
}

func (s *skillTally) addUnasked(c *golden.Case, trials []*record.Trial, measure *grade.Measure) {
	var silent Group
	all := TallyOf(trials, measure, "")
	silent.Add(Tally{Good: all.Good + all.Bad, Unknown: all.Unknown})
	s.silent.join(silent, 1)
	apart := slices.Clone(c.Not)
	for _, trial := range trials {
		if trial.Answered() {
			apart = append(apart, cmp.Or(trial.Scores.Find(measure.Name), &grade.Score{}).Against...)
		}
	}
	slices.Sort(apart)
	for _, name := range slices.Compact(apart) {
		skill := s.byName[name]
		if skill == nil || slices.Contains(s.neutral, name) {
			continue
		}
		skill.Unasked.join(silent, -1)
		if !slices.Contains(c.Not, name) { // otherwise the case is already among those that forbid it
			skill.Unasked.Add(TallyOf(trials, measure, name))
		}
	}
}

// addCase counts a case for each skill that it names, and notes which skills fired on it.
func (s *skillTally) addCase(result *Result, trials []*record.Trial) {
	c := result.Case
	for _, name := range c.Named() {
		switch skill := s.byName[name]; {
		case skill == nil || c.OwnCatalogue():
		case c.Weak:
			skill.WeakCases++
		case name == c.Subject():
			skill.Cases++
			skill.Executed.Add(result.Tally)
		default:
			skill.Cases++
		}
	}
	if c.Routes() && !c.Weak {
		s.addFirings(c, trials)
	}
}

// addFirings tallies, for each skill that fired, whether the case wanted it. It also notes confusions.
func (s *skillTally) addFirings(c *golden.Case, trials []*record.Trial) {
	firings := map[string]Tally{}
	for _, trial := range trials {
		if !trial.Answered() {
			continue
		}
		choice := grade.Choice(c, &trial.Transcript, s.neutral)
		for _, name := range trial.Fired {
			unwanted := slices.Contains(choice.Unwanted, name)
			if unwanted || slices.Contains(c.Expect, name) {
				tally := firings[name]
				tally.Count(true, !unwanted)
				firings[name] = tally
			}
			if unwanted && len(c.Expect) > 0 {
				s.confusions[Confusion{Expected: c.Expected(), Got: name}]++
			}
		}
		if got := Shortfall(c, choice); got != "" {
			s.confusions[Confusion{Expected: c.Expected(), Got: got}]++
		}
	}
	for name, tally := range firings {
		if skill := s.byName[name]; skill != nil && !c.OwnCatalogue() {
			skill.firings.Add(tally)
		}
	}
}

// Shortfall says where a request went if too little fired, and nothing unwanted: to no skill, or to only some
// of those that must all fire. Otherwise it is empty.
func Shortfall(c *golden.Case, choice golden.Score) string {
	if choice.Outcome != golden.Wrong || len(choice.Unwanted) > 0 {
		return ""
	}
	isMissing := func(name string) bool { return slices.Contains(choice.Missing, name) }
	if fired := slices.DeleteFunc(slices.Clone(c.Expect), isMissing); c.All && len(fired) > 0 {
		return "only " + strings.Join(fired, " and ")
	}
	return skills.NoSkill
}

func (s *skillTally) finish(m *Model) {
	for i := range s.skills {
		skill := &s.skills[i]
		for _, f := range m.Figures {
			if f.NeverGiven || skill.hidden && f.Scope == grade.ForbiddenSkills { // a hidden skill cannot fire
				delete(skill.Groups, f.Name)
			}
		}
		if skill.hidden {
			skill.Unasked = Group{}
		} else if !slices.Contains(s.neutral, skill.Name) {
			skill.Unasked.join(s.silent, 1)
		}
		negatives := skill.Groups[grade.FalseTriggers]
		negatives.join(skill.Unasked, 1)
		skill.Recall, skill.Precision = skill.Groups[grade.Accuracy].GoodRate(), skill.firings.GoodRate()
		skill.FalseTriggerRate = negatives.BadRate()
		skill.Success, skill.ArgumentRate = skill.Executed.rateIfAny(), skill.Groups[grade.Arguments].rateIfAny()
	}
	m.Skills, m.Confusions = s.skills, make([]Confusion, 0, len(s.confusions))
	for confusion, trials := range s.confusions {
		confusion.Trials = trials
		m.Confusions = append(m.Confusions, confusion)
	}
	slices.SortFunc(m.Confusions, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Trials, a.Trials), cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Got, b.Got))
	})
}

// health is the lowest share of good trials among the skills that a case is about.
func (s *skillTally) health(c *golden.Case) float64 {
	lowest := 1.0
	lower := func(names []string, measure string) {
		for _, name := range names {
			if skill := s.byName[name]; skill != nil && skill.Groups[measure].Scored > 0 {
				lowest = min(lowest, skill.Groups[measure].Share())
			}
		}
	}
	lower(c.Expect, grade.Accuracy)
	lower(c.Not, grade.FalseTriggers)
	return lowest
}
