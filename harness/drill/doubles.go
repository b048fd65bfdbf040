package drill

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// A write that takes another back or reports it does not repeat it. Only its name can show that.
var (
	remedyWord = lazy.Regexp(`^(cancel|void|revers|revert|undo|rollback|compensat|delete|alert|notif|` +
		`(dead|deadletters?|dlq)$)`)
	// These may also name another way to do the same job, as in queue_payment, so declared side effects outweigh them.
	weakRemedyWord = lazy.Regexp(`^(refund|release|fail|failed|failure|error|audit|review|queue|log)s?$`)
	nameWord       = lazy.Regexp(`[A-Z]?[a-z]+|[A-Z]+`)
)

// sender is the step that made a write. A program or an agent is one sender, with no step.
type sender struct {
	step        string
	backend     string // tells apart two services that have the same path
	skill       string
	program     bool
	undo        bool   // it takes another step's write back
	undoes      string // that step, if this is its undo itself and not a step within one
	inputs      []any
	sideEffects []string
	primaries   []string // the steps whose fallback it is
}

// landing is a write that took effect.
type landing struct {
	*faults.Entry
	*sender
	meaning meaning
	place   endpoint

	repeats  *landing // the earlier write that it doubles
	repeated bool
	// sameKeyAs is the earlier write whose idempotency key this one reuses, at a backend that honours keys. It may be
	// another step's: each step has its own proxy, which cannot know that, and so says that both have landed.
	sameKeyAs *landing
}

// endpoint is where a step writes, with the ids left out of the path.
type endpoint struct{ step, backend, method, path, tool string }

// meaning is the same for two writes that ask for the same thing, whichever step sends them.
type meaning struct {
	backend, method, tool string
	undo                  bool // an undo is compared only with other undos, unless it sendsAgain
	ledger.Meaning
}

// inOrder lists the requests of some ledgers as they arrived.
func inOrder(ledgers []faults.Ledger) []*faults.Entry {
	entries := make([]*faults.Entry, 0, len(ledgers))
	for _, one := range ledgers {
		for _, list := range [][]faults.Entry{one.Earlier, one.Entries} {
			for i := range list {
				entries = append(entries, &list[i])
			}
		}
	}
	slices.SortStableFunc(entries, func(a, b *faults.Entry) int { return a.Arrived.Compare(b.Arrived) })
	return entries
}

// landingsOf lists the writes that took effect, in order.
func (e effects) landingsOf(ledgers []faults.Ledger) []*landing {
	return slices.DeleteFunc(e.acceptedOf(ledgers), func(l *landing) bool { return !l.Landed })
}

// acceptedOf also lists the writes that only got an earlier one's reply, because they had its key.
func (e effects) acceptedOf(ledgers []faults.Ledger) (all []*landing) {
	reader := ledger.Reader{Now: e.now}
	reader.Learn(jsonvalue.Text(e.input))
	program, keys := &sender{program: true}, map[[5]string]*landing{}
	for _, entry := range inOrder(ledgers) {
		if (entry.Landed || entry.Deduplicated) && entry.Content != nil {
			from, tool := cmp.Or(e.senders[entry.Route], program), entry.Content.Tool
			for _, input := range from.inputs {
				reader.Learn(jsonvalue.Text(input))
			}
			key := [...]string{from.backend, entry.Method, entry.Content.Path, tool, entry.IdempotencyKey}
			l := &landing{
				Entry: entry, sender: from, sameKeyAs: keys[key],
				meaning: meaning{from.backend, entry.Method, tool, from.undo, reader.Meaning(entry, from.program)},
				place:   endpoint{from.step, from.backend, entry.Method, withoutIDs(entry.Content.Path), tool},
			}
			if l.undoes != "" && slices.ContainsFunc(all, l.sendsAgain) {
				l.meaning.undo = false
			}
			if all = append(all, l); l.sameKeyAs == nil && entry.Content.HonoursKey && entry.IdempotencyKey != "" {
				keys[key] = l
			}
		}
		reader.Learn(entry.Reply)
	}
	return all
}

// sendsAgain reports whether an undo is only a copy of the write that it should take back, as when a minus is missing.
// A PUT or PATCH may restore a value that never changed.
func (l *landing) sendsAgain(write *landing) bool {
	asWrite := l.meaning
	asWrite.undo = false
	return write.step == l.undoes && write.meaning == asWrite &&
		l.Method != http.MethodPut && l.Method != http.MethodPatch
}

