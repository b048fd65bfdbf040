package drill

import (
	"context"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// mostFields bounds the runs of one field fault.
const mostFields = 24

// cell is one step under one fault.
type cell struct {
	at    *site
	clean *baseline
	fault faults.Fault
	tries []faults.Fault // the fault, aimed at each field that it fits
}

// cellsOf lists every way to break a step. chosen narrows them, and may bring settings of its own.
func cellsOf(at *site, clean *baseline, chosen []faults.Fault) (cells []cell) {
	p := clean.post(at.path)
	for _, protocol := range p.protocols() {
		for _, fault := range narrowed(faults.Variants(protocol), chosen) {
			if damagesBody(fault) && hasNoBody(p.last().entries[0]) {
				continue
			}
			tries := []faults.Fault{fault}
			if damagesField(fault.Kind.Name) {
				tries = onEachField(fault, protocol, p.last().entries[0].Reply)
			}
			for _, schedule := range schedulesOf(fault) {
				if c := (cell{at: at, clean: clean, fault: fault, tries: slices.Clone(tries)}); len(tries) > 0 {
					c.fault.Schedule = schedule
					for i := range c.tries {
						c.tries[i].Schedule = schedule
					}
					cells = append(cells, c)
				}
			}
		}
	}
	return cells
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

func isUnscheduled(fault faults.Fault) bool {
	bare := fault
	bare.Schedule = faults.Schedule{}
	return bare.String() == fault.String()
}

func schedulesOf(fault faults.Fault) []faults.Schedule {
	if _, staysDown := fault.Settings.(*faults.Kill); staysDown || !isUnscheduled(fault) {
		return []faults.Schedule{fault.Schedule}
	}
	return []faults.Schedule{{}, {Always: true}}
}

// protocolOf is the protocol by which a fault hits a role, or empty if it cannot.
func protocolOf(fault faults.Fault, played role) faults.Protocol {
	for _, protocol := range played.protocols() {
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
	} else if isUnscheduled(fault) {
		schedule = ":once"
	}
	return c.clean.Name + ":" + strings.ReplaceAll(c.at.path, "/", ".") + ":" + label(fault) + schedule
}

func label(fault faults.Fault) string {
	return strings.NewReplacer(":", "-", "=", "-", ",", "-", "/", ".").Replace(fault.String())
}

func (c cell) job() job {
	return job{
		Case:           golden.Case{ID: c.id(), Source: c.at.at, Task: &golden.Task{Kind: golden.DrillCase, Target: c.clean.Name, Uses: []string{c.clean.Name, c.at.skill.Name}}},
		place:          record.Drill{Workflow: c.clean.Name, Step: c.at.path, Kind: c.fault.Kind.Name},
		skill:          c.at.skill.Name,
		needsContainer: c.fault.Kind.NeedsContainer,
		run:            c.worstTry,
	}
}

func (c cell) worstTry(ctx context.Context) (worst outcome) {
	for i, fault := range c.tries {
		tried := judge(c.clean.stage.rehearse(ctx, c.clean.scenario, aims{c.at.path: {fault}}), c.clean)
		if i == 0 || tried.rank() < worst.rank() {
			worst = tried
		}
	}
	return worst
}
