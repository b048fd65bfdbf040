package drill

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// mostCalls is how many reads of one route get the faults, and how many writes.
const mostCalls = 20

// cleanTries is how often an agent on a real model may try for a clean run that meets its case.
const cleanTries = 3

// usualFaults are those that a call gets when none is chosen. A host gets none that holds a call, since it waits
// for minutes, and that is no mistake of the project's.
func usualFaults(protocol faults.Protocol, inContainers, onHost bool) (usual []faults.Fault) {
	names := []string{"timeout", "reset", "server_error", "rate_limit", "malformed", "lost_reply", "tool_error"}
	if protocol == faults.Model {
		names = []string{"server_error", "rate_limit", "cut_stream", "stall"}
	} else if inContainers {
		names = append(names, "kill", "pause", "restart")
	}
	for _, kind := range faults.Kinds() {
		if slices.Contains(names, kind.Name) && (!onHost || !holdsCall(kind.Name)) {
			fault, _ := faults.Parse(kind.Name) // a kind's name is a fault
			usual = append(usual, fault)
		}
	}
	return usual
}

// drills does the clean run, and returns a drill for each fault at each of its calls.
func (p *program) drills(ctx context.Context) []job {
	var broken *transcript.Finding
	var clean *programRun
	for try := 1; ; try++ {
		clean = p.run(ctx, nil)
		broken = p.cleanFinding(ctx, clean)
		if broken == nil || !p.noisy || try == cleanTries || clean.err != nil || clean.crash() != "" {
			break
		}
	}
	if p.clean = clean; broken == nil {
		jobs := p.matrix()
		waive(jobs, p.waivers())
		return jobs
	}
	jobs := []job{p.decided("clean", broken)}
	// A command costs nothing to run, so its other mistakes are shown too. None of these drills can pass.
	if p.source == nil && clean.err == nil && clean.killed == nil && clean.ledger.Requests > 0 {
		for _, j := range p.matrix() {
			drill := j.run
			j.run = func(ctx context.Context) outcome {
				o := drill(ctx)
				o.add(undecided("clean_run", "the clean run failed, so this drill cannot pass"))
				return o
			}
			jobs = append(jobs, j)
		}
	}
	return jobs
}

// decided is a drill whose result the clean run already shows.
func (p *program) decided(name string, found *transcript.Finding) job {
	j := p.job(p.name+":"+name, nil)
	j.always, j.run = true, func(context.Context) outcome {
		o := p.outcomeOf(p.clean, nil)
		o.keepJudged(effects{run: []faults.Ledger{p.clean.ledger}, mask: p.mask}, nil, nil)
		o.add(found)
		return p.masked(o)
	}
	return j
}

func (p *program) job(id string, aimed []faults.Fault) job {
	j := job{Case: golden.Case{ID: id, Task: &golden.Task{Kind: golden.DrillCase}}, program: p.name}
	if j.flags = slices.Clone(p.flags); p.written == nil {
		j.flags = append(j.flags, faultFlags(aimed)...)
	}
	if p.source != nil {
		j.Source, j.Input, j.Task.Uses = p.source.Source, p.source.Input, p.source.Task.Uses
	} else if len(aimed) > 0 {
		j.Source = aimed[0].At
	}
	own := p.request.Exec
	for _, file := range own.Stubs {
		j.flags = append(j.flags, "--stubs", file)
	}
	if own.Backend != nil {
		j.flags = append(j.flags, "--backend", own.Backend.String())
	}
	if own.Limit != 0 {
		j.flags = append(j.flags, "--timeout", time.Duration(own.Limit).String())
	}
	j.run = func(ctx context.Context) outcome { return p.drill(ctx, aimed) }
	return j
}

func (p *program) matrix() (jobs []job) {
	if p.written != nil {
		return []job{p.job(p.name, p.written)}
	}
	chosen := p.request.Faults
	if len(chosen) == 0 {
		chosen = p.stubs.Faults()
	}
	var left []string
	for _, fault := range chosen {
		fault.Route = cmp.Or(fault.Route, p.request.Exec.Route)
		var own []job
		if !schedulesItself(fault) {
			calls, beyond := p.callsOf(fault.Route)
			own = p.atEachCall(fault.Route, calls, func(faults.Protocol) []faults.Fault { return []faults.Fault{fault} })
			left = append(left, beyond...)
		}
		if len(own) == 0 { // if it fits no call, its drill says that it never fired
			own = []job{p.job(p.name+":"+label(fault), []faults.Fault{fault})}
		}
		jobs = append(jobs, own...)
	}
	if len(chosen) == 0 {
		var calls []cleanCall
		calls, left = p.callsOf(p.request.Exec.Route)
		usual := func(protocol faults.Protocol) []faults.Fault {
			return usualFaults(protocol, p.containers != nil, p.host)
		}
		if jobs = p.atEachCall(p.request.Exec.Route, calls, usual); len(jobs) == 0 {
			found := undecided("fired", "no fault can fire: the clean run sent no request that could be broken")
			return []job{p.decided("clean", advise(found, problem.Position{}, "%s", callTheStubs))}
		}
	}
	seen := map[string]bool{}
	jobs = slices.DeleteFunc(jobs, func(j job) bool {
		twice := seen[j.ID]
		seen[j.ID] = true
		return twice
	})
	return append(jobs, p.notDrilled(left)...)
}

