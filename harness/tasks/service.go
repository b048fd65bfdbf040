// Package tasks runs a project's real tasks: it chooses their versions, keeps those for as long as a
// task may need them, and opens the store.
package tasks

import (
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/telemetry"
)

// Options are what a service needs from its process.
type Options struct {
	project.Flags
	Getenv   func(string) string
	Programs func() *executor.Programs
	Warn     func(error)
}

// Service is the tasks of one project. It is safe for concurrent use.
type Service struct {
	durable.Tasks
	// Project is as the options have it. It is not connected.
	Project *project.Project

	options    Options
	controller *admission.Controller
	shelf      kept.Shelf

	tracing sync.Once
	spans   *telemetry.Tracer

	mu     sync.Mutex
	loaded map[opening]*loadedProject
	saved  map[kept.Key]time.Time
}

// New reads the project file, and nothing else yet. Close must follow.
func New(options Options) (*Service, error) {
	p, err := project.Open(options.Flags, options.Getenv)
	if err != nil {
		return nil, err
	}
	s := &Service{Project: p, options: options, controller: admission.NewController(time.Now), loaded: map[opening]*loadedProject{}, saved: map[kept.Key]time.Time{}}
	s.shelf = s.ownShelf()
	s.Engine, s.Key, s.Rested = s.engineFor, s.key, s.sendSpans
	return s, nil
}

// Close delivers the spans, stops the MCP servers and stubs, and closes the store.
func (s *Service) Close() error {
	s.spans.Close()
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, at := range s.loaded {
		at.close()
	}
	if s.Store == nil {
		return nil
	}
	return s.Store.Close()
}

// ResumeAll carries on every task that nobody is running or whose approval has expired, the oldest first.
// No task's trouble keeps the others back.
// For the worst state, a failed task outranks one that waits. It is empty if the tasks could not be listed.
func (s *Service) ResumeAll(ctx context.Context) (found []durable.Summary, worst task.StateName, err error) {
	unended := durable.Query{States: append(durable.RunnableStates(), task.HumanApproval)}
	if found, _, err = s.List(ctx, unended); err != nil {
		return nil, "", err
	}
	needsNoRun := func(one durable.Summary) bool { return one.Running || !one.Runnable() && !one.Overdue() }
	found, worst = slices.DeleteFunc(found, needsNoRun), task.Done
	for i := range slices.Backward(found) {
		if ctx.Err() != nil {
			return found, task.Cancelled, err
		}
		if t, trouble := s.Resume(ctx, found[i].ID); trouble != nil {
			err, found[i].Trouble = errors.Join(err, trouble), trouble.Error()
		} else {
			found[i] = t.Summary
		}
		if state := found[i].State; state != task.Done && (worst == task.Done || state.Ended()) {
			worst = state
		}
	}
	return found, worst, err
}
