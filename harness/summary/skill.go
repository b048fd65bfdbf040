package summary

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/skills"
)

// Skill is how one skill fared on one model.
type Skill struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Hash    string `json:"hash"`
	// Definition is that of record.Skill.
	Definition string `json:"definition,omitempty"`
	Cases      int    `json:"cases"` // that name it
	// WeakCases name it with a weak label, and count in none of its figures.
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

	hidden    bool
	Executed  Group `json:"-"`
	Positives Group `json:"-"`
	Arguments Group `json:"-"`
	Forbidden Group `json:"-"` // the cases that name it under `not`
	Unasked   Group `json:"-"` // the other cases that expect no skill
	firings   Group
}

// Confusion counts the trials in which one skill took another's requests.
type Confusion struct {
	Expected string `json:"expected"`
	Got      string `json:"got"`
	Trials   int    `json:"trials"`
}

type skillBook struct {
	skills     []Skill
	byName     map[string]*Skill
	neutral    []string
	confusions map[Confusion]int
	// Most skills fire on no given no_skill case, so these are counted once and corrected for those that do.
	silent Group
}

func newSkillBook(run *record.Run) *skillBook {
	book := &skillBook{byName: map[string]*Skill{}, neutral: run.Neutral, confusions: map[Confusion]int{}, skills: []Skill{}}
	for _, skill := range run.Skills {
		if hidden := run.Hides(skill.Listing); !hidden || skill.Definition != "" {
			book.skills = append(book.skills, Skill{Name: skill.Name, Version: skill.Version, Hash: skill.Hash, Definition: skill.Definition, hidden: hidden})
		}
	}
	for i := range book.skills {
		book.byName[book.skills[i].Name] = &book.skills[i]
	}
	return book
}

func (b *skillBook) add(row *Row, scores []golden.Score, correct Tally) {
	c := row.Case
	if c.Task != nil {
		b.addTask(c.Task, correct)
		return
	}
	if c.OwnCatalogue() { // it says nothing of how the project's skills fare among each other
		b.firings(row, scores)
		return
	}
	for _, name := range c.Expect {
		if skill := b.byName[name]; skill != nil {
			if skill.Cases++; c.Positive() {
				var served Tally
				for _, score := range scores {
					served.Count(score.Outcome != golden.Error, score.Served(name))
				}
				skill.Positives.Add(served)
			}
		}
	}
	for _, name := range c.Not {
		if skill := b.byName[name]; skill != nil {
			skill.Cases++
			var quiet Tally
			for _, score := range scores {
				quiet.Count(score.Outcome != golden.Error, score.Outcome != golden.Malformed && !slices.Contains(score.Unwanted, name))
			}
			skill.Forbidden.Add(quiet)
		}
	}
	known := correct.Good + correct.Bad
	var silent Group
	if c.ExpectsNothing() {
		silent.Add(Tally{Good: known, Unknown: correct.Unknown})
		b.silent.join(silent, 1)
	}
	for _, name := range c.Not {
		if skill := b.byName[name]; skill != nil && !slices.Contains(b.neutral, name) {
			skill.Unasked.join(silent, -1) // the case is already among those that forbid it
		}
	}
	for name, fired := range b.firings(row, scores) {
		skill := b.byName[name]
		if skill == nil {
			continue
		}
		skill.firings.Add(fired)
		if c.ExpectsNothing() && !slices.Contains(c.Not, name) {
			skill.Unasked.Add(Tally{Good: known - fired.Bad, Bad: fired.Bad, Unknown: correct.Unknown})
			skill.Unasked.join(silent, -1)
		}
	}
}

func (b *skillBook) addWeak(c *golden.Case) {
	for _, name := range c.Named() {
		if skill := b.byName[name]; skill != nil {
			skill.WeakCases++
		}
	}
}

func (b *skillBook) addTask(task *golden.Task, correct Tally) {
	for _, name := range task.Uses {
		if skill := b.byName[name]; skill != nil {
			if skill.Cases++; name == task.Target {
				skill.Executed.Add(correct)
			}
		}
	}
}

// firings tallies, for each skill that fired, whether the case wanted it. It also notes confusions.
func (b *skillBook) firings(row *Row, scores []golden.Score) map[string]Tally {
	firings := map[string]Tally{}
	for repeat, score := range scores {
		for _, name := range row.Trial(repeat).Answer().Fired {
			unwanted := slices.Contains(score.Unwanted, name)
			if unwanted || slices.Contains(row.Case.Expect, name) {
				tally := firings[name]
				tally.Count(true, !unwanted)
				firings[name] = tally
			}
			if unwanted && len(row.Case.Expect) > 0 {
				b.confusions[Confusion{Expected: row.Case.Expected(), Got: name}]++
			}
		}
		if score.Outcome == golden.Wrong && len(score.Unwanted) == 0 {
			b.confusions[Confusion{Expected: row.Case.Expected(), Got: skills.NoSkill}]++
		}
	}
	return firings
}

func (b *skillBook) finish() ([]Skill, []Confusion) {
	for i := range b.skills {
		skill := &b.skills[i]
		if skill.hidden {
			skill.Forbidden, skill.Unasked = Group{}, Group{} // it cannot fire
		} else if !slices.Contains(b.neutral, skill.Name) {
			skill.Unasked.join(b.silent, 1)
		}
		negatives := skill.Forbidden
		negatives.join(skill.Unasked, 1)
		skill.Success = skill.Executed.rateIfAny()
		skill.Recall, skill.Precision, skill.FalseTriggerRate = skill.Positives.GoodRate(), skill.firings.GoodRate(), negatives.BadRate()
	}
	confusions := make([]Confusion, 0, len(b.confusions))
	for confusion, trials := range b.confusions {
		confusion.Trials = trials
		confusions = append(confusions, confusion)
	}
	slices.SortFunc(confusions, func(a, b Confusion) int {
		return cmp.Or(cmp.Compare(b.Trials, a.Trials), cmp.Compare(a.Expected, b.Expected), cmp.Compare(a.Got, b.Got))
	})
	return b.skills, confusions
}

// health is the lowest share of good trials among the skills that a case is about.
func (b *skillBook) health(c *golden.Case) float64 {
	lowest := 1.0
	lower := func(group Group) {
		if known := group.Good + group.Bad; known > 0 {
			lowest = min(lowest, float64(group.Good)/float64(known))
		}
	}
	for _, name := range slices.Concat(c.Expect, c.Not) {
		if skill := b.byName[name]; skill != nil && slices.Contains(c.Not, name) {
			lower(skill.Forbidden)
		} else if skill != nil {
			lower(skill.Positives)
		}
	}
	return lowest
}
