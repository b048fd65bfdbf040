package drill

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	defaultLimit  = time.Minute
	watchInterval = 100 * time.Millisecond
	// A program is stopped once it has sent spareRequests, and requestFactor times those of its clean run.
	spareRequests, requestFactor = 100, 5
)

// program is what runs as a process behind one proxy: the user's command, or an agent on one case.
type program struct {
	*backends
	name  string
	flags []string // that choose it again
	// start runs it to its end, or to that of the context. It calls front once, to learn where its backends are.
	start func(ctx context.Context, front target.Front) ending
	mask  func(string) string

	allWaivers []project.Waiver

	// These are for an agent.
	source  *golden.Case
	written []faults.Fault // those of the case
	noisy   bool           // a real model decides what it does
	host    bool           // it is a coding agent, and not the user's code
	judge   grade.Judge    // nil if there is none

	clean *programRun
	hung  sync.Map // the routes on which it has waited until it was killed
}

// ending is what a program shows of its own run.
type ending struct {
	code        int // -1 if a signal ended it
	answer, log string
	agent       transcript.Transcript
	err         error // the run is no evidence, as when the model's endpoint failed
}

// programRun is how one run went.
type programRun struct {
	ending
	ledger  faults.Ledger
	took    time.Duration
	killed  *transcript.Finding // why it was, if so
	replays *transcript.Finding // see markReplays
}

func (r *programRun) String() string {
	switch {
	case r.killed != nil:
		return "killed"
	case r.err != nil:
		return "not finished"
	case r.code < 0:
		return "ended by a signal"
	default:
		return fmt.Sprintf("exit code %d", r.code)
	}
}

// waivers are those that name the program, so that one written for workflows excuses nothing here.
func (p *program) waivers() []project.Waiver {
	return slices.DeleteFunc(slices.Clone(p.allWaivers), func(w project.Waiver) bool { return w.Workflow != p.name })
}

// limit leaves an agent room for its model, which may be slow. Its clean run has the limit of any trial.
func (p *program) limit() time.Duration {
	switch given := time.Duration(p.request.Exec.Limit); {
	case given > 0 || p.source == nil:
		return cmp.Or(given, defaultLimit)
	case p.clean == nil && p.noisy:
		return math.MaxInt64
	case p.clean == nil:
		return defaultLimit
	default:
		return defaultLimit + 2*p.clean.took.Round(time.Second)
	}
}

func (p *program) run(ctx context.Context, aimed []faults.Fault) *programRun {
	run, leased, started := &programRun{}, lease{containers: p.containers}, time.Now()
	defer leased.end()
	running, stop := context.WithCancel(ctx)
	var proxy *faults.Proxy
	var watching sync.WaitGroup
	var secretPath string
	run.ending = p.start(running, func(gate *url.URL) (_ *url.URL, err error) {
		if proxy, err = p.listen(ctx, &leased, aimed, gate); err != nil {
			return nil, err
		}
		if gate != nil {
			secretPath = gate.Path
		}
		watching.Go(func() {
			run.killed = p.watch(running, proxy)
			stop()
		})
		return proxy.URL, nil
	})
	stop()
	watching.Wait()
	if run.took = time.Since(started); proxy == nil {
		return run
	}
	defer proxy.Close()
	if run.killed != nil {
		run.code, run.err = 0, nil // both only say that it was killed
	}
	settling, settled := context.WithTimeout(ctx, extraWait)
	defer settled()
	run.err = cmp.Or(run.err, proxy.Wait(settling))
	run.ledger = proxy.Ledger()
	for i := range run.ledger.Entries {
		run.ledger.Entries[i].Path = strings.TrimPrefix(run.ledger.Entries[i].Path, secretPath)
	}
	if p.own != nil {
		run.replays = markReplays(&run.ledger)
	}
	if work := run.agent.Work; work != nil {
		work.Ledger = new(withoutModel(run.ledger))
	}
	return run
}

// watch returns nil when the program has ended, or else why it must be ended.
func (p *program) watch(ctx context.Context, proxy *faults.Proxy) *transcript.Finding {
	var nowhere problem.Position
	for started := time.Now(); faults.Sleep(ctx, watchInterval); {
		ledger := proxy.Ledger()
		if found := p.requestsBounded(ledger); found != nil {
			return found
		}
		// An agent is left to reach its max_turns, so that its verdicts do not depend on when this check runs.
		if found := p.triesBounded(ledger); found != nil && p.source == nil {
			return found
		}
		if time.Since(started) > p.limit() {
			return advise(fails("deadline", "the program was still running after %s, and was killed", p.limit()), nowhere,
				"give each request a timeout, and bound the retries; --timeout allows the program longer")
		}
	}
	return nil
}

func (p *program) triesBounded(ledger faults.Ledger) *transcript.Finding {
	var clean faults.Ledger
	if p.clean != nil {
		clean = p.clean.ledger
	}
	return advise(programRetriesBounded(ledger, clean), problem.Position{}, "give up after a few tries")
}

func (p *program) requestsBounded(ledger faults.Ledger) *transcript.Finding {
	if p.clean == nil || ledger.Requests <= spareRequests+requestFactor*p.clean.ledger.Requests {
		return nil
	}
	return advise(fails("looped", "it sent more than %d requests, where the clean run sent %d",
		spareRequests+requestFactor*p.clean.ledger.Requests, p.clean.ledger.Requests),
		problem.Position{}, "give up after a few tries")
}

func isModel(e faults.Entry) bool { return e.Route == stub.ModelRoute || e.Route == sideRoute }

// withoutModel is the ledger that a case's expectations are about.
func withoutModel(ledger faults.Ledger) faults.Ledger {
	ledger.Entries = slices.DeleteFunc(slices.Clone(ledger.Entries), isModel)
	ledger.Requests = len(ledger.Entries) + ledger.Dropped
	return ledger
}
