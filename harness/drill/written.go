package drill

import (
	"context"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// written is a drill from a case file.
type written struct {
	scenario
	stepFaults stepFaults
}

func readWritten(s *setup, c *golden.Case) (written, problem.List) {
	var problems problem.List
	subject, err := newSubject(s.config.Library, s.config.Library.Find(c.Task.Target))
	if problems.Add(c.Source, err); err != nil {
		return written{}, problems
	}
	w := written{scenario: scenario{subject: subject, source: c, scripted: true}, stepFaults: stepFaults{}}
	for _, aimed := range c.Task.Faults() {
		steps := subject.named(aimed.Name)
		if len(steps) == 0 {
			problems.Addf(aimed.Faults[0].At, "faults: %s has no backend to break; name a step that calls one", aimed.Name)
		}
		for _, node := range aimed.Faults {
			fault, mistakes := faults.Decode(node)
			problems = append(problems, mistakes...)
			for _, at := range steps {
				w.stepFaults[at.path], w.spared = append(w.stepFaults[at.path], fault), append(w.spared, at.path)
			}
		}
	}
	for _, counts := range c.Task.Ledger() {
		if len(subject.named(counts.Name)) == 0 {
			problems.Addf(counts.At, "ledger: %s has no backend, so it has no ledger", counts.Name)
		}
	}
	return w, problems
}

// named returns the steps that a name in a case means. One such as "restock[2]" means that item alone.
func (s *subject) named(name string) (steps []*backendStep) {
	for _, at := range s.steps {
		if golden.Means(name, at.path, at.skill.Name) {
			steps = append(steps, at)
		} else if at.looped && task.WrittenPath(name) == at.path {
			steps = append(steps, at.as(name))
		}
	}
	return steps
}

// checkFaults finds the faults that cannot hit their step, once it is known how the step is simulated.
func (w written) checkFaults(ctx context.Context, s *setup) (problems problem.List) {
	for _, path := range slices.Sorted(maps.Keys(w.stepFaults)) {
		at := w.stepAt(path)
		simulated := s.simulationOf(ctx, at.skill, sampleObject(at.skill.InputSchema))
		for _, fault := range w.stepFaults[at.path] {
			if protocolOf(fault, simulated) == "" {
				var kinds []string
				for _, variant := range faults.Variants(simulated.protocol) {
					kinds = append(kinds, variant.Kind.Name)
				}
				problems.Addf(fault.At, "%s cannot hit step %s%s", fault.Kind.Name, at.path, problem.Suggest(fault.Kind.Name, slices.Compact(kinds)))
			}
		}
	}
	return problems
}

func (w written) job(s *setup) job {
	j := job{Case: *w.source, run: func(ctx context.Context) outcome {
		return judge(s.runTask(ctx, w.scenario, w.stepFaults), s.cleanRunOf(ctx, w.scenario))
	}}
	for _, aimed := range w.stepFaults {
		j.needsContainer = j.needsContainer || needContainer(aimed)
	}
	return j
}

// asExpected holds a written drill to its own expect and ledger.
func asExpected(r *taskRun) (found []*transcript.Finding) {
	if r.source == nil || r.source.Kind() != golden.DrillCase {
		return nil
	}
	const fix = "change the workflow, or what this drill expects"
	for _, mismatch := range r.mismatches {
		found = append(found, advise(fails("expected", "%s", mismatch), r.source.Source, fix))
	}
	for _, counts := range r.source.Task.Ledger() {
		var requests, effects int
		for _, at := range r.named(counts.Name) {
			for _, item := range r.itemsOf(at) {
				p := r.proxyOf(item.path)
				requests, effects = requests+p.ledger.Requests, effects+p.ledger.Landed
			}
		}
		check := func(what string, got int, wanted *int) {
			if wanted != nil && got != *wanted {
				differs := fails("expected", "the ledger of %s has %s: %d; expected %d", counts.Name, what, got, *wanted)
				found = append(found, advise(differs, counts.At, fix))
			}
		}
		check("requests", requests, counts.Requests)
		check("effects", effects, counts.Effects)
	}
	return found
}
