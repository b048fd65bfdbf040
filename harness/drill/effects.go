package drill

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	mostDifferences = 5
	longestValue    = 60
)

// effects is what is needed to tell whether a run did something twice.
type effects struct {
	clean []faults.Ledger // of the same task or program with no fault
	run   []faults.Ledger // of the run that is judged, one for each proxy
	input any             // the run's input, as text or JSON data. An id that it holds is no nonce.
	mask  func(string) string

	senders map[string]*sender // by route, for a task
	now     string             // the task's time, as its steps read it
	private bool               // a program may have encoded a sensitive field, so no value is shown
}

// effectsOnce records the run's ledger in the outcome, and returns a finding if a program doubled an effect.
func (o *outcome) effectsOnce(e effects) *transcript.Finding {
	run := e.landingsOf(e.run)
	doubles := e.findDoubles(run, tallyOf(e.landingsOf(e.clean)))
	o.keepJudged(e, run, doubles)
	var nowhere problem.Position
	if len(doubles) > 0 {
		return advise(e.doubled(doubles, len(run)), nowhere, "%s", howToSendOnce(doubles[0]))
	}
	if uncounted := e.tooMany(run); uncounted != nil {
		return uncounted
	}
	if l := sentTwice(run); l != nil {
		return e.twiceWithNoFault(l, nowhere)
	}
	if dropped := droppedForKey(e.acceptedOf(e.clean)); len(dropped) > 0 {
		return e.keyShared(dropped[0], nowhere)
	}
	return nil
}

func (e effects) tooMany(read []*landing) *transcript.Finding {
	unread, inexact := -len(read), false
	for _, one := range e.run {
		unread, inexact = unread+one.Landed, inexact || one.Inexact
	}
	if unread == 0 && !inexact {
		return nil
	}
	return undecided("at_most_once", "there were too many effects to tell which were doubled")
}

func howToSendOnce(l *landing) string {
	switch first := l.repeats; {
	case l.place != first.place:
		return "find out whether the first write took effect before another stands in for it"
	case l.IdempotencyKey != "" && l.IdempotencyKey == first.IdempotencyKey && l.Path == first.Path:
		return "this route ignores Idempotency-Key, so do not repeat a write whose outcome is unknown; " +
			"if the real backend honours it, declare idempotency_key: honoured"
	default:
		return "send the same Idempotency-Key on every try, or do not repeat a write whose outcome is unknown"
	}
}

func (e effects) nameOf(l *landing) string {
	if tool := l.Content.Tool; tool != "" {
		return "the tool " + e.mask(tool)
	}
	return e.mask(requestOf(*l.Entry))
}

// doubled describes the first of some doubles.
func (e effects) doubled(doubles []*landing, landed int) *transcript.Finding {
	l, first := doubles[0], doubles[0].repeats
	by := ""
	if l.step != first.step {
		by = fmt.Sprintf(", by steps %s and %s", first.step, l.step)
	} else if l.place != first.place {
		by = ", again as " + e.nameOf(l)
	}
	found := fails("at_most_once", "%s took effect more than once%s (%d landed, %d of them repeats)",
		e.nameOf(first), by, landed, len(doubles))
	found.Repeat = e.repeatOf(l)
	return found
}

// repeatOf masks each value before it is shortened, so that no part of a secret is left.
func (e effects) repeatOf(l *landing) *transcript.Repeat {
	first := l.repeats
	show := func(field, value string) string {
		if e.private && value != "" {
			return "***"
		}
		masked := e.mask(l.Content.Mask(field, first.Content.Mask(field, value)))
		return phrase.Shorten(phrase.OneLine(masked), longestValue)
	}
	repeat := &transcript.Repeat{FirstKey: e.mask(first.IdempotencyKey), SecondKey: e.mask(l.IdempotencyKey)}
	all := first.Content.Differences(l.Content)
	repeat.Differences = slices.Clone(all[:min(len(all), mostDifferences)])
	repeat.More = len(all) - len(repeat.Differences)
	for i := range repeat.Differences {
		d := &repeat.Differences[i]
		d.First, d.Second = show(d.Field, d.First), show(d.Field, d.Second)
		d.Field = phrase.Shorten(phrase.OneLine(e.mask(l.Content.Mask("", d.Field))), longestValue)
	}
	return repeat
}
