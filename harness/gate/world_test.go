package gate_test

import (
	"context"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"

	. "github.com/onsi/gomega"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
)

// world is a noisy model and a suite, before and after a change.
type world struct {
	cases, skills, models int
	negatives             int  // more cases, half of each kind
	firstSkillCases       int  // if set, the first skill has only so many, and they are sound
	executed              bool // the cases run their skills
	baselineRepeat        int
	base                  bool                               // --base takes the place of a baseline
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

func skillName(skill int) string { return "skill-" + strconv.Itoa(skill) }

func (w world) skillOf(i int) int {
	if i%w.skills == 0 && w.firstSkillCases > 0 && i/w.skills >= w.firstSkillCases {
		return 1
	}
	return i % w.skills
}

func (w world) suite(repeat int) *record.Run {
	run := &record.Run{Header: record.Header{Repeat: repeat}}
	for i := range w.skills {
		run.Skills = append(run.Skills, record.Skill{Listing: skills.Listing{Name: skillName(i)}})
	}
	for i := range w.models {
		run.Models = append(run.Models, languageModel("model-"+strconv.Itoa(i)))
	}
	for i := range w.cases + w.negatives {
		name := skillName(w.skillOf(i))
		c := golden.Case{ID: strconv.Itoa(i), Expect: []string{name}}
		switch {
		case w.executed:
			c.Expect, c.Task = nil, &golden.Task{Kind: golden.SkillCase, Target: name, Uses: []string{name}, UsesModel: true}
		case i >= w.cases+w.negatives/2:
			c.Expect = []string{skills.NoSkill}
		case i >= w.cases:
			c.Expect, c.Not = nil, []string{name}
		}
		run.Cases = append(run.Cases, c)
	}
	run.Measures = grade.Assign(grade.Graders(nil), run.Cases)
	return run
}

// target passes each case with its chance. A trial's luck follows from the seed, whenever it is run.
func (w world) target(on target.Definition, chances []float64, seed uint64) *target.Target {
	try := func(_ context.Context, _ *target.Variant, job target.Job) (t transcript.Transcript, err error) {
		i, _ := strconv.Atoi(job.ID)
		if luck := rand.New(rand.NewPCG(seed, uint64(i<<8+job.Repeat))).Float64(); (luck < chances[i]) == (i < w.cases) {
			t.Fired = []string{skillName(w.skillOf(i))}
		}
		return t, nil
	}
	return &target.Target{Definition: on, Open: target.Stateless(try), Workers: 1}
}

// finish has the real runner carry out a run. atRef holds the chances at the ref of --base.
func (w world) finish(run *record.Run, random *rand.Rand, chances, atRef []float64) {
	options := runner.Options{Graders: grade.Graders(nil)}
	// No skill really runs here, so a trial is good if the target says that its skill fired.
	task := slices.IndexFunc(options.Graders, func(g grade.Grader) bool { return g.Name == grade.TaskSuccess })
	options.Graders[task].Grade = func(_ context.Context, _ *golden.Case, t *transcript.Transcript) grade.Score {
		if len(t.Fired) == 0 {
			return grade.Score{Result: grade.Miss}
		}
		return grade.Score{Result: grade.Pass}
	}
	if run.Base != nil {
		options.Base = &runner.Base{Variant: &target.Variant{Name: record.BaseVariant, Listings: run.Listings()}}
		options.Base.Cases, options.Base.Arms = map[string]*golden.Case{}, map[string]runner.Arm{}
		for i := range run.Cases {
			options.Base.Cases[run.Cases[i].ID] = &run.Cases[i]
		}
	}
	for _, model := range run.Models {
		options.Targets = append(options.Targets, w.target(model, chances, random.Uint64()))
		if run.Base != nil {
			always := func(_, _ *golden.Case) bool { return true }
			options.Base.Arms[model.Name] = runner.Arm{Target: w.target(model, atRef, random.Uint64()), Affects: always}
		}
	}
	dir, err := os.MkdirTemp("", "simulation")
	Expect(err).NotTo(HaveOccurred())
	defer os.RemoveAll(dir)
	writer, err := record.Create(filepath.Join(dir, record.FileName), run)
	Expect(err).NotTo(HaveOccurred())
	trials, err := runner.New(run, options)
	Expect(err).NotTo(HaveOccurred())
	Expect(trials.Run(context.Background(), writer)).To(Succeed())
}

// play saves a baseline, makes the change, and runs again.
func (w world) play(random *rand.Rand) *harness.Result {
	earlier, run := w.suite(w.baselineRepeat), w.suite(1)
	before := make([]float64, len(run.Cases))
	for i := range before {
		if before[i] = w.chance(random); w.firstSkillCases > 0 && w.skillOf(i) == 0 {
			before[i] = 0.99
		}
	}
	after := slices.Clone(before)
	for i := 0; i < w.cases && w.after != nil; i++ {
		after[i] = w.after(w.skillOf(i), before[i])
	}
	if earlier.Saving = true; w.base {
		run.Base = &record.Base{Ref: "main"}
	} else {
		w.finish(earlier, random, before, nil)
	}
	run.Baseline, run.Confirms = compare.BaselineOf(earlier, summary.Of(earlier)), !w.oneLook
	w.finish(run, random, after, before)
	return harness.Assess(run)
}
