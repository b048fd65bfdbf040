package drill

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine"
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

// keep joins ledgers for the record. Bodies are left out, since they may hold sensitive fields.
func (o *outcome) keep(mask func(string) string, ledgers ...faults.Ledger) {
	all := faults.Ledger{Entries: []faults.Entry{}, Fired: map[string]int{}}
	for _, ledger := range ledgers {
		all.Entries, all.Closed = append(all.Entries, ledger.Entries...), append(all.Closed, ledger.Closed...)
		all.Requests, all.Landed, all.Doubled = all.Requests+ledger.Requests, all.Landed+ledger.Landed, all.Doubled+ledger.Doubled
		all.Inexact = all.Inexact || ledger.Inexact
		for kind, count := range ledger.Fired {
			all.Fired[kind] += count
		}
	}
	slices.SortStableFunc(all.Entries, func(a, b faults.Entry) int { return a.Arrived.Compare(b.Arrived) })
	all.Entries = slices.Clone(all.Entries[max(len(all.Entries)-mostEntries, 0):])
	for i := range all.Entries {
		e := &all.Entries[i]
		e.Body, e.Reply, e.Path, e.Route = "", "", mask(e.Path), mask(e.Route)
	}
	all.Dropped = all.Requests - len(all.Entries)
	o.Ledger = all
}
