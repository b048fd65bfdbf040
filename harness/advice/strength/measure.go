package strength

import (
	"context"
	"fmt"
	"os"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// measurer works out what `skilldrill run` would say of the project, broken or not.
type measurer struct {
	*Plan
	testers []runner.Tester
	header  record.Header       // with the baseline that breakages are held against
	clean   *harness.Result     // of the unbroken project, under that header
	fired   map[string][]string // the skills that each case chose, unbroken
	saved   *record.Baseline    // of the unbroken run; nil if it has too many errors to be one
	// standing holds the gates that do not pass even on the unbroken project. They catch nothing.
	standing map[gateKey]gate.Status
}

type gateKey struct{ model, title string }

func (plan *Plan) try(ctx context.Context, testers []runner.Tester) error {
	m := &measurer{Plan: plan, testers: testers, header: plan.usual}
	foreseen, left := make([]int, len(plan.edits)), 0
	for i, e := range plan.edits {
		for _, on := range testers {
			foreseen[i] += plan.foreseen(e, on.Definition)
		}
		left += foreseen[i]
	}
	testers[0].Foresee(left + len(testers)*len(plan.Run.Cases)*plan.Run.Repeat)
	defer testers[0].Foresee(0)
	if sound, err := m.chooseReference(ctx); err != nil || !sound {
		return err
	}
	for i, e := range plan.edits {
		testers[0].Foresee(left)
		if err := m.measure(ctx, e); err != nil {
			return err
		}
		left -= foreseen[i]
	}
	return nil
}

// chooseReference runs the project as it is. It reports false if errors leave nothing to hold a breakage against.
func (m *measurer) chooseReference(ctx context.Context) (sound bool, err error) {
	whole := broken{skills: m.usual.Skills, cases: m.Run.Cases}
	clean, err := m.run(ctx, m.header, whole)
	if err != nil {
		return false, err
	}
	m.fired = map[string][]string{}
	for i := range clean.Run.Trials {
		trial := &clean.Run.Trials[i]
		m.fired[trial.Case] = append(m.fired[trial.Case], trial.Fired...)
	}
	for i := range m.report.Skills {
		s := &m.report.Skills[i]
		s.Right, s.Trials = passes(clean, m.isOf(s.Name))
	}
	if m.clean = clean; clean.Verdict.Status == gate.Pass {
		if m.usual.Baseline == nil && compare.Unfit(clean.Run, clean.Models) == nil {
			m.saved = compare.BaselineOf(clean.Run, clean.Models)
		}
		return true, nil
	}
	before := clean.Verdict.Gates[0]
	if compare.Unfit(clean.Run, clean.Models) == nil {
		saving := m.usual
		saving.Baseline, saving.Confirms, saving.Saving = nil, false, true
		if clean, err = m.run(ctx, saving, whole); err != nil {
			return false, err
		}
		m.header.Baseline, m.header.Confirms = compare.BaselineOf(clean.Run, clean.Models), true
		if clean, err = m.run(ctx, m.header, whole); err != nil {
			return false, err
		}
	}
	if why := errorsIn(clean); why != "" && clean.Verdict.Status != gate.Pass {
		m.note("The project as it is could not be measured: %s.", why)
		return false, nil
	}
	m.clean, m.report.Against = clean, CleanRun
	m.note("The project does not pass as it is (%s). So each breakage is held against this run, as it would be "+
		"after `skilldrill run --save-baseline FILE --accept`, with that file as the baseline.", describe(before))
	m.standing = map[gateKey]gate.Status{}
	var titles []string
	for _, g := range clean.Verdict.Gates {
		if g.Status == gate.Fail || g.Status == gate.Inconclusive {
			m.standing[gateKey{g.Model, g.Title()}], titles = g.Status, append(titles, g.Title())
		}
	}
	if len(titles) > 0 {
		m.note("These gates would not pass even then, and count as catching nothing: %s.", phrase.List(titles, 5))
	}
	return true, nil
}

func (m *measurer) note(format string, values ...any) {
	m.report.Notes = append(m.report.Notes, fmt.Sprintf(format, values...))
}

// measure fills in the gate's answer to one edit.
func (m *measurer) measure(ctx context.Context, e edit) error {
	if m.goesUnseen(e) {
		e.Caught, e.Why = new(false), notLoaded
		return nil
	}
	b := m.apply(e)
	if b.refusal != nil {
		e.Caught, e.Why = new(true), "the run would not start: "+b.refusal.Error()
		return nil
	}
	if e.Kind == Removed && m.header.Baseline != nil { // the gate may need no trial to see that
		for _, g := range harness.Judge(b.asRun(m.header)).Verdict.Gates {
			if g.Status == gate.Fail && g.Skill == e.skill && m.isNew(g) {
				e.Caught, e.Why = new(true), describe(g)
				return nil
			}
		}
	}
	if m.reachesTask(e) {
		scratch, err := os.MkdirTemp("", "skilldrill-")
		if err != nil {
			return err
		}
		defer os.RemoveAll(scratch)
		if err := m.editLibrary(b, scratch); err != nil {
			return err
		}
	}
	if g, err := m.failsOnOwnCases(ctx, b); err != nil {
		return err
	} else if g != nil {
		e.Caught, e.Why = new(true), describe(*g)
		return nil
	}
	result, err := m.run(ctx, m.header, b)
	if err != nil {
		return err
	}
	switch objection, errs := m.objection(result), errorsIn(result); {
	case objection != nil && (objection.Status == gate.Fail || errs == ""):
		e.Caught, e.Why = new(true), describe(*objection)
	case result.Verdict.Status != gate.Pass && errs != "":
		e.Why = errs
	default:
		e.Caught, e.Why = new(false), m.whyMissed(b, result)
		if m.saved != nil {
			result.Run.Baseline = m.saved
			e.BaselineWouldCatch = harness.Judge(result.Run).Verdict.Status == gate.Fail
		}
	}
	return nil
}

func (b broken) asRun(header record.Header) *record.Run {
	header.Skills = b.skills
	return &record.Run{Header: header, Cases: b.cases, End: &record.End{}}
}

// run takes the steps of a real run: a first pass, and more trials for as long as the comparison asks for them.
func (m *measurer) run(ctx context.Context, header record.Header, b broken) (*harness.Result, error) {
	run := b.asRun(header)
	held := map[[2]string]int{} // trials, by target and case
	var needs map[string]map[string]int
	for {
		var group errgroup.Group
		added := make([][]record.Trial, len(m.testers))
		for i, on := range m.testers {
			var jobs []target.Job
			schedule := summary.ScheduleOf(run, on.Definition)
			for j := range run.Cases {
				c := &run.Cases[j]
				key := [2]string{on.Name, c.ID}
				from, to := held[key], max(schedule.Trials(c), needs[on.Name][c.ID])
				for repeat := from; repeat < to; repeat++ {
					jobs = append(jobs, target.Job{Case: c, Repeat: repeat})
				}
				held[key] = max(from, to)
			}
			group.Go(func() (err error) {
				added[i], err = m.ask(ctx, on, b, jobs, needs != nil)
				return err
			})
		}
		if err := group.Wait(); err != nil {
			return nil, err
		}
		before := len(run.Trials)
		run.Trials = slices.Concat(append([][]record.Trial{run.Trials}, added...)...)
		result := harness.Judge(run)
		if !run.Confirms || !slices.ContainsFunc(run.Models, func(d target.Definition) bool { return d.Noisy }) {
			return result, nil
		}
		if g := m.objection(result); b.variant != nil && g != nil && g.Status == gate.Fail && g.Test != nil {
			return result, nil // no further look takes back a regression
		}
		if needs = result.Comparison.Confirmations(); len(needs) == 0 || len(run.Trials) == before {
			run.End.Ended = time.Now()
			return harness.Judge(run), nil
		}
	}
}

// ask returns trials as a real run would hold them. Those that the edit cannot reach are the unbroken
// project's, so they are run once and serve every breakage.
func (m *measurer) ask(
	ctx context.Context, on runner.Tester, b broken, jobs []target.Job, confirming bool,
) ([]record.Trial, error) {
	var reached, others []target.Job
	executes := map[string]bool{} // all the first trials of such a case count in the rates
	for _, j := range jobs {
		if !j.Routes() {
			executes[j.ID] = true
		}
		if b.variant != nil && b.reaches(on.Definition, j.Case, m.fired[j.ID]) {
			reached = append(reached, target.Job{Case: j.Over(b.variant.Listings), Repeat: j.Repeat})
		} else {
			others = append(others, j)
		}
	}
	trials, err := on.Try(ctx, on.Project, others)
	if err == nil && len(reached) > 0 {
		var more []record.Trial
		more, err = on.Sketch(ctx, b.variant, reached)
		trials = append(more, trials...)
	}
	for i := range trials {
		trial := &trials[i]
		if trial.Variant, trial.Purpose = "", ""; confirming {
			trial.Purpose = record.ForConfirmation
		} else if trial.Repeat >= m.usual.Repeat && !executes[trial.Case] {
			trial.Purpose = record.ForOwnGate
		}
	}
	return trials, err
}

// objection returns the worst gate that stops the broken project, and did not stop the unbroken one.
func (m *measurer) objection(result *harness.Result) *gate.Gate {
	for i, g := range result.Verdict.Gates {
		if (g.Status == gate.Fail || g.Status == gate.Inconclusive) && m.isNew(g) {
			return &result.Verdict.Gates[i]
		}
	}
	return nil
}

func (m *measurer) isNew(g gate.Gate) bool {
	was, stood := m.standing[gateKey{g.Model, g.Title()}]
	return !stood || was == gate.Inconclusive && g.Status == gate.Fail
}

func describe(g gate.Gate) string {
	if g.Status == gate.Inconclusive {
		return g.Title() + " is inconclusive: " + g.Detail
	}
	return g.Title() + ": " + g.Detail
}

func errorsIn(result *harness.Result) string {
	for i := range result.Models {
		if model := &result.Models[i]; model.Errors > 0 {
			commonest := model.TopErrors[0].Name
			return fmt.Sprintf("%s on %s (%s)", phrase.Plural(model.Errors, "error"), model.Name, commonest)
		}
	}
	for i := range result.Run.Trials { // those that confirm are in no figure
		if trial := &result.Run.Trials[i]; !trial.Answered() {
			return fmt.Sprintf("an error on %s (%s)", trial.Model, trial.Error)
		}
	}
	return ""
}

const notLoaded = "no agent case loads it"

// reachesTask reports whether an edit could change a skill, workflow or agent case on some model.
func (m *measurer) reachesTask(e edit) bool {
	for i := range m.Run.Cases {
		if c := &m.Run.Cases[i]; c.Executes() && e.reaches(target.Definition{}, c, m.fired[c.ID]) {
			return true
		}
	}
	return false
}

// whyMissed says how near the gate came.
func (m *measurer) whyMissed(b broken, result *harness.Result) string {
	switch {
	case len(b.cases) < len(m.Run.Cases):
		return "its cases go with it"
	case b.Kind == GuttedBody && !m.reachesTask(b.edit):
		return notLoaded
	}
	counts := m.isOf(b.skill)
	if b.Kind == GuttedBody {
		counts = func(c *golden.Case) bool { return b.reaches(target.Definition{}, c, m.fired[c.ID]) }
	}
	right, trials := passes(result, counts)
	if trials == 0 {
		return "no case expects it"
	}
	return fmt.Sprintf("its cases still pass %d of %s", right, phrase.Plural(trials, "trial"))
}

// passes counts the trials of some cases.
func passes(result *harness.Result, counts func(*golden.Case) bool) (right, trials int) {
	for i := range result.Models {
		for j := range result.Models[i].Results {
			if r := &result.Models[i].Results[j]; counts(r.Case) {
				right, trials = right+r.Correct, trials+r.Trials
			}
		}
	}
	return right, trials
}

// isOf returns a test of whether a case expects a skill, runs it or loads it.
func (m *measurer) isOf(skill string) func(*golden.Case) bool {
	return func(c *golden.Case) bool {
		expects := (slices.Contains(c.Expect, skill) || c.Task != nil && c.Names(skill)) && !slices.Contains(c.Not, skill)
		return expects || c.Kind() == golden.AgentCase && slices.Contains(m.fired[c.ID], skill)
	}
}
