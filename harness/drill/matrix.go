package drill

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
)

// mostFields bounds the runs of one field fault.
const mostFields = 24

// surelyFails is the fault after which a write has neither landed nor is in doubt, so its on_failure applies.
const surelyFails = "expired_credentials"

// cell is one step under one fault.
type cell struct {
	subject *subject
	at      *backendStep
	fault   faults.Fault
	tries   []try
}

// try is one run of a cell. A field fault has one for each field, in each scenario that reaches the
// step, since each may lead to other writes. A loop's step is tried at its first item and at its last.
type try struct {
	clean *cleanRun
	step  string // the cell's step, or one item of it
	fault faults.Fault
}

// cellsOf lists every way to break a step. chosen narrows them, and may bring settings of its own.
func cellsOf(at *backendStep, cleans []*cleanRun, chosen []faults.Fault) (cells []cell) {
	p := cleans[0].proxyOf(cleans[0].drillable(at)[0].path)
	for _, protocol := range p.protocols() {
		for _, fault := range narrowed(faults.Variants(protocol), chosen) {
			if fault.Kind.ForStreams || damagesBody(fault) && hasNoBody(p.last().entries[0]) {
				continue
			}
			for _, fault.Schedule = range schedulesOf(fault) {
				tries := append(triesOf(at, cleans, fault, protocol), laterRequestTries(p, cleans[0], fault, protocol)...)
				if len(tries) > 0 {
					cells = append(cells, cell{subject: cleans[0].subject, at: at, fault: fault, tries: tries})
				}
			}
		}
	}
	return cells
}

func triesOf(at *backendStep, cleans []*cleanRun, fault faults.Fault, protocol faults.Protocol) (tries []try) {
	if fault.Kind.Name == surelyFails {
		cleans = withWritesAfter(at, cleans)
	} else if !damagesField(fault.Kind.Name) {
		cleans = cleans[:1]
	}
	for _, clean := range cleans {
		items := clean.drillable(at)
		for _, step := range slices.Compact([]string{items[0].path, items[len(items)-1].path}) {
			aimed := []faults.Fault{fault}
			if damagesField(fault.Kind.Name) {
				aimed = onEachField(fault, protocol, clean.proxyOf(step).last().entries[0].Reply)
			}
			for _, one := range aimed {
				tries = append(tries, try{clean, step, one})
			}
		}
	}
	return tries
}

// withWritesAfter keeps the first run, and each that adds a write which could go out although a step's write failed.
func withWritesAfter(at *backendStep, cleans []*cleanRun) []*cleanRun {
	kept, steps := cleans[:1:1], cleans[0].steps
	if !at.skill.Writes() || !cleans[0].placeOf(at.path).mayBeMissed() {
		return kept
	}
	for _, later := range steps[slices.Index(steps, at)+1:] {
		makesIt := func(clean *cleanRun) bool { return clean.reaches(later) }
		if !later.skill.Writes() || later.undoes != "" || slices.ContainsFunc(kept, makesIt) {
			continue
		}
		if i := slices.IndexFunc(cleans, makesIt); i >= 0 {
			kept = append(kept, cleans[i])
		}
	}
	return kept
}

func narrowed(variants, chosen []faults.Fault) (kept []faults.Fault) {
	if len(chosen) == 0 {
		return variants
	}
	add := func(fault faults.Fault) {
		if !slices.ContainsFunc(kept, func(other faults.Fault) bool { return other.String() == fault.String() }) {
			kept = append(kept, fault)
		}
	}
	for _, variant := range variants {
		for _, fault := range chosen {
			if fault.String() == variant.Kind.Name {
				add(variant)
			} else if fault.Kind.Name == variant.Kind.Name {
				add(fault)
			}
		}
	}
	return kept
}

func damagesBody(fault faults.Fault) bool {
	return fault.Kind.Lands && fault.Kind.Name != "lost_reply" && !slices.Contains(fault.Kind.Protocols, faults.Local)
}

func hasNoBody(e faults.Entry) bool {
	return e.Method == http.MethodHead || e.Status == http.StatusNoContent
}

func damagesField(kind string) bool {
	return slices.Contains([]string{"wrong_type", "missing_field", "extra_field", "wrong_value"}, kind)
}

// onEachField leaves a program's own output alone: that is its code's doing, which its cases test.
func onEachField(fault faults.Fault, protocol faults.Protocol, reply string) (tries []faults.Fault) {
	if protocol == faults.Local {
		return nil
	}
	fields := fault.Fields(protocol, reply)
	if fault.OnField("").String() != fault.String() { // the user has named one
		return []faults.Fault{fault}
	}
	for _, field := range fields[:min(len(fields), mostFields)] {
		tries = append(tries, fault.OnField(field))
	}
	return tries
}

func schedulesOf(fault faults.Fault) []faults.Schedule {
	if _, staysDown := fault.Settings.(*faults.Kill); staysDown || !fault.Schedule.Unset() {
		return []faults.Schedule{fault.Schedule}
	}
	return []faults.Schedule{{}, {Always: true}}
}

// protocolOf is the protocol by which a fault hits a simulated skill, or empty if it cannot.
func protocolOf(fault faults.Fault, simulated simulation) faults.Protocol {
	for _, protocol := range simulated.protocols() {
		if slices.Contains(fault.Kind.Protocols, protocol) {
			return protocol
		}
	}
	return ""
}

// id reads as workflow:step:fault:once, and needs no quotes in a shell.
func (c cell) id() string {
	fault, schedule := c.fault, ""
	if fault.Schedule.Always {
		fault.Schedule, schedule = faults.Schedule{}, ":persistent"
	} else if fault.Schedule.Unset() {
		schedule = ":once"
	}
	return c.subject.Name + ":" + strings.ReplaceAll(c.at.path, "/", ".") + ":" + label(fault) + schedule
}

func label(fault faults.Fault) string {
	return strings.NewReplacer(":", "-", "=", "-", ",", "-", "/", ".").Replace(fault.String())
}

func (c cell) job() job {
	return job{
		Case: golden.Case{ID: c.id(), Source: c.at.source, Task: &golden.Task{
			Kind: golden.DrillCase, Target: c.subject.Name, Uses: []string{c.subject.Name, c.at.skill.Name},
		}},
		place:          transcript.Drill{Workflow: c.subject.Name, Step: c.at.path, Kind: c.fault.Kind.Name},
		skill:          c.at.skill.Name,
		needsContainer: c.fault.Kind.NeedsContainer,
		run:            c.worstTry,
	}
}

func (c cell) worstTry(ctx context.Context) (worst outcome) {
	for i, t := range c.tries {
		tried := judge(t.clean.under(ctx, stepFaults{t.step: {t.fault}}), t.clean)
		if i == 0 || tried.rank() < worst.rank() {
			worst = tried
		}
	}
	return worst
}
