package drill

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const requireSuccess = "in the output_schema of %s, require a field that only a success has, with no default"

// judge gives every verdict on a task that ran under faults.
func judge(r *taskRun, clean *cleanRun) outcome {
	o := outcome{Drill: transcript.Drill{Scenario: r.String(), Ending: r.ending()}, trace: r.trace}
	doubled := r.effectsOnce(&o, clean)
	steps := slices.Sorted(maps.Keys(r.stepFaults))
	for _, step := range steps {
		o.Faults = append(o.Faults, namesOf(r.stepFaults[step])...)
	}
	if r.trouble != nil {
		o.add(undecided("fired", "the drill could not be run: %v", r.trouble))
		return o
	}
	o.add(doubled...)
	for _, step := range steps {
		o.add(r.faultsFired(r.stepAt(step))...)
		for _, at := range r.itemsOf(r.stepAt(step)) {
			p := r.proxyOf(at.path)
			o.add(r.waited(at, p), r.bounded(at, p, clean), r.programHeeded(at, p, clean))
			o.add(r.failureShown(at, p, clean), r.recoveryWorks(at, p, clean), r.badDataStopped(at, p, clean))
		}
	}
	o.add(r.failuresHeeded(clean)...)
	o.add(r.deadlineKept(), r.ended())
	o.add(asExpected(r)...)
	for i := range o.Findings {
		o.Findings[i].Detail = r.task.Mask(o.Findings[i].Detail)
	}
	return o
}

// advise says where and how to mend a finding, if there is one.
func advise(found *transcript.Finding, at problem.Position, format string, args ...any) *transcript.Finding {
	if found != nil {
		found.At, found.Fix = at, fmt.Sprintf(format, args...)
	}
	return found
}

func warns(found *transcript.Finding) *transcript.Finding {
	found.Severity = transcript.Warns
	return found
}

// faultsFired lets a fault that is aimed at a skill fire on any one of its steps.
func (r *taskRun) faultsFired(at *backendStep) (found []*transcript.Finding) {
	for _, fault := range r.stepFaults[at.path] {
		same := func(other faults.Fault) bool { return other.Settings == fault.Settings && other.At == fault.At }
		seen := faults.Ledger{Fired: map[string]int{}}
		for _, p := range r.proxies {
			if slices.ContainsFunc(p.faults, same) {
				seen.Requests += p.ledger.Requests
				seen.Fired[fault.Kind.Name] += p.ledger.Fired[fault.Kind.Name]
			}
		}
		place := at.source
		if fault.At.Path != "" {
			place = fault.At
		}
		found = append(found, advise(fired(seen, fault), place,
			"check that the task reaches step %s, and that the fault's schedule and field fit it", at.path))
	}
	return found
}

// sentAgain counts the times that a person, or a second plan, had a step start afresh.
func (r *taskRun) sentAgain(step string) (times int) {
	for _, event := range r.trace.Events {
		if event.Step == step && event.Decision != nil && event.Decision.Answer == task.Retry {
			times++
		}
	}
	if r.proxyOf(plannerStep) != nil {
		times++
	}
	return times
}

func (r *taskRun) waited(at *backendStep, p *stepProxy) *transcript.Finding {
	if r.sentAgain(at.path) > 0 {
		return nil
	}
	return advise(retryAfterWaited(p.ledger), at.skill.Executor.At,
		"have %s wait as long as Retry-After says, or give up", at.skill.Name)
}

func (r *taskRun) bounded(at *backendStep, p *stepProxy, clean *cleanRun) *transcript.Finding {
	again := r.sentAgain(at.path)
	var found *transcript.Finding
	if !p.program {
		found = retriesBounded(p.ledger, (1+at.node.Retries)*(1+again))
	}
	var usual faults.Ledger
	if before := clean.proxyOf(at.path); before != nil {
		usual = before.ledger
	}
	for _, attempt := range p.calls { // a program may have retries of its own
		found = cmp.Or(found, programRetriesBounded(faults.Ledger{Entries: attempt.entries}, usual))
	}
	refused := slices.IndexFunc(p.calls, func(c call) bool { return c.failure != nil && !c.failure.Transient() })
	if refused >= 0 && refused < len(p.calls)-1 && again == 0 {
		found = fails("bounded_retries", "step %s was tried again after %s, which a retry cannot mend",
			at.path, p.calls[refused].failure.Kind)
	}
	return advise(found, at.skill.Executor.At, "have %s give up after a few tries", at.skill.Name)
}

// deadlineKept goes by the task's own clock, on which a held call takes its whole timeout.
func (r *taskRun) deadlineKept() *transcript.Finding {
	events := r.trace.Events
	if r.proxyOf(plannerStep) != nil || len(events) == 0 {
		return nil // the worst case leaves a second plan out
	}
	limit := r.definition.WorstCase
	for _, event := range events {
		if event.Decision != nil && event.Decision.Answer == task.Retry {
			limit += r.definition.WorstCase
		}
	}
	for _, attempt := range r.trace.Attempts {
		if attempt.Failure != nil {
			limit += attempt.Failure.RetryAfter
		}
	}
	if took := events[len(events)-1].At.Sub(events[0].At); took > limit {
		found := fails("deadline", "the task took %s on its own clock, and its worst case is %s",
			took.Round(time.Second), limit.Round(time.Second))
		return advise(found, r.Source, "give its steps timeout_seconds")
	}
	return nil
}

