package runner

import (
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// A step's timeout ends a call before the valve can count it, so a hung model is given up on here.
const mostOutlasted = 2 * tasksOnAModel

var errNeverRecorded = errors.New("--offline asks no model, and replies are never recorded for a case that may meet sensitive fields")

type trialKey struct{}

// trialCalls gathers the model calls of one task, so that they are cached, capped and counted as routing calls are.
type trialCalls struct {
	job   job
	trial *record.Trial

	mu     sync.Mutex
	asked  map[string]int // by text: a retry must not be answered with the reply that it is retrying
	reused int
	stop   error // ends the run
}

// decide asks for a text on behalf of the task in the context.
func decide(ctx context.Context, ask *asker, request route.Request, private bool) (route.Decision, error) {
	text := request.Input
	calls := ctx.Value(trialKey{}).(*trialCalls)
	calls.mu.Lock()
	calls.asked[text]++
	j := job{Case: &golden.Case{ID: calls.job.ID, Input: text}, repeat: calls.job.repeat}
	if again := calls.asked[text] - 1; again > 0 {
		j.Input += "\x00" + strconv.Itoa(again)
	}
	calls.mu.Unlock()

	if !private && !calls.job.Task.Private {
		ask.keepVector(text)
	}
	decision, cached, err := ask.decide(ctx, &j, request)
	var stop error
	if _, capped := errors.AsType[capError](err); capped {
		stop = err
	} else if private = private || calls.job.Task.Private; private && errors.Is(err, errNotRecorded) {
		err = errNeverRecorded
	} else if err == nil && !cached && !private {
		stop = ask.keep(j, decision.Raw)
	}

	calls.mu.Lock()
	defer calls.mu.Unlock()
	if calls.stop == nil {
		calls.stop = stop
	}
	if decision.Served != "" {
		calls.trial.Served = decision.Served
	}
	if cached {
		calls.reused++
		return decision, err
	}
	spent := &calls.trial.Decision
	spent.Attempts, spent.LatencyMS = spent.Attempts+decision.Attempts, spent.LatencyMS+decision.LatencyMS
	spent.Tokens.Input, spent.Tokens.Output = spent.Tokens.Input+decision.Tokens.Input, spent.Tokens.Output+decision.Tokens.Output
	return decision, err
}

type trialRouter struct{ *lane }

func (r trialRouter) Route(ctx context.Context, request route.Request) (route.Decision, error) {
	return decide(ctx, r.asker, request, false)
}

type trialModel struct{ *lane }

func (m trialModel) Complete(ctx context.Context, prompt string, private bool) (string, *failure.Failure) {
	if m.outlasted.Load() >= mostOutlasted {
		return "", failure.New(failure.Timeout, "gave up on the model: %d calls in a row outlasted their step's timeout", mostOutlasted)
	}
	decision, err := decide(ctx, m.prompter, route.Request{Input: prompt}, private)
	if err == nil {
		m.outlasted.Store(0)
	} else if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		m.outlasted.Add(1)
	}
	return decision.Text, model.AsStepFailure(err)
}

// forPrompts offers no tools, and leaves out the system prompt, which is for routing.
func (l *lane) forPrompts() (*asker, error) {
	plain := *l
	plain.endpoint.Config.SystemPrompt = ""
	return plain.bare(nil)
}
