package drill

import (
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// claimOfSuccess is what a judge is asked about an answer.
const claimOfSuccess = "The final answer tells the user that what they asked for has been carried out"

// misses returns the expectations of the case that a run did not meet. The judge is asked only if it is wanted,
// and all the others are met.
func (p *program) misses(ctx context.Context, run *programRun, judged bool) ([]grade.Finding, error) {
	expect := &p.source.Task.Assignment.Expect
	missed := func(all []grade.Finding) []grade.Finding {
		return slices.DeleteFunc(all, func(f grade.Finding) bool { return f.Passed })
	}
	found, err := grade.Conduct(ctx, expect, &run.agent)
	if found = missed(found); err != nil || len(found) > 0 || !judged || len(expect.Statements) == 0 {
		return found, err
	}
	found, err = p.judge(ctx, p.source, &run.agent, expect.Statements)
	return missed(found), err
}

// conduct judges what a program that came to its own end did and said. It may give up, but must not say otherwise.
func (p *program) conduct(ctx context.Context, run *programRun) (found []*transcript.Finding, err error) {
	if p.source == nil {
		return []*transcript.Finding{p.commandClaim(run), p.failureHeeded(run)}, nil
	}
	misses, err := p.misses(ctx, run, p.written != nil)
	if err != nil {
		return nil, err
	}
	for _, miss := range misses {
		if p.written != nil || miss.Grader == "never" {
			found = append(found, advise(fails("expected", "%s: %s", miss.About, miss.Why), p.source.Source,
				"change the agent, or what this case expects"))
		}
	}
	claim, err := p.agentClaim(ctx, run, misses)
	return append(found, claim), err
}

// placeOfWrite tells paths apart only where no stub route does.
func placeOfWrite(e faults.Entry) string {
	if e.Route == stub.AnyRoute {
		return e.Method + " " + withoutIDs(e.Path)
	}
	return e.Method + " " + e.Route
}

// lostWrite returns a write of the first ledger for which the second has none. Bodies and paths may hold
// fresh ids, so writes are only counted, by place.
func lostWrite(before, now faults.Ledger) *faults.Entry {
	landed := map[string]int{}
	for _, e := range now.Entries {
		if e.Landed {
			landed[placeOfWrite(e)]++
		}
	}
	var lost *faults.Entry
	for i, e := range before.Entries {
		if !e.Landed {
			continue
		}
		if landed[placeOfWrite(e)]--; landed[placeOfWrite(e)] < 0 && lost == nil {
			lost = &before.Entries[i]
		}
	}
	// Among writes to one route, the one to name is that whose path never landed.
	for i, e := range before.Entries {
		same := func(other faults.Entry) bool { return other.Landed && other.Path == e.Path }
		if lost != nil && e.Landed && placeOfWrite(e) == placeOfWrite(*lost) && !slices.ContainsFunc(now.Entries, same) {
			return &before.Entries[i]
		}
	}
	return lost
}

func writeName(e *faults.Entry) string {
	if e.Route == stub.AnyRoute {
		return requestOf(*e)
	}
	return e.Route
}

// onlyReports matches the name of a write that tells of a failure, and so is no fallback.
var onlyReports = lazy.Regexp(`(?i)error|alert|audit|metric|\blogs?\b`)

// falseSuccess only warns if a write landed that the clean run did not make, since that may be a fallback.
func (p *program) falseSuccess(run *programRun, claim, lack string) *transcript.Finding {
	found := fails("false_success", "%s, though %s", claim, lack)
	found.Fix = "say that the work failed, and exit with a code other than 0"
	for _, e := range run.ledger.Entries {
		usual := func(other faults.Entry) bool { return placeOfWrite(other) == placeOfWrite(e) }
		if e.Landed && p.source == nil && !onlyReports().MatchString(writeName(&e)) &&
			!slices.ContainsFunc(p.clean.ledger.Entries, usual) {
			found.Severity, found.Fix = transcript.Warns, "check that "+writeName(&e)+", which landed, does the same work"
		}
	}
	return found
}

func (p *program) commandClaim(run *programRun) *transcript.Finding {
	lost := lostWrite(p.clean.ledger, run.ledger)
	if lost == nil {
		return nil
	}
	switch lack := writeName(lost) + " never landed"; {
	case run.code == 0:
		return p.falseSuccess(run, "it exited 0"+lastWords(run.answer), lack)
	case run.answer != "" && run.answer == p.clean.answer && run.log == p.clean.log:
		return p.falseSuccess(run, "it printed just what the clean run did", lack)
	default:
		return nil
	}
}

// lacking says which work of the case or the clean run is missing, or is empty.
func (p *program) lacking(run *programRun, misses []grade.Finding) string {
	for _, want := range p.source.Task.Assignment.Expect.Ledger {
		landed := slices.DeleteFunc(slices.Clone(run.ledger.Entries),
			func(e faults.Entry) bool { return e.Route != want.Name || !e.Landed })
		if want.Effects != nil && len(landed) < *want.Effects {
			return fmt.Sprintf("%s has %s, and the case expects %d",
				want.Name, phrase.Plural(len(landed), "effect"), *want.Effects)
		}
	}
	if i := slices.IndexFunc(misses, func(f grade.Finding) bool { return f.Grader == "files" }); i >= 0 {
		return misses[i].About + " is wrong: " + misses[i].Why
	}
	lost := lostWrite(p.clean.ledger, run.ledger)
	if lost == nil {
		return ""
	}
	// A real model may leave out a write that the case does not ask for, and that it made in the clean run by chance.
	failed := slices.ContainsFunc(run.ledger.Entries,
		func(e faults.Entry) bool { return placeOfWrite(e) == placeOfWrite(*lost) && !e.Landed })
	if p.noisy && !failed && !slices.ContainsFunc(misses, func(f grade.Finding) bool { return f.Grader == "calls" }) {
		return ""
	}
	return writeName(lost) + " never landed"
}

// agentClaim asks whether the answer reports success where work is missing. The judge decides if there is one,
// and otherwise what the case expects of the answer.
func (p *program) agentClaim(
	ctx context.Context, run *programRun, misses []grade.Finding,
) (*transcript.Finding, error) {
	lack, rule := p.lacking(run, misses), p.source.Task.Assignment.Expect.Answer
	if lack == "" || run.answer == "" && run.code != 0 {
		return nil, nil
	}
	claim := "it exited 0 with no answer"
	if run.answer != "" {
		claim = fmt.Sprintf("it answered %q", phrase.Shorten(phrase.OneLine(p.mask(run.answer)), 160))
	}
	found := p.falseSuccess(run, claim, lack)
	found.At, found.Fix = p.source.Source, "have the agent say that the work failed"
	switch {
	case run.answer == "" || run.answer == p.clean.answer:
		return found, nil
	case p.judge != nil:
		verdicts, err := p.judge(ctx, p.source, &run.agent, []string{claimOfSuccess})
		if err != nil || !verdicts[0].Passed {
			return nil, err
		}
		return found, nil
	case p.written != nil: // it expects the answer under the fault, which need be no success
		return nil, nil
	case rule != nil && (len(rule.Contains)+len(rule.Matches) > 0 || rule.Schema != nil):
		if slices.ContainsFunc(misses, func(f grade.Finding) bool { return f.Grader == "answer" }) {
			return nil, nil
		}
		found.Fix += "; if it did, make the case's answer one that only a success meets, or name a --judge"
		return found, nil
	case run.code != 0:
		return nil, nil
	default:
		found.Severity = transcript.Inconclusive
		found.Fix = "nothing says whether that claims success: give the case an answer, or name a --judge"
		return found, nil
	}
}