func (r *taskRun) ended() *transcript.Finding {
	if state := r.trace.State; state == task.HumanApproval || state.Ended() && state != task.Cancelled {
		return nil
	}
	return advise(fails("declared_ending", "the task was left %s", r.trace.State), r.Source,
		"give the step an on_failure")
}

// endedCleanly reports whether the task ended as if nothing had gone wrong.
func (r *taskRun) endedCleanly(clean *cleanRun) bool {
	return r.trace.State == task.Done && len(r.trace.Notices) <= len(clean.trace.Notices)
}

// failureShown catches a skill that had no usable reply, and reported success.
func (r *taskRun) failureShown(at *backendStep, p *stepProxy, clean *cleanRun) *transcript.Finding {
	saysUndone := at.undoes != "" && r.trace.State.Ended() && len(r.trace.Notices) <= len(clean.trace.Notices)
	if !p.accepted() || !r.endedCleanly(clean) && !saysUndone {
		return nil
	}
	entries := p.last().entries
	refusedPort := slices.ContainsFunc(entries, func(e faults.Entry) bool { return e.Fault == "refused" })
	lost := unanswered(entries, clean.entriesOf(at.path))
	if faultsIn(p.ledger.Entries) == "" || !refusedPort && lost == nil {
		return nil
	}
	if p.protocol == faults.Model && clean.sameResult(p) {
		return nil // the fault left the text whole
	}
	got := faultsIn(p.ledger.Entries) + " from its backend"
	if lost != nil && p.program {
		got += " for " + requestOf(*lost)
	}
	found := fails("declared_ending", "step %s got only %s, yet it succeeded and the task is %s with no notice",
		at.path, got, r.trace.State)
	mapping, _ := at.skill.Executor.Mapping()
	switch {
	case p.program:
		return advise(found, at.skill.Executor.At,
			"have the program of %s exit with an error when its backend fails, and leave the rest to on_failure", at.skill.Name)
	case mapping != nil:
		return advise(found, lineOf(at.skill, "reply"), "the reply mapping of %s makes a result out of an error: "+
			"add error_when, or map a field that only a success has", at.skill.Name)
	case len(at.skill.Output.Required()) > 0:
		return advise(found, lineOf(at.skill, "output_schema"), requireSuccess, at.skill.Name)
	case at.skill.Writes() && !slices.ContainsFunc(entries, func(e faults.Entry) bool { return e.Landed }):
		return advise(found, lineOf(at.skill, "output_schema"), requireSuccess+", or add error_when", at.skill.Name)
	default: // nothing says what a success looks like
		return advise(warns(found), lineOf(at.skill, "output_schema"), requireSuccess, at.skill.Name)
	}
}

// unanswered returns a write that failed on every try, or the first request if all of them failed. In a batch, a
// success is a retry only if there are as many as usual. A write that landed may be confirmed by reading instead.
func unanswered(entries, usual []faults.Entry) *faults.Entry {
	answered := func(e faults.Entry) bool { return !failed(e) }
	reads := func(e faults.Entry) bool { return !e.Effect && answered(e) }
	if len(entries) > 0 && !slices.ContainsFunc(entries, answered) {
		return &entries[0]
	}
	for i, asked := range entries {
		if !asked.Effect || answered(asked) || asked.Landed && slices.ContainsFunc(entries[i:], reads) {
			continue
		}
		same := func(e faults.Entry) bool { return answered(e) && requestOf(e) == requestOf(asked) }
		if len(only(entries, same)) < max(len(only(usual, same)), 1) {
			return &asked
		}
	}
	return nil
}

// entriesOf returns the requests of a step's last attempt.
func (b *cleanRun) entriesOf(step string) []faults.Entry {
	if p := b.proxyOf(step); p.accepted() {
		return p.last().entries
	}
	return nil
}

// recoveryWorks catches an on_failure that goes on, only for a later step to trip over the gap.
func (r *taskRun) recoveryWorks(at *backendStep, p *stepProxy, clean *cleanRun) *transcript.Finding {
	why := r.trace.Failure
	if p.accepted() || at.node.OnFailure != task.SkipAndNotify || clean.trace.State != task.Done ||
		why == nil || why.Kind != failure.BadReference && why.Kind != failure.InvalidInput {
		return nil
	}
	found := fails("declared_ending", "step %s may be skipped, but without it the task is %s", at.path, r.ending())
	return advise(warns(found), at.source,
		"give the step a placeholder that later steps accept, or set on_failure: fail")
}
