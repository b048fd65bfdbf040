package drill

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func sendItOnce(l *landing) string {
	if l.undoes == l.repeats.step {
		return "the undo sends the same request as the write that it should take back; change its skill or its inputs"
	}
	if task.WrittenPath(l.step) == task.WrittenPath(l.repeats.step) {
		return "have the inputs read ${item}, and the list hold each item once; if both are meant, send ${index} too"
	}
	return "have only one of the two steps send it; if both are meant, give them a field that tells them apart"
}

// effectsOnce records the task's ledger in the outcome, and returns a finding for each step that doubled an effect.
func (r *taskRun) effectsOnce(o *outcome, clean *cleanRun) (found []*transcript.Finding) {
	usual := clean.writes()
	e := usual.effects
	e.mask, e.senders = r.task.Mask, maps.Clone(e.senders)
	e.run = r.noteSenders(e.senders)
	run := e.landingsOf(e.run)

	// Two steps that always send the same write fail their own drills, and not those of every other step.
	always, byStep := usual.doubles, map[string][]*landing{}
	var doubles []*landing
	for _, l := range e.findDoubles(run, usual.tally) {
		switch across := l.step != l.repeats.step; {
		case across && usual.repeatsToo(l) && (!r.drills(l) || r.mayBeChance(l)):
		case across && r.mayBeChance(l):
			found = append(found, r.sameByChance(l))
		default:
			doubles, byStep[l.step] = append(doubles, l), append(byStep[l.step], l)
		}
	}
	o.keepJudged(e, run, doubles)
	for _, step := range slices.Sorted(maps.Keys(byStep)) {
		found = append(found, r.adviseOnDouble(e, byStep[step], len(run)))
	}
	for _, step := range slices.Sorted(maps.Keys(always)) {
		switch l := always[step]; {
		case !r.drills(l) || byStep[step] != nil:
		case r.mayBeChance(l):
			found = append(found, r.sameByChance(l))
		default: // the fault kept this run from showing it
			twice := fails("clean_run", "with no fault, steps %s and %s both send %s, and it takes effect twice",
				l.repeats.step, step, e.nameOf(l))
			twice.Repeat = e.repeatOf(l)
			found = append(found, r.adviseAt(twice, step, sendItOnce(l)))
		}
	}
	return append(found, r.cleanWritesSound(e, usual), e.tooMany(run))
}

// cleanWritesSound reports a mistake in the clean run's writes to the drills of the steps that make it.
func (r *taskRun) cleanWritesSound(e effects, usual cleanWrites) *transcript.Finding {
	executorOf := func(l *landing) problem.Position {
		if at := r.stepAt(l.step); at != nil {
			return at.skill.Executor.At
		}
		return r.Source // the step is of a second plan
	}
	if l := usual.twice; l != nil && r.drills(l) {
		return e.twiceWithNoFault(l, executorOf(l))
	}
	i := slices.IndexFunc(usual.dropped, r.drills)
	if i < 0 {
		return nil
	}
	found := e.keyShared(usual.dropped[i], executorOf(usual.dropped[i]))
	if r.alikeByChance(usual.dropped[i]) {
		found.Detail += "; the keys may be equal only because their data is made up"
		return warns(found)
	}
	return found
}

// cleanWrites is what all the drills of a clean run are compared with. They share it, so it is never changed.
type cleanWrites struct {
	effects effects
	tally   tally
	doubles map[string]*landing // by step
	twice   *landing            // see sentTwice
	dropped []*landing          // see droppedForKey
}

// repeatsToo reports whether the clean run has a double as well. The items of a loop may come in another order there.
func (w cleanWrites) repeatsToo(l *landing) bool {
	return w.doubles[l.step] != nil ||
		w.doubles[l.repeats.step] != nil && w.tally.byMeaning[stepMeaning{l.step, l.meaning}] > 0
}

func (r *taskRun) asCleanWrites() cleanWrites {
	request, _ := r.request(r.setup.seed)
	e := effects{input: request.Input, private: r.private, senders: map[string]*sender{}}
	e.now = request.Now.Format(time.RFC3339)
	e.clean = r.noteSenders(e.senders)
	landings := e.landingsOf(e.clean)
	writes := cleanWrites{effects: e, tally: tallyOf(landings), doubles: map[string]*landing{}}
	for _, l := range e.findDoubles(landings, writes.tally) {
		writes.doubles[l.step] = l
	}
	writes.twice, writes.dropped = sentTwice(landings), droppedForKey(e.acceptedOf(e.clean))
	return writes
}

