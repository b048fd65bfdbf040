package golden

import (
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// StepFaults are the faults that a drill aims at a step or skill. They stay as written, since
// reading them is the business of what injects them.
type StepFaults struct {
	Name   string
	Faults []*document.Node
}

// LedgerCounts are what the backend of a step or skill should have received. Nil expects nothing.
type LedgerCounts struct {
	Name     string           `json:"-"`
	At       problem.Position `json:"-"`
	Requests *int             `json:"requests"`
	Effects  *int             `json:"effects"`
}

// Faults lists those of a drill that a user wrote.
func (t *Task) Faults() []StepFaults {
	var all []StepFaults
	for _, written := range t.faults {
		all = append(all, StepFaults{Name: written.name, Faults: written.answers})
	}
	return all
}

// Ledger lists what a drill expects of its backends.
func (t *Task) Ledger() []LedgerCounts {
	var all []LedgerCounts
	for _, written := range t.ledger {
		counts := written.answers[0]
		counts.Name, counts.At = written.name, written.at
		all = append(all, counts)
	}
	return all
}

// ExpectedOutput is the output, or the part of it, that the case expects; nil if it expects none.
func (t *Task) ExpectedOutput() any {
	for _, wanted := range []*any{t.expect.exact, t.expect.subset} {
		if wanted != nil {
			return *wanted
		}
	}
	return nil
}

// drill makes a drill of a case that has faults.
func (l *loader) drill(t *Task, faults, ledger *document.Node) {
	t.faults = readScripts(l, faults, func(node *document.Node) *document.Node { return node })
	t.ledger = l.ledgerCounts(ledger)
	switch {
	case faults == nil && ledger != nil:
		l.problems.Addf(ledger.At, "only a drill has a ledger; add faults to make this case one, or remove ledger")
	case faults == nil:
	case len(t.faults) == 0:
		l.problems.Addf(faults.At, "faults is empty; map a step or skill to a fault, as in {push: lost_reply}")
	case t.request.Planner != "":
		l.problems.Addf(faults.At,
			"a drill names its workflow or skill, and has no plan; replace plan with workflow or skill")
	default:
		t.Kind = DrillCase
	}
}

func (l *loader) ledgerCounts(ledger *document.Node) []script[LedgerCounts] {
	return readScripts(l, ledger, func(node *document.Node) (counts LedgerCounts) {
		l.decode(node, &counts)
		if counts.Requests == nil && counts.Effects == nil {
			l.problems.Addf(node.At, "ledger: give requests or effects, or nothing would be checked")
		}
		return counts
	})
}
