package drill

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/skills"
)

const defaultLimit = time.Minute

// Exec is the user's own program, which is run once for each fault.
type Exec struct {
	Command string // for the shell
	Route   string // to fault; empty for all
	Stubs   []string
	Limit   skills.Seconds // of one run; zero for a minute
	Output  io.Writer      // for all that the program prints
}

func usualFaults() (usual []faults.Fault) {
	for _, kind := range []string{"timeout", "reset", "server_error", "rate_limit", "malformed", "lost_reply"} {
		fault, _ := faults.Parse(kind) // the specs run each
		usual = append(usual, fault)
	}
	return usual
}

func (plan *Plan) planExec(ctx context.Context, p *project.Project) error {
	request, drills := plan.request, plan.Run.Drills
	stubs, err := DeclaredStubs(ctx, p, request.Exec.Stubs)
	if err != nil {
		return err
	}
	if err := checkRoute(request.Exec.Route, stubs); err != nil {
		return err
	}
	chosen := request.Faults
	if len(chosen) == 0 {
		chosen = stubs.Faults()
	}
	if len(chosen) == 0 {
		chosen = usualFaults()
	}
	if err := plan.connect(ctx); err != nil {
		return err
	}
	if plan.containers != nil {
		if err := plan.containers.start(ctx, stubs, nil); err != nil {
			return err
		}
	}
	for _, fault := range chosen {
		fault.Route = cmp.Or(fault.Route, request.Exec.Route)
		if j := plan.execJob(stubs, fault); !slices.ContainsFunc(plan.jobs, func(other job) bool { return other.ID == j.ID }) {
			plan.jobs = append(plan.jobs, j)
		}
	}
	plan.workers, drills.Exec, drills.Factor = 1, request.Exec.Command, 1 // the program may keep files of its own
	if stubs.Empty() {
		drills.Notes = []string{"No stubs are declared, so the stub answers any path, takes any request but GET or HEAD as an effect, and honours Idempotency-Key."}
	}
	return nil
}

// checkRoute can check only a name: a path may belong to a route that is declared by its skill.
func checkRoute(route string, stubs *stub.Stubs) error {
	var names []string
	for _, known := range stubs.Routes() {
		names = append(names, known.Name)
	}
	if route == "" || strings.Contains(route, "/") || slices.Contains(names, route) {
		return nil
	}
	return fmt.Errorf("--route %q is no route and no path%s", route, problem.Suggest(route, names))
}

func (plan *Plan) execJob(stubs *stub.Stubs, fault faults.Fault) job {
	own := plan.request.Exec
	flags := []string{"--exec", own.Command, "--fault", fault.String()}
	for _, file := range own.Stubs {
		flags = append(flags, "--stubs", file)
	}
	if own.Limit != 0 {
		flags = append(flags, "--timeout", time.Duration(own.Limit).String())
	}
	return job{
		Case:  golden.Case{ID: "exec:" + label(fault), Source: fault.At, Task: &golden.Task{Kind: golden.DrillCase}},
		flags: flags,
		run:   func(ctx context.Context) outcome { return plan.drillProgram(ctx, stubs, fault) },
	}
}

func (plan *Plan) drillProgram(ctx context.Context, stubs *stub.Stubs, fault faults.Fault) outcome {
	o := outcome{Drill: transcript.Drill{Faults: []string{fault.String()}}}
	ended, err := plan.runProgram(ctx, stubs, fault)
	if err != nil {
		o.add(undecided("fired", "the drill could not be run: %v", err))
		return o
	}
	var nowhere problem.Position
	ledger := ended.ledger
	o.Ending = ended.String()
	hide := secret.OfEnvironment(os.Environ()) // the program has had all of it
	o.add(
		advise(fired(ledger, fault), nowhere, "%s", howToFire(fault)),
		o.effectsOnce(effects{run: []faults.Ledger{ledger}, mask: hide.Text}),
		writeSpared(ledger, fault),
		advise(retryAfterWaited(ledger), nowhere, "wait as long as Retry-After says, in seconds or as a date, or give up"),
		advise(retriesBounded(ledger, mostTries), nowhere, "give up after a few tries"),
		advise(ended.inTime(fault), nowhere, "give each request a timeout, and bound the retries; --timeout allows the program longer"),
	)
	for i := range o.Findings {
		found := &o.Findings[i]
		found.Detail, found.Fix = hide.Text(found.Detail), hide.Text(found.Fix)
	}
	return o
}

// writeSpared warns that a read took the lost reply, so that a pass says nothing of the program's writes.
func writeSpared(ledger faults.Ledger, fault faults.Fault) *transcript.Finding {
	write := slices.IndexFunc(ledger.Entries, func(e faults.Entry) bool { return e.Effect })
	hitWrite := slices.ContainsFunc(ledger.Entries, func(e faults.Entry) bool { return e.Effect && e.Fault != "" })
	if _, loses := fault.Settings.(*faults.LostReply); !loses || fault.Route != "" || write < 0 || hitWrite || ledger.Dropped > 0 || fired(ledger, fault) != nil {
		return nil
	}
	spared := requestOf(ledger.Entries[write])
	return advise(warns(fails("at_most_once", "only a read lost its reply, so %s was not put to the test", spared)), problem.Position{}, "add --route '%s'", spared)
}

func howToFire(fault faults.Fault) string {
	if _, closes := fault.Settings.(*faults.Refused); closes {
		return "a closed port sees no request, so it cannot show that the program tried; use reset"
	}
	return "have the program call the address in " + addressVariable + ", and check the route and the schedule"
}
