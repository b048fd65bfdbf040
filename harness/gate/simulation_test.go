package gate_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"os"
	"runtime"
	"strconv"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/skills"
)

// world is a noisy model and a suite, before and after a change.
type world struct {
	cases, skills, models int
	negatives             int // more cases, half of each kind
	baselineRepeat        int
	oneLook               bool                               // as in `compare`, with no confirmation trials
	chance                func(*rand.Rand) float64           // that a case passes, drawn once for each
	after                 func(skill int, p float64) float64 // nil when nothing changes
}

const usualAccuracy = 0.8*0.99 + 0.15*0.8 + 0.05*0.3

func usualMix(random *rand.Rand) float64 {
	switch draw := random.Float64(); {
	case draw < 0.8:
		return 0.99
	case draw < 0.95:
		return 0.8
	default:
		return 0.3
	}
}

func usual(change func(*world)) world {
	w := world{cases: 200, skills: 20, models: 1, baselineRepeat: 3, chance: usualMix}
	change(&w)
	return w
}

func dropOf(points float64) func(int, float64) float64 {
	return func(_ int, p float64) float64 { return p * (1 - points/100/usualAccuracy) }
}

func (w world) suite() *record.Run {
	run := &record.Run{Header: record.Header{Repeat: 1}, End: &record.End{}}
	name := func(i int) string { return "skill-" + strconv.Itoa(i%w.skills) }
	for i := range w.skills {
		run.Skills = append(run.Skills, record.Skill{Listing: skills.Listing{Name: name(i)}})
	}
	for i := range w.models {
		run.Models = append(run.Models, languageModel("model-"+strconv.Itoa(i)))
	}
	for i := range w.cases + w.negatives {
		c := golden.Case{ID: strconv.Itoa(i), Expect: []string{name(i)}}
		if i >= w.cases+w.negatives/2 {
			c.Expect = []string{skills.NoSkill}
		} else if i >= w.cases {
			c.Expect, c.Not = nil, []string{name(i)}
		}
		run.Cases = append(run.Cases, c)
	}
	run.Measures = grade.Assign(grade.Graders(nil), run.Cases)
	return run
}

// play saves a baseline, runs again with confirmations as the runner does, and judges.
func (w world) play(random *rand.Rand) (verdict gate.Status, callsPerCase float64, sensitivity *compare.Sensitivity) {
	run := w.suite()
	chances := make([]float64, len(run.Cases))
	for i := range chances {
		chances[i] = w.chance(random)
	}
	asked, graders := map[string][]int{}, grade.Graders(nil)
	ask := func(model string, i, upTo int) {
		if asked[model] == nil {
			asked[model] = make([]int, len(run.Cases))
		}
		for ; asked[model][i] < upTo; asked[model][i]++ {
			trial := record.Trial{Model: model, Case: run.Cases[i].ID, Repeat: asked[model][i]}
			if passes := random.Float64() < chances[i]; passes == (i < w.cases) {
				trial.Fired = []string{run.Skills[i%w.skills].Name}
			}
			trial.Grade(context.Background(), graders, &run.Cases[i], nil)
			run.Trials = append(run.Trials, trial)
		}
	}
	askAll := func(repeat int) {
		run.Repeat, run.Trials, asked = repeat, nil, map[string][]int{}
		for _, model := range run.Models {
			for i := range run.Cases {
				ask(model.Name, i, repeat)
			}
		}
	}
	askAll(w.baselineRepeat)
	run.Baseline, run.Confirms = compare.BaselineOf(run, summary.Of(run)), !w.oneLook
	for i := 0; i < w.cases && w.after != nil; i++ {
		chances[i] = w.after(i%w.skills, chances[i])
	}
	for askAll(1); ; {
		models := summary.Of(run)
		comparison := compare.Of(run, models)
		needs := comparison.Confirmations()
		if len(needs) == 0 {
			return gate.Judge(run, models, comparison).Status, float64(len(run.Trials)) / float64(len(run.Cases)*w.models), comparison.Models[0].Sensitivity
		}
		for _, model := range run.Models {
			for i := range run.Cases {
				ask(model.Name, i, needs[model.Name][run.Cases[i].ID])
			}
		}
	}
}