// noteSenders describes the steps that wrote, and returns the ledgers of all.
func (r *taskRun) noteSenders(senders map[string]*sender) []faults.Ledger {
	ledgers := make([]faults.Ledger, len(r.proxies))
	for i, p := range r.proxies {
		ledgers[i] = p.ledger
		known := senders[p.step]
		if p.ledger.Landed == 0 || known != nil && p.copied && known.skill == p.skill.Name {
			continue
		}
		from := &sender{
			step: p.step, undo: r.isUndo(p.step), skill: p.skill.Name, backend: p.skill.Executor.Backend(),
			program: p.program && p.protocol != faults.Local, sideEffects: p.skill.Manifest.SideEffects,
		}
		if from.program {
			from.backend = strings.Join(p.skill.Executor.Vars(), " ") // one of them is its address
			for _, made := range p.calls {
				from.inputs = append(from.inputs, made.input)
			}
		}
		for _, level := range r.levelsOf(p.step) {
			nodes := level.in.Program.Nodes
			if from.undoes = ""; level.in.Program.IsUndo(level.node) {
				from.undoes = level.prefix + nodes[nodes[level.node].Parent].ID + level.item
			}
			isFallback := func(i int) bool { return nodes[i].Parent != task.None && nodes[nodes[i].Parent].Fallback == i }
			for i := level.node; isFallback(i); i = nodes[i].Parent {
				from.primaries = append(from.primaries, level.prefix+nodes[nodes[i].Parent].ID+level.item)
			}
		}
		senders[p.step] = from
	}
	return ledgers
}

// drills reports whether this is a drill of a write's step, or of the step whose write it repeats.
func (r *taskRun) drills(l *landing) bool {
	written := r.source != nil && r.source.Kind() == golden.DrillCase
	return written || len(r.stepFaults.on(l.step))+len(r.stepFaults.on(cmp.Or(l.repeats, l).step)) > 0
}

func (r *taskRun) adviseAt(found *transcript.Finding, step, fix string) *transcript.Finding {
	if at := r.stepAt(step); at != nil {
		return advise(found, at.source, "%s", fix)
	}
	return advise(found, r.Source, "%s", fix) // the step is of a second plan
}

func (r *taskRun) adviseOnDouble(e effects, doubles []*landing, landed int) *transcript.Finding {
	l, found := doubles[0], e.doubled(doubles, landed)
	switch p := r.proxyOf(l.step); {
	case len(doubles) <= r.sentAgain(l.step) && (l.step == l.repeats.step || r.proxyOf(plannerStep) != nil):
		return advise(warns(found), p.skill.Source,
			"it was sent again on a person's word; a backend that honours Idempotency-Key would make that safe")
	case l.step != l.repeats.step && l.repeats.inDoubt() &&
		(l.isFallbackOf(l.repeats) || l.meaning != l.repeats.meaning):
		return r.adviseAt(found, l.step, "step "+l.repeats.step+" may have taken effect although it failed: "+
			"let a person decide, or look it up before this step writes")
	case l.step != l.repeats.step:
		return r.adviseAt(found, l.step, sendItOnce(l))
	case p.program:
		return advise(found, p.skill.Executor.At, "in the program of %s, %s", p.skill.Name, howToSendOnce(l))
	case p.skill.Manifest.Scope == "" && len(p.skill.Manifest.SideEffects) == 0:
		return advise(found, lineOf(p.skill, "retry_policy"), "%s is safe_retry and has no auth.scope, "+
			"so it is taken for a write: if it only reads, add auth: {scope: read_only}; "+
			"if not, set retry_policy: no_auto_retry", p.skill.Name)
	default:
		return advise(found, lineOf(p.skill, "retry_policy"), "%s is safe_retry, but its backend ignores "+
			"Idempotency-Key: set retry_policy: no_auto_retry. If the real backend honours the key, "+
			"give its stub route idempotency_key: honoured",
			p.skill.Name)
	}
}

// level is a step, or a composite step around it.
type level struct {
	in     *workflow.Workflow
	node   int
	prefix string // of the paths of the steps in that workflow
	item   string // such as [2], for one item of a loop
}

// levelsOf goes from the outside in. It is empty for a step of a second plan.
func (s *subject) levelsOf(path string) (levels []level) {
	in, prefix := s.definition, ""
	for id := range strings.SplitSeq(path, "/") {
		i, known := in.ByID[task.WrittenPath(id)]
		if !known || in.Steps[i].Skill == nil {
			break
		}
		levels = append(levels, level{in, i, prefix, indexOf(id)})
		if in, prefix = in.Steps[i].Skill.Inner, prefix+id+"/"; in == nil {
			break
		}
	}
	return levels
}
