package drill

import (
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// A drill is compared with the clean run, so these verdicts look for what is wrong with the clean run's own writes.

// sentTwice returns a write that one program has sent before, byte for byte and with no key of its own, or nil.
func sentTwice(run []*landing) *landing {
	sent := map[[3]string]bool{}
	for _, l := range withoutHarmlessRepeats(run) {
		write := [3]string{l.step, l.Hash, l.IdempotencyKey}
		if sent[write] {
			return l
		}
		sent[write] = l.program
	}
	return nil
}

func (e effects) twiceWithNoFault(l *landing, at problem.Position) *transcript.Finding {
	found := fails("at_most_once", "%s is sent more than once even with no fault", e.nameOf(l))
	return advise(found, at, "send it once. If each is meant, give each an Idempotency-Key of its own; "+
		"if it only reads, give it a stub route with no effect")
}

// droppedForKey returns the writes that ask for something new under a key that was used. A backend takes such a write
// for a repeat, answers with success and does nothing, so each has the earlier write as the one that it repeats.
func droppedForKey(accepted []*landing) (dropped []*landing) {
	for _, l := range accepted {
		if l.sameKeyAs != nil && l.meaning.Meaning != l.sameKeyAs.meaning.Meaning {
			lost := *l
			lost.repeats = l.sameKeyAs
			dropped = append(dropped, &lost)
		}
	}
	return dropped
}

func (e effects) keyShared(l *landing, at problem.Position) *transcript.Finding {
	found := fails("clean_run",
		"with no fault, %s is sent for two different writes under one idempotency key, so the second is lost",
		e.nameOf(l))
	found.Repeat = e.repeatOf(l)
	return advise(found, at, "give each write a key of its own, and keep that key only for its retries")
}