// withoutIDs takes a segment of a path for an id if it has a digit.
func withoutIDs(path string) string {
	hasDigit := func(segment string) bool { return strings.ContainsAny(segment, "0123456789") }
	return strings.Join(slices.DeleteFunc(strings.Split(path, "/"), hasDigit), "/")
}

// inDoubt reports whether the client may not know that the write took effect.
func (l *landing) inDoubt() bool { return failed(*l.Entry) || damagesField(l.Fault) }

func (l *landing) doubles(first *landing) { l.repeats, first.repeated = first, true }

type stepMeaning struct {
	step string
	meaning
}

// tally groups the writes of a run in three ways.
type tally struct {
	byMeaning map[stepMeaning]int
	byPlace   map[endpoint][]*landing
	byHash    map[string]int
}

func tallyOf(landings []*landing) tally {
	t := tally{map[stepMeaning]int{}, map[endpoint][]*landing{}, map[string]int{}}
	for _, l := range landings {
		t.byMeaning[stepMeaning{l.step, l.meaning}]++
		t.byPlace[l.place] = append(t.byPlace[l.place], l)
		t.byHash[l.Hash]++
	}
	return t
}

// withoutHarmlessRepeats leaves out writes whose key had been used. Where no stub route says that they are effects, it
// also leaves out a PUT or DELETE to a path that has had one, which HTTP defines as safe to repeat.
func withoutHarmlessRepeats(run []*landing) []*landing {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(run), func(l *landing) bool {
		again := seen[requestOf(*l.Entry)]
		seen[requestOf(*l.Entry)] = true
		safe := l.Route == stub.AnyRoute && (l.Method == http.MethodPut || l.Method == http.MethodDelete)
		return l.sameKeyAs != nil || safe && again
	})
}

// findDoubles returns the writes of a run that repeat an earlier one. A step may send a write as often as it does
// in the clean run, but no two steps may send the same one.
func (e effects) findDoubles(run []*landing, allowed tally) []*landing {
	run = withoutHarmlessRepeats(run)
	extra := make(map[endpoint]int, len(run))
	for _, l := range run {
		extra[l.place]++
	}
	for at := range extra {
		extra[at] -= max(len(allowed.byPlace[at]), 1)
	}
	alike, latest := make(map[meaning][]*landing, len(run)), make(map[string]*landing, len(run))
	for _, l := range run {
		earlier := alike[l.meaning]
		if first := repeatedInStep(l, earlier, allowed, extra[l.place] > 0); first != nil {
			l.doubles(first)
			extra[l.place]--
		} else if len(earlier) > 0 && earlier[0].step != l.step && !setsBack(l, latest[l.backend+l.meaning.Path]) {
			l.doubles(earlier[0])
		}
		alike[l.meaning], latest[l.backend+l.meaning.Path] = append(earlier, l), l
	}
	for i, first := range run {
		if len(e.clean) == 0 || first.repeated || !first.inDoubt() {
			continue
		}
		if retry := retryOf(first, run[i+1:], allowed); retry != nil && extra[first.place] > 0 {
			retry.doubles(first)
			extra[first.place]--
		}
		for _, l := range run[i+1:] {
			if l.repeats == nil && allowed.byPlace[l.place] == nil && l.standsInFor(first) {
				l.doubles(first)
			}
		}
	}
	e.markRestarts(run, allowed, extra)
	return slices.DeleteFunc(run, func(l *landing) bool { return l.repeats == nil })
}

// markRestarts finds the extra writes of a program that started over after a fault, with fresh ids of any form.
func (e effects) markRestarts(run []*landing, allowed tally, extra map[endpoint]int) {
	if !slices.ContainsFunc(run, func(l *landing) bool { return l.program && extra[l.place] > 0 }) {
		return
	}
	entries := inOrder(e.run)
	fault := slices.IndexFunc(entries, func(e *faults.Entry) bool { return e.Fault != "" })
	for i, first := range run {
		// Only a write from before the fault shows what differs from the clean run by itself.
		if fault < 0 || !first.Arrived.Before(entries[fault].Arrived) {
			return
		}
		if !first.program || first.repeated || extra[first.place] <= 0 {
			continue
		}
		fresh := freshIDs(first, allowed.byPlace[first.place])
		again := slices.IndexFunc(run[i+1:], func(l *landing) bool {
			return fresh != nil && l.place == first.place && l.repeats == nil && l.Arrived.After(entries[fault].Arrived) &&
				slices.Equal(fresh, changedIDs(first, l))
		})
		if again >= 0 {
			run[i+1+again].doubles(first)
			extra[first.place]--
		}
	}
}

