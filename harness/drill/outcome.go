package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/ledger"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
)

// mostEntries bounds the ledger that is recorded for a drill.
const mostEntries = 20

// outcome is a drill that has been judged.
type outcome struct {
	transcript.Drill
	trace *engine.Trace
	agent transcript.Transcript // what an agent said and spent
	stop  error                 // ends the whole run, as a cap on spending does
}

func severityRank(severity transcript.Severity) int {
	return slices.Index([]transcript.Severity{transcript.Fails, transcript.Inconclusive, transcript.Warns, ""}, severity)
}

func (o *outcome) severity() transcript.Severity {
	if len(o.Findings) == 0 {
		return ""
	}
	return o.Findings[0].Severity
}

// rank is lowest for the worst.
func (o *outcome) rank() int { return severityRank(o.severity()) }

// add keeps the findings in order, and passes over nil.
func (o *outcome) add(found ...*transcript.Finding) {
	for _, finding := range found {
		if finding != nil {
			o.Findings = append(o.Findings, *finding)
		}
	}
	slices.SortStableFunc(o.Findings, func(a, b transcript.Finding) int { return severityRank(a.Severity) - severityRank(b.Severity) })
}

// keepJudged joins a run's ledgers for the record, with the given doubles in place of those that the proxies guessed.
// Bodies are left out, since they may hold sensitive fields.
func (o *outcome) keepJudged(e effects, run, doubles []*landing) {
	all := faults.Ledger{Entries: []faults.Entry{}, Fired: map[string]int{}, Doubled: len(doubles)}
	for _, one := range e.run {
		all.Closed = append(all.Closed, one.Closed...)
		all.Requests, all.Landed, all.Inexact = all.Requests+one.Requests, all.Landed+one.Landed, all.Inexact || one.Inexact
		for kind, count := range one.Fired {
			all.Fired[kind] += count
		}
	}
	doubled, shown := map[*ledger.Content]bool{}, map[*ledger.Content]bool{}
	for i, l := range doubles {
		if doubled[l.Content] = true; i < mostEntries/4 {
			shown[l.Content], shown[l.repeats.Content] = true, true
		}
	}
	deduplicated := map[*ledger.Content]bool{}
	for _, l := range run {
		if l.sameKeyAs != nil {
			deduplicated[l.Content] = true
			all.Landed--
		}
	}
	kept, room := []faults.Entry{}, mostEntries-len(shown)
	for _, original := range slices.Backward(inOrder(e.run)) {
		if !shown[original.Content] {
			if room == 0 {
				continue
			}
			room--
		}
		entry := *original
		if deduplicated[entry.Content] {
			entry.Landed, entry.Deduplicated = false, true
		}
		entry.Doubled, entry.Body, entry.Reply, entry.Content = doubled[entry.Content], "", "", nil
		entry.Path, entry.Route, entry.IdempotencyKey = e.mask(entry.Path), e.mask(entry.Route), e.mask(entry.IdempotencyKey)
		kept = append(kept, entry)
	}
	slices.Reverse(kept)
	all.Entries, all.Dropped = kept, all.Requests-len(kept)
	o.Ledger = all
}