type tally struct{ failed, notPassed, calls, visibleDrop float64 }

// simulate plays a world many times. `make simulate` sets the number that the docs report.
func simulate(w world) tally {
	runs, _ := strconv.Atoi(os.Getenv("SKILLDRILL_TEST_SIMULATIONS"))
	runs = max(runs, 150)
	var total tally
	var mu sync.Mutex
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for worker := range count {
		workers.Go(func() {
			for seed := worker; seed < runs; seed += count {
				verdict, calls, sensitivity := w.play(rand.New(rand.NewPCG(uint64(seed), 2027)))
				mu.Lock()
				total.calls += calls
				if verdict == gate.Fail {
					total.failed++
				}
				if verdict != gate.Pass {
					total.notPassed++
				}
				if sensitivity.VisibleDrop != nil {
					total.visibleDrop += *sensitivity.VisibleDrop
				}
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	n := float64(runs)
	total = tally{total.failed / n, total.notPassed / n, total.calls / n, total.visibleDrop / n}
	AddReportEntry("result", fmt.Sprintf("failed %.1f%% (not passed %.1f%%) of %d runs, %.2f calls a case", 100*total.failed, 100*total.notPassed, runs, total.calls))
	return total
}

var _ = Describe("the regression gate on a noisy model", Label("simulation"), func() {
	It("rarely fails an unchanged model, and spends few extra calls on it", func() {
		result := simulate(usual(func(*world) {}))
		Expect(result.notPassed).To(BeNumerically("<=", 0.05))
		Expect(result.calls).To(BeNumerically("<=", 1.5))
	})

	DescribeTable("catches", func(change func(*world), atLeast float64) {
		Expect(simulate(usual(change)).failed).To(BeNumerically(">=", atLeast))
	},
		Entry("a 10-point drop", func(w *world) { w.after = dropOf(10) }, 0.99),
		Entry("a 5-point drop", func(w *world) { w.after = dropOf(5) }, 0.8),
		Entry("one skill falling to 30% of its rate", func(w *world) { w.after = oneSkillFalls }, 0.95),
		Entry("a 10-point drop, from a baseline of one repeat", func(w *world) { w.after, w.baselineRepeat = dropOf(10), 1 }, 0.9),
		Entry("one skill falling, from a baseline of one repeat", func(w *world) { w.after, w.baselineRepeat = oneSkillFalls, 1 }, 0.7),
		Entry("a 10-point drop, with no confirmation trials", func(w *world) { w.after, w.oneLook = dropOf(10), true }, 0.95),
	)

	DescribeTable("keeps false alarms within 5% with", func(change func(*world)) {
		Expect(simulate(usual(change)).notPassed).To(BeNumerically("<=", 0.05))
	},
		Entry("20 cases and 4 skills", func(w *world) { w.cases, w.skills = 20, 4 }),
		Entry("600 cases and 120 skills", func(w *world) { w.cases, w.skills = 600, 120 }),
		Entry("100 negatives as well", func(w *world) { w.negatives = 100 }),
		Entry("3 models", func(w *world) { w.models = 3 }),
		Entry("a baseline of one repeat", func(w *world) { w.baselineRepeat = 1 }),
		Entry("a baseline of ten repeats", func(w *world) { w.baselineRepeat = 10 }),
		Entry("every case a coin toss", func(w *world) { w.chance = func(*rand.Rand) float64 { return 0.5 } }),
		Entry("chances spread evenly from 0 to 1", func(w *world) { w.chance = (*rand.Rand).Float64 }),
		Entry("no confirmation trials", func(w *world) { w.oneLook = true }),
	)

	DescribeTable("catches the drop that it says it could see, with", func(change func(*world)) {
		w := usual(change)
		claimed := simulate(w).visibleDrop
		w.after = dropOf(100 * claimed)
		Expect(simulate(w).failed).To(BeNumerically("~", 0.87, 0.12))
	},
		Entry("200 cases", func(*world) {}),
		Entry("40 cases and a baseline of one repeat", func(w *world) { w.cases, w.skills, w.baselineRepeat = 40, 4, 1 }),
	)
})

func oneSkillFalls(skill int, p float64) float64 {
	if skill == 0 {
		return 0.3 * p
	}
	return p
}
