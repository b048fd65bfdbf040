package lift

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/stats"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
)

// Effect is what the interval on success allows one to say.
type Effect string

// The effects.
const (
	Gain        Effect = "gain"
	Loss        Effect = "loss"
	Unclear     Effect = "unclear"
	NotMeasured Effect = "not_measured" // errors or a stop left most of the cases without a pair
)

// Skill is the lift of one skill on one target.
type Skill struct {
	Name   string `json:"name"`
	Model  string `json:"model"`
	Effect Effect `json:"effect"`
	// Cases have an answer on both sides. Unpaired counts the others, which are in no figure.
	Cases    int    `json:"cases"`
	Unpaired int    `json:"unpaired_cases"`
	Errors   int    `json:"errors"` // trials
	Error    string `json:"first_error,omitempty"`
	// Success is a share of trials. Tokens and Cost are those of one trial. Each is nil without data.
	Success *Change `json:"success"`
	Tokens  *Change `json:"tokens"`
	Cost    *Change `json:"cost"`
	// PassWithout lists the expectations that held in most of the trials without the skill.
	PassWithout []Expectation `json:"pass_without"`
}

// Change is a figure on both sides, in which each case counts once.
type Change struct {
	With       float64          `json:"with"`
	Without    float64          `json:"without"`
	Difference stats.Difference `json:"difference"`
}

// Expectation is one of a case's, with the trials without the skill in which it was checked.
type Expectation struct {
	Case    string `json:"case"`
	Grader  string `json:"grader"`
	About   string `json:"about"`
	Passed  int    `json:"passed"`
	Checked int    `json:"checked"`
}

// pair holds the answered trials of one case.
type pair struct{ with, without []*record.Trial }

// Lifts works out the lift of each skill on each target, once the plan has been carried out.
func (plan *Plan) Lifts() (lifts []Skill) {
	run, cases := plan.Run, plan.cases
	for _, name := range slices.Sorted(maps.Keys(cases)) {
		for _, model := range run.Models {
			lifts = append(lifts, ofSkill(run, model, name, cases[name]))
		}
	}
	return lifts
}

func ofSkill(run *record.Run, model target.Definition, name string, ids []string) Skill {
	s := Skill{Name: name, Model: model.Name, PassWithout: []Expectation{}}
	with, without := summary.Rows(run, model.Name, ""), summary.Rows(run, model.Name, record.WithoutVariant(name))
	var pairs []pair
	for i := range run.Cases {
		if !slices.Contains(ids, run.Cases[i].ID) {
			continue
		}
		if p := (pair{s.answered(with[i].Trials), s.answered(without[i].Trials)}); len(p.with) > 0 && len(p.without) > 0 {
			pairs, s.PassWithout = append(pairs, p), append(s.PassWithout, passing(p.without)...)
		}
	}
	s.Cases, s.Unpaired = len(pairs), len(ids)-len(pairs)
	s.Success = changeIn(pairs, success, stats.ShareDifference)
	s.Tokens = changeIn(pairs, number(grade.Tokens), stats.MeanDifference)
	s.Cost = changeIn(pairs, number(grade.Cost), stats.MeanDifference)
	switch {
	case s.Cases <= s.Unpaired:
		s.Effect = NotMeasured
	case *s.Success.Difference.Low > 0:
		s.Effect = Gain
	case *s.Success.Difference.High < 0:
		s.Effect = Loss
	default:
		s.Effect = Unclear
	}
	return s
}

// answered keeps the trials that are evidence, and counts the errors.
func (s *Skill) answered(trials []*record.Trial) (answered []*record.Trial) {
	for _, trial := range trials {
		if trial.Answered() {
			answered = append(answered, trial)
		} else if trial != nil {
			s.Errors, s.Error = s.Errors+1, cmp.Or(s.Error, trial.Error)
		}
	}
	return answered
}

// figure reads a number from a trial, and reports whether the trial has it.
type figure func(*record.Trial) (float64, bool)

func success(trial *record.Trial) (float64, bool) {
	if trial.Passed() {
		return 1, true
	}
	return 0, true
}

func number(name string) figure {
	return func(trial *record.Trial) (float64, bool) {
		if score := trial.Scores.Find(name); score != nil {
			return score.Value, true
		}
		return 0, false
	}
}

func (f figure) mean(trials []*record.Trial) (mean float64, known bool) {
	var sum, count float64
	for _, trial := range trials {
		if value, known := f(trial); known {
			sum, count = sum+value, count+1
		}
	}
	return sum / count, count > 0
}

func changeIn(pairs []pair, f figure, interval func([]float64) stats.Difference) *Change {
	var sumWith, sumWithout float64
	var differences []float64
	for _, p := range pairs {
		with, knownWith := f.mean(p.with)
		if without, known := f.mean(p.without); known && knownWith {
			sumWith, sumWithout, differences = sumWith+with, sumWithout+without, append(differences, with-without)
		}
	}
	if len(differences) == 0 {
		return nil
	}
	cases := float64(len(differences))
	return &Change{With: sumWith / cases, Without: sumWithout / cases, Difference: interval(differences)}
}

// passing lists the expectations that held in most of the trials that checked them.
func passing(trials []*record.Trial) (all []Expectation) {
	for _, trial := range trials {
		for _, finding := range trial.Scores.Find(grade.TaskSuccess).Findings {
			i := slices.IndexFunc(all, func(e Expectation) bool { return e.Grader == finding.Grader && e.About == finding.About })
			if i < 0 {
				i, all = len(all), append(all, Expectation{Case: trial.Case, Grader: finding.Grader, About: finding.About})
			}
			if all[i].Checked++; finding.Passed {
				all[i].Passed++
			}
		}
	}
	return slices.DeleteFunc(all, func(e Expectation) bool { return 2*e.Passed <= e.Checked })
}
