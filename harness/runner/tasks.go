package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/fnv"
	"net/url"
	"slices"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
)

// A step's timeout runs while it queues for a model, so few tasks that use one go at once.
const tasksOnAModel = 4

var errCaseNotHere = errors.New("this case is not in the project as the record has it, so it cannot be run again")

// StartStubs serves the declared stubs, and points an engine's configuration at them.
// The stubs' model serves only an engine that has no other.
func StartStubs(stubs *stub.Stubs, config *engine.Config) (stop func(), err error) {
	if stubs == nil || len(stubs.Skills()) == 0 && !stubs.HasModel() {
		return func() {}, nil
	}
	server, err := stubs.Start()
	if err != nil {
		return func() {}, err
	}
	config.Stub = func(skill string) *url.URL {
		if stubs.Serves(skill) {
			return server.URL
		}
		return nil
	}
	if config.Model == nil && stubs.HasModel() {
		config.Model, err = stubModel(server.URL)
	}
	return func() { server.Close() }, err
}

func stubModel(address *url.URL) (executor.Model, error) {
	const timeout = time.Minute
	client, err := model.NewClient(model.Config{ID: "stub", API: model.Chat, BaseURL: address.JoinPath("v1").String()}, nil, "", timeout)
	return model.Once{Client: client}, err
}

// startEngines gives each model an engine, if there are skill or workflow cases.
func (r *Runner) startEngines() (stop func(), err error) {
	shared := r.options.Tasks
	stop = func() {}
	if shared.Library == nil || !slices.ContainsFunc(r.run.Cases, func(c golden.Case) bool { return c.Task != nil }) {
		return stop, nil
	}
	shared.Desk = admission.NewDesk(time.Now)
	if stop, err = StartStubs(r.options.Stubs, &shared); shared.Live {
		shared.Stub = nil
	}
	for _, l := range r.lanes {
		config := shared
		config.Router, config.Hidden = trialRouter{l}, l.asker.tiers.Hidden
		l.taskSlots = make(chan struct{}, min(cmp.Or(r.options.Access[l.model.Name].Limits.Concurrency, tasksOnAModel), admission.MaxWindow))
		if l.model.Chats() && err == nil {
			config.Model = trialModel{l}
			l.prompter, err = l.forPrompts()
		}
		l.engine = engine.New(config)
	}
	return stop, err
}

// perform runs a skill or workflow case. An error means that the trial is no evidence.
func (l *lane) perform(ctx context.Context, j job, trial *record.Trial) error {
	if l.engine == nil || !j.Task.Runnable() {
		return errCaseNotHere
	}
	if j.Task.UsesModel {
		select {
		case l.taskSlots <- struct{}{}:
			defer func() { <-l.taskSlots }()
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	calls := &trialCalls{job: j, trial: trial, asked: map[string]int{}}
	performance, seed := j.Task.Perform(l.engine.Live || slices.Contains(l.engine.LiveSkills, j.Task.Target)), fnv.New64a()
	seed.Write([]byte(j.ID + strconv.Itoa(j.repeat)))
	ctx = context.WithValue(ctx, trialKey{}, calls)
	task := l.engine.Start(ctx, performance.Request(seed.Sum64()))
	refused := performance.PlayThePerson(ctx, task)
	if err := cmp.Or(ctx.Err(), calls.stop); err != nil {
		return err
	}
	trial.Task, trial.Cached = task.Trace(), calls.reused > 0 && trial.Attempts == 0
	if attempt := performance.Outage(trial.Task); attempt != nil {
		return fmt.Errorf("step %s: %s", attempt.Step, attempt.Failure)
	}
	if trial.Mismatches = performance.Mismatches(task, trial.Task); refused != nil {
		trial.Mismatches = []string{refused.Error()}
	}
	if len(trial.Mismatches) == 0 {
		trial.Task.Data = nil // nobody will need it, and it may be large
	}
	return nil
}