// schedulesItself holds for a fault that says which calls it hits, or that cannot count them.
func schedulesItself(fault faults.Fault) bool {
	limit, limits := fault.Settings.(*faults.RateLimit)
	return !fault.Schedule.Unset() || limits && limit.Rate > 0 || fault.Kind.Name == "refused"
}

// cleanCall is one request of the clean run, with its number as a fault on the chosen route counts it.
type cleanCall struct {
	faults.Entry
	number int
}

// callsOf returns the calls that get faults, and names the writes that do not.
func (p *program) callsOf(route string) (calls []cleanCall, writesLeft []string) {
	if p.clean.ledger.Dropped > 0 {
		return nil, []string{fmt.Sprintf("any of its %d requests", p.clean.ledger.Requests)}
	}
	counts, writes, reads := map[string]int{}, map[string]int{}, map[string]int{}
	for _, e := range p.clean.ledger.Entries {
		if route != "" && route != e.Route && route != e.Path && route != requestOf(e) {
			continue
		}
		counts[e.Route]++
		if e.Effect {
			writes[e.Route]++
		}
		switch {
		case e.Route == stub.UnmatchedRoute && e.Method != http.MethodGet && e.Method != http.MethodHead:
			writesLeft = append(writesLeft, requestOf(e)+", which has no stub")
		case e.Effect && writes[e.Route] > mostCalls:
			writesLeft = append(writesLeft, fmt.Sprintf("call %d of %s", counts[e.Route], e.Route))
		case e.Route != stub.UnmatchedRoute:
			calls = append(calls, cleanCall{e, counts[e.Route]})
		}
	}
	return slices.DeleteFunc(calls, func(c cleanCall) bool {
		if c.Effect {
			return false
		}
		reads[c.Route]++
		return reads[c.Route] > mostCalls
	}), writesLeft
}

func (p *program) notDrilled(writes []string) []job {
	if len(writes) == 0 {
		return nil
	}
	found := undecided("fired", "no fault was tried on %s",
		phrase.List(slices.Compact(slices.Sorted(slices.Values(writes))), 3))
	j := p.decided("not-drilled", advise(found, problem.Position{},
		"declare a stub for each route. Only the first %d writes of a route get faults in turn; "+
			"drill a smaller input, or name a call, as in --fault lost_reply:calls=%d", mostCalls, mostCalls+1))
	j.always = false
	return []job{j}
}

// atEachCall aims each fault at each call that it fits. The first call has the plain id, such as exec:reset.
func (p *program) atEachCall(
	route string, calls []cleanCall, faultsFor func(faults.Protocol) []faults.Fault,
) (jobs []job) {
	for i, call := range calls {
		protocol := p.protocolOf(call.Route)
		for _, fault := range faultsFor(protocol) {
			if !fitsCall(fault, protocol, call.Entry) {
				continue
			}
			fault.Route = route
			id := p.name + ":" + label(fault)
			if i > 0 {
				id += fmt.Sprintf(":%s-%d", strings.NewReplacer(" /", ".", "/", ".").Replace(call.Route), call.number)
			}
			for _, schedule := range schedulesAt(fault, call.number) {
				fault.Route, fault.Schedule = cmp.Or(route, call.Route), schedule
				j := p.job(id, []faults.Fault{fault})
				if schedule.Calls == nil {
					j.ID = id + ":persistent"
				}
				j.place = transcript.Drill{Workflow: p.name, Step: call.Route, Kind: fault.Kind.Name}
				j.skill = writeName(&call.Entry) // a waiver may name it so
				jobs = append(jobs, j)
			}
		}
	}
	return jobs
}

// schedulesAt hits one call. An error that invites a retry also stays from that call on, to try whether they end.
func schedulesAt(fault faults.Fault, call int) []faults.Schedule {
	all := []faults.Schedule{{Calls: []int{call}}}
	if fault.Kind.Name == "server_error" || fault.Kind.Name == "tool_error" {
		all = append(all, faults.Schedule{After: call - 1, Always: call == 1})
	}
	return all
}

// fitsCall leaves out a fault that could not fire, such as damage to a reply that is already an error.
func fitsCall(fault faults.Fault, protocol faults.Protocol, e faults.Entry) bool {
	refused := e.Status/100 != 2 || protocol == faults.MCP && gjson.Get(e.Reply, "result.isError").Bool()
	switch {
	case !slices.Contains(fault.Kind.Protocols, protocol), fault.Kind.Lands && (refused || e.Method == http.MethodHead):
		return false
	case damagesField(fault.Kind.Name):
		return len(fault.Fields(protocol, e.Reply)) > 0
	default:
		return !fault.Kind.NeedsContainer || protocol != faults.Model
	}
}
