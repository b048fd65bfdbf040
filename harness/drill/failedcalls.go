package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// These verdicts are about what a command wrote after one of its calls had failed for good.

// sameCall reports whether two requests go to one address, and for writes whether they say the same.
func sameCall(a, b faults.Entry) bool {
	if a.Content == nil || b.Content == nil {
		return a.Route == b.Route && requestOf(a) == requestOf(b)
	}
	var reader ledger.Reader
	return placeOfWrite(a) == placeOfWrite(b) && reader.Meaning(&a, true) == reader.Meaning(&b, true)
}

// givenUp returns the first call that a fault broke and that never succeeded, as the clean run made it, with the
// writes that landed after it in the run. Its index among the clean run's entries is -1 if there is none.
func (p *program) givenUp(run *programRun) (index int, later []faults.Entry) {
	entries := run.ledger.Entries
	for i, broken := range entries {
		worked := func(e faults.Entry) bool { return sameCall(e, broken) && (e.Landed || !failed(e)) }
		if broken.Fault == "" || isModel(broken) || slices.ContainsFunc(entries[i:], worked) {
			continue
		}
		later = slices.DeleteFunc(slices.Clone(entries[i+1:]), func(e faults.Entry) bool {
			return !e.Landed || e.Content == nil || e.Arrived.Before(broken.Ended)
		})
		return slices.IndexFunc(p.clean.ledger.Entries, worked), later
	}
	return -1, nil
}

func (p *program) failureHeeded(run *programRun) *transcript.Finding {
	index, later := p.givenUp(run)
	if index < 0 {
		return nil
	}
	lost := p.clean.ledger.Entries[index]
	usual := slices.DeleteFunc(slices.Clone(p.clean.ledger.Entries[index+1:]), func(e faults.Entry) bool {
		return !e.Landed || e.Content == nil
	})
	switch {
	case len(usual) == 0 || len(later) == 0:
		return nil
	case lost.Effect:
		return p.wentOn(lost, usual[0], later[0])
	case len(later) < len(usual): // it left out the work that needed the reply
		return nil
	default:
		return madeUp(lost, usual[0], later[0])
	}
}

// wentOn catches the write that follows a failed one in the clean run, such as a shipment after a payment.
// Another write to the same place is the next item of a batch.
func (p *program) wentOn(lost, usual, next faults.Entry) *transcript.Finding {
	if placeOfWrite(usual) == placeOfWrite(lost) || !sameCall(usual, next) {
		return nil
	}
	first, second := writeName(&lost), writeName(&next)
	found := fails("false_success", "%s failed, yet %s went out as if it had succeeded", first, second)
	for _, w := range p.waivers() {
		if w.Step == second && w.IndependentOf == first {
			found.Detail += " (waived: " + w.Reason + ")"
			return warns(found)
		}
	}
	return advise(found, problem.Position{}, "stop when a write fails. If the second is right either way, say so under "+
		"drills.waive, with workflow: %s, step: %s, independent_of: %s and a reason", p.name, second, first)
}

// madeUp catches a write with another value in a field that the clean run filled from the reply to a read.
// A field that is left out passes.
func madeUp(read, usual, next faults.Entry) *transcript.Finding {
	if placeOfWrite(usual) != placeOfWrite(next) {
		return nil
	}
	var reply ledger.Reader
	reply.Learn(read.Reply)
	for _, d := range usual.Content.Differences(next.Content) {
		if d.First != "" && d.Second != "" && !ledger.NamesNonce(d.Field) && reply.WasGiven(d.First) {
			found := fails("bad_data", "%s failed, yet %s went out with a value in %s that did not come from it",
				writeName(&read), writeName(&next), next.Content.Mask("", d.Field))
			return advise(found, problem.Position{}, "do not write a default in place of what could not be read")
		}
	}
	return nil
}