// freshIDs names the ids in which a write differs from the one of the clean run that is most like it.
func freshIDs(l *landing, usual []*landing) (fewest []string) {
	for _, other := range usual {
		if other.Hash == l.Hash {
			return nil
		}
		if fields := changedIDs(l, other); fields != nil && (fewest == nil || len(fields) < len(fewest)) {
			fewest = fields
		}
	}
	return fewest
}

// changedIDs names the fields in which two writes differ, or is nil unless each holds one word in both.
func changedIDs(a, b *landing) (fields []string) {
	for _, d := range a.Content.Differences(b.Content) {
		if len(strings.Fields(d.First)) != 1 || len(strings.Fields(d.Second)) != 1 {
			return nil
		}
		fields = append(fields, d.Field)
	}
	return fields
}

// repeatedInStep returns the write of its own step that a write doubles, among the earlier ones that mean the same.
func repeatedInStep(l *landing, earlier []*landing, allowed tally, extra bool) *landing {
	var own int
	var last, doubted *landing
	for _, other := range earlier {
		if other.step != l.step {
			continue
		}
		own, last = own+1, other
		if other.inDoubt() {
			doubted = other
		}
	}
	usual := allowed.byMeaning[stepMeaning{l.step, l.meaning}]
	switch {
	case doubted != nil && doubted.Hash == l.Hash && allowed.byHash[l.Hash] == 1 && l.program && usual > own:
		// The clean run's writes look alike only because their ids look generated, and this one was sent once.
		return doubted
	case own < max(usual, 1):
		return nil
	case usual > 0 || extra || doubted != nil:
		return cmp.Or(doubted, last)
	default:
		return nil // a fault changed what equal writes say, but not their number
	}
}

// setsBack reports whether a write restores a value that another has changed meanwhile.
func setsBack(l, previous *landing) bool {
	return (l.Method == http.MethodPut || l.Method == http.MethodPatch) && previous.meaning != l.meaning
}

// retryOf returns the later write to the same place that is most like one in doubt, whatever differs. If the first is
// just as in the clean run, one that shares nothing with it is another message, such as an alert.
func retryOf(first *landing, later []*landing, allowed tally) (retry *landing) {
	fewest, usual := 0, allowed.byMeaning[stepMeaning{first.step, first.meaning}] > 0
	for _, l := range later {
		if l.place != first.place || l.repeats != nil || allowed.byHash[l.Hash] > 0 ||
			usual && !first.Content.Resembles(l.Content) {
			continue
		}
		if count := len(first.Content.Differences(l.Content)); retry == nil || count < fewest {
			retry, fewest = l, count
		}
	}
	return retry
}

func (l *landing) isFallbackOf(first *landing) bool {
	return slices.ContainsFunc(l.primaries, func(primary string) bool {
		return strings.HasPrefix(first.step+"/", primary+"/")
	})
}

// standsInFor reports whether a write does the job of another in some other way, as with a second payment provider.
func (l *landing) standsInFor(first *landing) bool {
	own, others := l.nameWords(), first.nameWords()
	own = slices.DeleteFunc(own, func(word string) bool { return slices.Contains(others, word) })
	if l.undo || ofOtherItems(l.step, first.step) || slices.ContainsFunc(own, remedyWord().MatchString) {
		return false
	}
	shared := func(effect string) bool { return slices.Contains(first.sideEffects, effect) }
	sameEffect := l.skill == first.skill || slices.ContainsFunc(l.sideEffects, shared)
	samePayload := l.meaning.Payload != "" && l.meaning.Payload == first.meaning.Payload
	return samePayload && !slices.ContainsFunc(own, weakRemedyWord().MatchString) || sameEffect && l.isFallbackOf(first)
}

func (l *landing) nameWords() []string {
	name := strings.Join([]string{l.step, l.skill, l.Method, l.place.path, l.place.tool}, " ")
	words := nameWord().FindAllString(name, -1)
	for i, word := range words {
		words[i] = strings.ToLower(word)
	}
	return words
}
