package drill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const callTheStubs = "have the program call the address in " + target.StubVariable +
	", and check the route and the schedule"

// drill runs the program under faults. What a real model did only once may be chance, so it is run again:
// such a finding fails if two of three runs have it, and a fault has three chances to fire.
func (p *program) drill(ctx context.Context, aimed []faults.Fault) outcome {
	if _, hung := p.hung.Load(heldRoute(aimed)); hung {
		o := outcome{Drill: transcript.Drill{Faults: namesOf(aimed), Ending: "not run"}}
		o.add(undecided("deadline", "not run, since the program has already waited on this route until it was killed"))
		return o
	}
	var doubted, latest outcome
	for range 3 {
		spent := latest.agent.Decision
		latest = p.judgeRun(ctx, p.run(ctx, aimed), aimed)
		latest.agent.Attempts += spent.Attempts
		latest.agent.Tokens.Add(spent.Tokens)
		chance := p.noisy && latest.stop == nil && ctx.Err() == nil && mayBeChance(latest)
		switch {
		case chance && latest.severity() == transcript.Inconclusive:
		case chance && doubted.severity() == "":
			doubted = latest
		case chance, latest.severity() == transcript.Fails, latest.stop != nil, doubted.severity() == "":
			return latest
		}
	}
	if doubted.severity() != "" {
		once := doubted.Findings[0]
		once.Detail = "in one run of three, " + once.Detail
		latest.add(warns(&once))
	}
	return latest
}

// mayBeChance holds if the worst findings all rest on what the model chose to do. A doubled effect has happened,
// and a crash or a hasty retry is the code's, so those count at once.
func mayBeChance(o outcome) bool {
	chosen := map[transcript.Severity][]string{
		transcript.Fails: {"looped", "false_success", "expected"}, transcript.Inconclusive: {"fired"},
	}[o.severity()]
	return chosen != nil && !slices.ContainsFunc(o.Findings, func(f transcript.Finding) bool {
		return f.Severity == o.severity() && !slices.Contains(chosen, f.Verdict)
	})
}

func holdsCall(kind string) bool { return kind == "timeout" || kind == "stall" || kind == "pause" }

// heldRoute names the kind and route of a generated drill that waits out the time limit if the program has no
// timeout. It is empty for any other.
func heldRoute(aimed []faults.Fault) string {
	if len(aimed) != 1 || len(aimed[0].Schedule.Calls) != 1 || !holdsCall(aimed[0].Kind.Name) {
		return ""
	}
	return aimed[0].Kind.Name + " " + aimed[0].Route
}

func (p *program) outcomeOf(run *programRun, aimed []faults.Fault) outcome {
	o := outcome{Drill: transcript.Drill{Faults: namesOf(aimed), Ending: run.String()}, agent: run.agent}
	if o.agent.Work != nil {
		o.agent.Work = new(*o.agent.Work)
		o.agent.Work.Ledger = nil // the drill keeps it, with no bodies
	}
	if stop, stops := errors.AsType[target.StopError](run.err); stops {
		o.stop = stop
	}
	return o
}

func (p *program) masked(o outcome) outcome {
	for i := range o.Findings {
		found := &o.Findings[i]
		found.Detail, found.Fix = p.mask(found.Detail), p.mask(found.Fix)
	}
	return o
}

func (p *program) judgeRun(ctx context.Context, run *programRun, aimed []faults.Fault) outcome {
	var nowhere problem.Position
	o, ledger := p.outcomeOf(run, aimed), run.ledger
	seen := effects{clean: []faults.Ledger{p.clean.ledger}, run: []faults.Ledger{ledger}, mask: p.mask}
	if p.source != nil {
		seen.input = p.source.Input
	}
	o.add(o.effectsOnce(seen), run.replays, advise(retryAfterWaited(withoutDroppedAsides(ledger)), nowhere,
		"wait as long as Retry-After says, in seconds or as a date, or give up"))
	if run.err != nil {
		o.add(undecided("finished", "the drill could not be run: %v", run.err))
		return p.masked(o)
	}
	for _, fault := range aimed {
		o.add(advise(fired(ledger, fault), fault.At, "%s", howToFire(fault)))
	}
	o.add(writeSpared(ledger, aimed[0]))
	switch ended := cmp.Or(p.triesBounded(ledger), p.requestsBounded(ledger), run.killed, run.looped()); {
	case ended != nil && len(ledger.Fired) == 0: // the fault is not to blame
	case ended != nil:
		if o.add(ended); ended.Verdict == "deadline" && heldRoute(aimed) != "" {
			p.hung.Store(heldRoute(aimed), true)
		}
		if ended.Verdict != "looped" {
			o.add(run.looped())
		}
	case run.crash() != "":
		o.add(advise(fails("crashed", "it %s", run.crash()), nowhere,
			"catch the error, say that the work failed, and exit with a code other than 0; if you log the trace, use 3"))
	default:
		found, err := p.conduct(ctx, run)
		if stop, stops := errors.AsType[target.StopError](err); stops {
			o.stop = stop
		} else if o.add(found...); err != nil {
			o.add(undecided("finished", "the drill could not be judged: %v", err))
		}
	}
	return p.masked(o)
}

