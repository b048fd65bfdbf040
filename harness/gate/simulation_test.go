package gate_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"sync"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/internal/simulationtest"
)

type tally struct{ failed, notPassed, calls, visibleDrop float64 }

// simulate plays a world many times. `make simulate` sets the number that the docs report.
func simulate(w world) tally {
	runs := max(simulationtest.Rounds(), 150)
	var total tally
	var mu sync.Mutex
	var workers sync.WaitGroup
	count := runtime.GOMAXPROCS(0)
	for worker := range count {
		workers.Go(func() {
			defer GinkgoRecover()
			for seed := worker; seed < runs; seed += count {
				result := w.play(rand.New(rand.NewPCG(uint64(seed), 2027)))
				verdict, sensitivity := result.Verdict.Status, result.Comparison.Models[0].Sensitivity
				mu.Lock()
				total.calls += float64(len(result.Run.Trials)) / float64(len(result.Run.Cases)*w.models)
				if verdict == gate.Fail {
					total.failed++
				}
				if verdict != gate.Pass {
					total.notPassed++
				}
				if sensitivity != nil && sensitivity.VisibleDrop != nil {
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
	DescribeTable("catches", func(change func(*world), atLeast float64) {
		Expect(simulate(usual(change)).failed).To(BeNumerically(">=", atLeast))
	},
		Entry("a 10-point drop", func(w *world) { w.after = dropOf(10) }, 0.99),
		Entry("a 5-point drop", func(w *world) { w.after = dropOf(5) }, 0.8),
		Entry("one skill falling to 30% of its rate", func(w *world) { w.after = oneSkillFalls }, 0.95),
		Entry("a 10-point drop, from a baseline of one repeat", func(w *world) { w.after, w.baselineRepeat = dropOf(10), 1 }, 0.9),
		Entry("one skill falling, from a baseline of one repeat", func(w *world) { w.after, w.baselineRepeat = oneSkillFalls, 1 }, 0.7),
		Entry("a 10-point drop, with --base", func(w *world) { w.after, w.base = dropOf(10), true }, 0.9),
		Entry("one skill falling, with --base", func(w *world) { w.after, w.base = oneSkillFalls, true }, 0.9),
		Entry("one skill falling, in executed cases", func(w *world) { nineInTen(w); w.after = oneSkillFalls }, 0.9),
		Entry("a 10-point drop, with no confirmation trials", func(w *world) { w.after, w.oneLook = dropOf(10), true }, 0.95),
	)

	DescribeTable("keeps false alarms within 5%, and extra calls few, with", func(change func(*world)) {
		w, mostCalls := usual(change), 1.5
		if w.base {
			mostCalls = 3
		}
		result := simulate(w)
		Expect(result.notPassed).To(BeNumerically("<=", 0.05))
		Expect(result.calls).To(BeNumerically("<=", mostCalls))
	},
		Entry("200 cases and 20 skills", func(*world) {}),
		Entry("20 cases and 4 skills", func(w *world) { w.cases, w.skills = 20, 4 }),
		Entry("600 cases and 120 skills", func(w *world) { w.cases, w.skills = 600, 120 }),
		Entry("100 negatives as well", func(w *world) { w.negatives = 100 }),
		Entry("3 models", func(w *world) { w.models = 3 }),
		Entry("a baseline of one repeat", func(w *world) { w.baselineRepeat = 1 }),
		Entry("a baseline of ten repeats", func(w *world) { w.baselineRepeat = 10 }),
		Entry("every case a coin toss", func(w *world) { w.chance = func(*rand.Rand) float64 { return 0.5 } }),
		Entry("chances spread evenly from 0 to 1", func(w *world) { w.chance = (*rand.Rand).Float64 }),
		Entry("no confirmation trials", func(w *world) { w.oneLook = true }),
		Entry("20 executed cases that are right nine times in ten", nineInTen),
		Entry("200 executed cases", func(w *world) { w.executed = true }),
		Entry("--base", func(w *world) { w.base = true }),
		Entry("--base and 20 cases", func(w *world) { w.base, w.cases, w.skills = true, 20, 4 }),
		Entry("--base and executed cases", func(w *world) { nineInTen(w); w.base = true }),
	)

	It("holds 100 agent cases with a judge that errs to few false alarms and runs, and catches a 20-point drop", func() {
		judged := func(right float64) float64 { return right*0.95 + (1-right)*0.05 }
		w := usual(func(w *world) { w.executed, w.cases, w.skills = true, 100, 10 })
		w.chance = func(*rand.Rand) float64 { return judged(0.85) }
		unchanged := simulate(w)
		Expect(unchanged.notPassed).To(BeNumerically("<=", 0.05))
		Expect(unchanged.calls).To(BeNumerically("<=", 1.7))
		w.after = func(int, float64) float64 { return judged(0.65) }
		Expect(simulate(w).failed).To(BeNumerically(">=", 0.95))
	})

	DescribeTable("never passes a sound skill that dies, among 20, with", func(cases int, atLeast float64) {
		dies := func(skill int, p float64) float64 { return p * float64(min(skill, 1)) }
		Expect(simulate(usual(func(w *world) { w.firstSkillCases, w.after = cases, dies })).notPassed).To(BeNumerically(">=", atLeast))
	},
		// Very rarely, one case misses two of the baseline's three trials by chance, and so does not look sound.
		Entry("1 case", 1, 0.995), Entry("2 cases", 2, 1.0), Entry("3 cases", 3, 1.0),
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

func nineInTen(w *world) {
	w.executed, w.cases, w.skills, w.chance = true, 20, 4, func(*rand.Rand) float64 { return 0.9 }
}
