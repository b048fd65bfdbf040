package drill

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
)

// wrongValue is the digits of the number that the fault wrong_value puts in.
const wrongValue = "999999999"

// cleanRun is a run with no fault, against which damage shows.
type cleanRun struct {
	*taskRun
	second    *taskRun        // another clean run, which shows what changes by itself
	unsteady  map[string]bool // the steps that sent other requests in it
	writes    func() cleanWrites
	forDrills *shortcuts
}

func (s *setup) cleanRunOf(ctx context.Context, given scenario) *cleanRun {
	first := (&taskRun{scenario: given, setup: s, recorded: &engine.Reference{}}).run(ctx)
	second := s.runTask(ctx, given, nil)
	clean := &cleanRun{taskRun: first, second: second, unsteady: map[string]bool{}}
	for _, p := range second.proxies {
		clean.unsteady[p.step] = slices.ContainsFunc(p.ledger.Entries, clean.lacks)
	}
	clean.writes = sync.OnceValue(first.asCleanWrites)
	if !s.whole {
		clean.forDrills = shortcutsOf(first, second)
	}
	return clean
}

// lacks reports whether the clean run sent no such request.
func (b *cleanRun) lacks(request faults.Entry) bool {
	p := b.proxyOf(request.Route)
	same := func(e faults.Entry) bool { return e.Hash == request.Hash }
	return p == nil || !slices.ContainsFunc(p.ledger.Entries, same)
}

// surelyLacks is like lacks, but passes over a request that may differ only as it does from one clean run to the next.
func (b *cleanRun) surelyLacks(request faults.Entry) bool {
	steady := b.trouble == nil && b.second.trouble == nil && !b.unsteady[request.Route]
	return b.lacks(request) && (steady || request.Content != nil && request.Content.Holds(wrongValue))
}

func (b *cleanRun) sameResult(p *stepProxy) bool {
	own := b.proxyOf(p.step)
	return own.accepted() && reflect.DeepEqual(own.last().result, p.last().result)
}

// badDataStopped follows a damaged reply that its step accepted.
func (r *taskRun) badDataStopped(at *backendStep, p *stepProxy, clean *cleanRun) *transcript.Finding {
	if !p.accepted() || !clean.proxyOf(at.path).accepted() || clean.sameResult(p) && !p.program {
		return nil
	}
	i := slices.IndexFunc(p.last().entries, func(e faults.Entry) bool {
		return damagesField(e.Fault) || e.Fault != "" && failed(e)
	})
	if i < 0 {
		return nil
	}
	damaged := p.last().entries[i]
	accepted := fmt.Sprintf("step %s accepted a reply with %s", at.path, faultsIn([]faults.Entry{damaged}))
	write, how := r.spread(damaged, clean, clean.surelyLacks)
	sure := write != nil
	if !sure {
		write, how = r.spread(damaged, clean, clean.lacks)
	}
	if write != p && (clean.sameResult(p) || damaged.Fault == "missing_field" && isOptional(at, p, clean)) {
		return nil
	}
	var found *transcript.Finding
	switch {
	case write == nil && damaged.Fault != "extra_field" && r.endedCleanly(clean) &&
		!reflect.DeepEqual(r.task.Output(), clean.task.Output()):
		found = warns(fails("bad_data", "%s, and it changed the task's output", accepted))
	case write == nil:
		return nil
	case !sure:
		found = warns(fails("bad_data", "%s, and %s; but two clean runs differ too", accepted, how))
	case damaged.Fault == "extra_field" || r.noticed(write, clean):
		found = warns(fails("bad_data", "%s, and %s", accepted, how))
	default:
		found = fails("bad_data", "%s, and %s", accepted, how)
	}
	return adviseOnSchema(found, at, p, damaged)
}

// isOptional tells a field that the schema lets be absent from one that a mapping or program made up.
func isOptional(at *backendStep, p *stepProxy, clean *cleanRun) bool {
	mapping, _ := at.skill.Executor.Mapping()
	return mapping == nil && !p.program ||
		len(jsonvalue.Diff(p.last().result, clean.proxyOf(at.path).last().result, true, 0)) == 0
}

// spread finds a later write that the damage changed. A request counts even if its stub refused it.
// A stub of the model gives the same text whatever it is asked, so a changed prompt taints every later write.
func (r *taskRun) spread(damaged faults.Entry, clean *cleanRun, isNew func(faults.Entry) bool) (*stepProxy, string) {
	var later []faults.Entry
	for _, p := range r.proxies {
		for _, e := range p.ledger.Entries {
			// A program may write what it has just read. Any other request of the same step is a retry.
			next := p.step != damaged.Route || p.program && damagesField(damaged.Fault) && !damaged.Effect
			// An undo that the clean run lacks answers a failure, and is no spread unless it carries the damage.
			if clean.proxyOf(p.step) == nil && r.isUndo(p.step) && (e.Content == nil || !e.Content.Holds(wrongValue)) {
				continue
			}
			if next && e.Arrived.After(damaged.Arrived) && (e.Effect || p.protocol == faults.Model && p.accepted()) {
				later = append(later, e)
			}
		}
	}
	slices.SortStableFunc(later, func(a, b faults.Entry) int { return a.Arrived.Compare(b.Arrived) })
	prompt := ""
	for _, e := range later {
		switch changed := isNew(e); {
		case e.Effect && changed && clean.proxyOf(e.Route) == nil:
			return r.proxyOf(e.Route), "step " + e.Route + " made a write that a clean run does not"
		case e.Effect && changed:
			return r.proxyOf(e.Route), "it changed what step " + e.Route + " wrote"
		case e.Effect && prompt != "":
			return r.proxyOf(e.Route),
				"it changed the prompt of step " + prompt + ", after which step " + e.Route + " wrote"
		case changed:
			prompt = e.Route
		}
	}
	return nil, ""
}

// noticed reports whether the write may be the workflow's answer to the damage, such as an alert or
// a fallback: the task says that something went wrong, and the write does not hold the wrong value.
func (r *taskRun) noticed(write *stepProxy, clean *cleanRun) bool {
	saysSo := r.trace.State != clean.trace.State && r.trace.Failure != nil ||
		len(r.trace.Notices) > len(clean.trace.Notices)
	return saysSo && write.accepted() && !strings.Contains(string(jsonvalue.Encode(write.last().input)), wrongValue)
}

func adviseOnSchema(found *transcript.Finding, at *backendStep, p *stepProxy, damaged faults.Entry) *transcript.Finding {
	name, field := at.skill.Name, "its reply"
	keys := []string{"output_schema"}
	if damaged.Field != "" {
		field = damaged.Field
		keys = append(keys, strings.FieldsFunc(field, func(r rune) bool { return strings.ContainsRune(".[]", r) })...)
	}
	line := lineOf(at.skill, keys...)
	if mapping, _ := at.skill.Executor.Mapping(); mapping != nil || p.program {
		field = "what is made from " + field
	}
	switch damaged.Fault {
	case "wrong_value":
		return advise(found, line, "in the output_schema of %s, bound %s, as with minimum: 0, "+
			"or add a business rule that checks it", name, field)
	case "wrong_type":
		return advise(found, line, "in the output_schema of %s, give %s a type; "+
			"if it has one, stop converting the value", name, field)
	case "extra_field":
		return advise(found, line, "list the properties in the output_schema of %s, so that others are dropped", name)
	case "missing_field":
		return advise(found, line, "have %s fail when %s is missing, and make up no default", name, damaged.Field)
	default:
		return advise(found, line, requireSuccess, name)
	}
}
