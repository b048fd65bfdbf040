package drill

import (
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// shortcuts spare a drill the work that its clean run has done. The engine takes over the steps that read nothing
// new, and a call that was made before gets the same answer. Either way the step has its ledger, as if it had run.
type shortcuts struct {
	reference *engine.Reference
	// steady has each step that was called in the clean run, and nil if a second clean run went otherwise there.
	steady  map[string]*stepProxy
	answers sync.Map // a closed *stepProxy for each callKey
}

// namesDrills reports whether each drill was asked for by its exact id. Those run whole, to give a whole trace.
func (r Request) namesDrills() bool {
	return len(r.Filter.IDs) > 0 && !strings.Contains(strings.Join(r.Filter.IDs, ""), "*")
}

// callKey is all that a step's backend can know of a call.
type callKey struct {
	step, task, input, text, idempotencyKey string
	skill                                   *workflow.Skill
	attempt                                 int
}

func keyOf(step string, skill *workflow.Skill, call executor.Call) callKey {
	return callKey{
		step: step, task: call.Task, input: string(jsonvalue.Encode(call.Input)), text: call.Text,
		idempotencyKey: call.IdempotencyKey, skill: skill, attempt: call.Attempt,
	}
}

// shortcutsOf compares two clean runs, of which the first was recorded. It returns nil if drills must run whole.
func shortcutsOf(first, second *taskRun) *shortcuts {
	if first.trouble != nil || second.trouble != nil || first.setup.containers.mayKeepState() {
		return nil
	}
	s := &shortcuts{reference: first.recorded, steady: map[string]*stepProxy{}}
	for _, p := range first.proxies {
		if _, twice := s.steady[p.step]; twice || !p.wentLike(second.proxyOf(p.step)) {
			s.steady[p.step] = nil
		} else {
			s.steady[p.step] = p.forOtherRuns()
			s.remember(p)
		}
	}
	return s
}

func (p *stepProxy) wentLike(other *stepProxy) bool {
	sameRequest := func(a, b faults.Entry) bool { return a.Hash == b.Hash }
	sameCall := func(a, b call) bool {
		return reflect.DeepEqual(a.answer.Data, b.answer.Data) && slices.EqualFunc(a.entries, b.entries, sameRequest)
	}
	return other != nil && p.ledger.Dropped == 0 && slices.EqualFunc(p.calls, other.calls, sameCall)
}

// forOtherRuns returns the calls and the ledger of a closed proxy. Runs share it, so it is never changed.
func (p *stepProxy) forOtherRuns() *stepProxy {
	kept := *p
	kept.copied, kept.proxy, kept.transport, kept.model, kept.executor, kept.servers = true, nil, nil, nil, nil, nil
	return &kept
}

func (p *stepProxy) firstArrival() time.Time {
	if len(p.ledger.Entries) == 0 {
		return time.Time{}
	}
	return p.ledger.Entries[0].Arrived
}

func (s *shortcuts) remember(p *stepProxy) {
	if len(p.faults) == 0 && p.trouble == nil && len(p.calls) == 1 && p.accepted() {
		s.answers.LoadOrStore(p.last().key, p.forOtherRuns())
	}
}

// learn keeps the answers to a drill's new calls, since the same damage may pass along the same steps in many drills.
// A program might answer a new input differently each time, so it is left out.
func (s *shortcuts) learn(p *stepProxy) {
	if s != nil && s.steady[p.step] != nil && !p.program {
		s.remember(p)
	}
}

// repeats gives the run the clean ledgers of some steps, unless one of them has to be run.
func (r *taskRun) repeats(steps []string) bool {
	r.mu.Lock()
	defer r.mu.Unlock()
	calls := map[string]int{}
	for _, step := range steps {
		calls[step]++
	}
	var repeated []*stepProxy
	for step, count := range calls {
		p, hasBackend := r.shortcuts.steady[step]
		if !hasBackend {
			continue
		}
		if p == nil || len(p.calls) != count || len(r.stepFaults.on(step)) > 0 || r.byStep[step] != nil {
			return false
		}
		repeated = append(repeated, p)
	}
	slices.SortFunc(repeated, func(a, b *stepProxy) int { return a.firstArrival().Compare(b.firstArrival()) })
	for _, p := range repeated {
		if r.departed {
			p = r.arrivingNow(p)
		}
		r.add(p)
	}
	return true
}

// recall answers a step's first call as the same call was answered before.
func (r *taskRun) recall(step string, skill *workflow.Skill, call executor.Call) (answer engine.Scripted, known bool) {
	if r.shortcuts == nil || len(r.stepFaults.on(step)) > 0 {
		return answer, false
	}
	stored, known := r.shortcuts.answers.Load(keyOf(step, skill, call))
	r.mu.Lock()
	defer r.mu.Unlock()
	if !known || r.byStep[step] != nil {
		return answer, false
	}
	p := stored.(*stepProxy)
	r.departed = true
	r.add(r.arrivingNow(p))
	return p.last().answer, true
}

// arrivingNow copies a step of another run with the present time on its requests, since verdicts go by their order.
func (r *taskRun) arrivingNow(original *stepProxy) *stepProxy {
	p := *original
	p.calls, p.ledger.Entries = slices.Clone(p.calls), slices.Clone(p.ledger.Entries)
	for i := range p.ledger.Entries {
		if now := time.Now(); now.After(r.lastCopied) {
			r.lastCopied = now
		} else {
			r.lastCopied = r.lastCopied.Add(time.Nanosecond) // the clock is too coarse to keep the order
		}
		p.ledger.Entries[i].Arrived, p.ledger.Entries[i].Ended = r.lastCopied, r.lastCopied
	}
	rest := p.ledger.Entries
	for i := range p.calls {
		count := len(p.calls[i].entries)
		p.calls[i].entries, rest = rest[:count:count], rest[count:]
	}
	return &p
}