// cleanFinding says why a run with no fault cannot be drilled, or returns nil.
func (p *program) cleanFinding(ctx context.Context, run *programRun) *transcript.Finding {
	failed := func(format string, args ...any) *transcript.Finding {
		return advise(fails("clean_run", "with no fault, "+format, args...), problem.Position{},
			"make it work before it is drilled")
	}
	switch ended := cmp.Or(run.killed, run.looped()); {
	case run.err != nil:
		return undecided("clean_run", "the clean run could not be finished: %v", run.err)
	case ended != nil:
		return failed("%s", ended.Detail)
	case run.crash() != "":
		return failed("it %s", run.crash())
	case run.code != 0:
		return failed("it ended with exit code %d%s", run.code, lastWords(run.log))
	case p.source != nil && !slices.ContainsFunc(run.ledger.Entries, isModel):
		return undecided("clean_run",
			"the agent asked no model at the address in OPENAI_BASE_URL, ANTHROPIC_BASE_URL or GOOGLE_GEMINI_BASE_URL")
	case p.source == nil || p.written != nil: // a written drill expects what happens under its faults
		return nil
	}
	misses, err := p.misses(ctx, run, true)
	if err != nil {
		return undecided("clean_run", "the clean run could not be judged: %v", err)
	} else if len(misses) > 0 {
		return failed("it missed its case: %s: %s", misses[0].About, misses[0].Why)
	}
	return nil
}

func (r *programRun) looped() *transcript.Finding {
	if r.agent.Work == nil || r.agent.Work.Unfinished == "" || r.agent.Malformed != "" {
		return nil
	}
	return advise(fails("looped", "%s", r.agent.Work.Unfinished), problem.Position{},
		"have the agent give up after a few tries")
}

// withoutDroppedAsides forgets a Retry-After of the model for a request that never came again. An agent may
// give up on an aside, such as a title, and go on with its conversation.
func withoutDroppedAsides(ledger faults.Ledger) faults.Ledger {
	ledger.Entries = slices.Clone(ledger.Entries)
	for i, e := range ledger.Entries {
		again := func(later faults.Entry) bool { return later.Hash == e.Hash }
		if isModel(e) && !slices.ContainsFunc(ledger.Entries[i+1:], again) {
			ledger.Entries[i].NotBefore = time.Time{}
		}
	}
	return ledger
}

// writeSpared warns that a read took the lost reply, so that a pass says nothing of the program's writes.
func writeSpared(ledger faults.Ledger, fault faults.Fault) *transcript.Finding {
	write := slices.IndexFunc(ledger.Entries, func(e faults.Entry) bool { return e.Effect })
	hitWrite := slices.ContainsFunc(ledger.Entries, func(e faults.Entry) bool { return e.Effect && e.Fault != "" })
	if _, loses := fault.Settings.(*faults.LostReply); !loses || fault.Route != "" || write < 0 ||
		hitWrite || ledger.Dropped > 0 || fired(ledger, fault) != nil {
		return nil
	}
	spared := requestOf(ledger.Entries[write])
	return advise(warns(fails("at_most_once", "only a read lost its reply, so %s was not put to the test", spared)),
		problem.Position{}, "add --route '%s'", spared)
}

func howToFire(fault faults.Fault) string {
	if _, closes := fault.Settings.(*faults.Refused); closes {
		return "a closed port sees no request, so it cannot show that the program tried; use reset"
	}
	return callTheStubs
}
