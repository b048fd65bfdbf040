package drill

import (
	"cmp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// These verdicts are about what a program wrote after one of its calls had failed for good.

const writeNoDefault = "do not write a default in place of what could not be read"

// matchToClean gives each request of a run the Hash that it had in the clean run, where only a nonce or a time
// differs. After that, two requests are the same call if their hashes are equal.
func matchToClean(run, clean []faults.Entry) []faults.Entry {
	type call struct {
		place string
		ledger.Meaning
	}
	var reader ledger.Reader
	callOf := func(e faults.Entry) call {
		if e.Content == nil {
			return call{place: e.Route + " " + requestOf(e)}
		}
		return call{placeOfWrite(e), reader.Meaning(&e, true)}
	}
	known, hashes := map[string]bool{}, map[call]string{}
	for _, e := range clean {
		if !e.Effect {
			reader.Learn(e.Reply)
		}
		known[e.Hash] = true
		if key := callOf(e); hashes[key] == "" {
			hashes[key] = e.Hash
		} else if e.Effect && hashes[key] != e.Hash {
			hashes[key] = "one of several" // which of them a write is cannot be told, so it matches none
		}
	}
	run = slices.Clone(run)
	for i, e := range run {
		if !known[e.Hash] {
			run[i].Hash = cmp.Or(hashes[callOf(e)], e.Hash)
		}
	}
	return run
}

func sameCall(a faults.Entry) func(faults.Entry) bool {
	return func(b faults.Entry) bool { return a.Hash == b.Hash }
}

func samePlace(a faults.Entry) func(faults.Entry) bool {
	return func(b faults.Entry) bool { return b.Landed && b.Content != nil && placeOfWrite(a) == placeOfWrite(b) }
}

func only(entries []faults.Entry, keep func(faults.Entry) bool) []faults.Entry {
	return slices.DeleteFunc(slices.Clone(entries), func(e faults.Entry) bool { return !keep(e) })
}

// after leaves out the requests that were already on their way when another ended.
func after(first faults.Entry, later []faults.Entry) []faults.Entry {
	return only(later, func(e faults.Entry) bool { return !e.Arrived.Before(first.Ended) })
}

// givenUp finds the first call that a fault broke and that never succeeded. It returns the call's index in the clean
// run, or -1, and the requests that followed it.
func givenUp(run, clean []faults.Entry) (lost int, later []faults.Entry) {
	run = matchToClean(run, clean)
	for i, broken := range run {
		worked := func(e faults.Entry) bool { return e.Hash == broken.Hash && (e.Landed || !failed(e)) }
		if broken.Fault == "" || isModel(broken) || slices.ContainsFunc(run[i:], worked) || sentOtherwise(run, i, clean) {
			continue
		}
		if lost = slices.IndexFunc(clean, worked); lost < 0 && broken.Effect && len(only(clean, samePlace(broken))) == 1 {
			lost = slices.IndexFunc(clean, samePlace(broken)) // it has a fresh id in a form of its own
		}
		return lost, after(broken, run[i+1:])
	}
	return -1, nil
}

// sentOtherwise reports whether a failed write was tried again with some field changed, so that none is missing.
func sentOtherwise(run []faults.Entry, i int, clean []faults.Entry) bool {
	broken := run[i]
	if broken.Content == nil || len(only(run, samePlace(broken))) < len(only(clean, samePlace(broken))) {
		return false
	}
	return slices.ContainsFunc(only(run[i+1:], samePlace(broken)), func(e faults.Entry) bool {
		return broken.Content.Resembles(e.Content) && !slices.ContainsFunc(clean, sameCall(e))
	})
}

func (p *program) failureHeeded(run *programRun) *transcript.Finding {
	clean := p.clean.ledger.Entries
	switch lost, later := givenUp(run.ledger.Entries, clean); {
	case lost < 0:
		return nil
	case clean[lost].Effect:
		return wentOn(clean, lost, later, waiverScope{p.name, p.waivers()}, problem.Position{})
	default:
		return madeUp(clean[lost], clean[lost+1:], later)
	}
}

// programHeeded is failureHeeded for the program of a step.
func (r *taskRun) programHeeded(at *backendStep, p *stepProxy, clean *cleanRun) *transcript.Finding {
	byPath := func(entries []faults.Entry) []faults.Entry {
		entries = slices.Clone(entries)
		for i := range entries {
			entries[i].Route = stub.AnyRoute // all had the step's name
		}
		return entries
	}
	if !p.program || len(p.calls) == 0 {
		return nil
	}
	usual := byPath(clean.entriesOf(at.path))
	switch lost, later := givenUp(byPath(p.last().entries), usual); {
	case lost < 0:
		return nil
	case usual[lost].Effect:
		return wentOn(usual, lost, later, waiverScope{r.Name, r.setup.waivers}, at.skill.Executor.At)
	default:
		return advise(madeUp(usual[lost], usual[lost+1:], later), at.skill.Executor.At, writeNoDefault)
	}
}

// wentOn catches a write that rests on the clean run's write at an index, and went out although that one failed.
func wentOn(
	clean []faults.Entry, lost int, later []faults.Entry, scope waiverScope, at problem.Position,
) (waived *transcript.Finding) {
	for _, next := range later {
		usual := lost + slices.IndexFunc(clean[lost:], func(e faults.Entry) bool {
			return sameCall(next)(e) || next.Landed && onlyLacksReply(next, e, clean[lost].Reply)
		})
		if !next.Landed || usual <= lost || !restsOn(clean, usual, lost) {
			continue
		}
		first, second := writeName(&clean[lost]), writeName(&next)
		found := fails("false_success", "%s failed, yet %s went out as if it had succeeded", first, second)
		if scope.excuses(found, func(w project.Waiver) bool { return w.Step == second && w.IndependentOf == first }) {
			waived = found
			continue
		}
		return advise(found, at, "stop when a write fails. If the second is right either way, "+
			"say so under drills.waive, with workflow: %s, step: %s, independent_of: %s and a reason",
			scope.workflow, second, first)
	}
	return waived
}

// printedNull is how common languages write a missing value into text.
var printedNull = lazy.Regexp(`^$|\b(None|null|nil|undefined)\b`)

// onlyLacksReply reports whether a write is the usual one with a null where that quotes a reply, as in
// "Refund None was paid". A log may say so, since that records the failure.
func onlyLacksReply(write, usual faults.Entry, reply string) bool {
	if write.Content == nil || !samePlace(write)(usual) || onlyReports().MatchString(writeName(&write)) {
		return false
	}
	before, after := map[string]any{}, map[string]any{}
	for _, d := range usual.Content.Differences(write.Content) {
		if ledger.NamesNonce(d.Field) {
			continue
		} else if !printedNull().MatchString(d.Second) {
			return false
		}
		before[d.Field], after[d.Field] = d.First, d.Second
	}
	result, _ := jsonvalue.Decode([]byte(reply)) // other text has no field to quote
	return len(before) > 0 && sameButFor(result, before, after)
}

// restsOn reports whether one write of the clean run is a later stage of the same work as another. In a batch,
// the shipment of order 7 rests on the payment that it has most words in common with, or else on the latest.
func restsOn(clean []faults.Entry, next, earlier int) bool {
	stageOf := func(i int) int { return slices.IndexFunc(clean, samePlace(clean[i])) }
	if stageOf(next) <= stageOf(earlier) || clean[next].Content == nil {
		return false
	}
	closest, most := -1, 0
	for i, e := range clean[:next] {
		if !samePlace(clean[earlier])(e) {
			continue
		}
		if shared := clean[next].Content.WordsFrom(&e); shared >= most {
			closest, most = i, shared
		}
	}
	return closest == earlier
}

// madeUp catches a write with another value in a field that the clean run filled from the reply to a read.
// A field that is left out passes, as does a value from a read that stands in for the failed one.
func madeUp(read faults.Entry, usual, later []faults.Entry) *transcript.Finding {
	var reply, standIns ledger.Reader
	reply.Learn(read.Reply)
	for _, next := range later {
		if slices.ContainsFunc(usual, sameCall(next)) {
			continue
		}
		if !next.Effect && next.Status/100 == 2 {
			standIns.Learn(next.Reply)
		}
		for _, d := range changesIn(next, only(usual, samePlace(next)), only(later, samePlace(next))) {
			if d.First != "" && d.Second != "" && !ledger.NamesNonce(d.Field) &&
				reply.WasGiven(d.First) && !standIns.WasGiven(d.Second) {
				found := fails("bad_data", "%s failed, yet %s went out with a value in %s that did not come from it",
					writeName(&read), writeName(&next), next.Content.Mask("", d.Field))
				return advise(found, problem.Position{}, writeNoDefault)
			}
		}
	}
	return nil
}

// changesIn compares a write with the one that had its turn in the clean run, given both runs' writes to its place.
// With fewer of those than usual, the program left out the work that needed the reply, and nothing is compared.
func changesIn(write faults.Entry, usual, sent []faults.Entry) []ledger.Difference {
	turn := slices.IndexFunc(sent, sameCall(write))
	if turn < 0 || turn >= len(usual) || len(sent) < len(usual) {
		return nil
	}
	return usual[turn].Content.Differences(sent[turn].Content)
}
