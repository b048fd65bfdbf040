// Package temporal keeps tasks on a Temporal server, for workers on many machines. A task is one workflow,
// whose history is its journal. The workflow folds each entry through the reducer, and while the task has
// work to do offers it as one activity, which is the lease.
package temporal

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"go.temporal.io/api/serviceerror"
	"go.temporal.io/sdk/client"
	"go.temporal.io/sdk/log"
	sdk "go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"
)

const (
	defaultTakeover = 10 * time.Second
	connectTime     = 5 * time.Second
	// callTime outlasts a workflow task that went to a worker just as it died.
	callTime    = 90 * time.Second
	longestPoll = 200 * time.Millisecond
)

// Config says where the tasks are. Each queue is a store of its own.
type Config struct {
	Address   string
	Namespace string // "default" if empty
	Queue     string // "skilldrill" if empty; it holds no quote or backslash
	TLS       bool
	APIKey    string
	// Takeover is how long a worker may be silent before it loses a task; 10s if zero.
	Takeover time.Duration
}

// Store is a durable.Remote.
type Store struct {
	config   Config
	client   client.Client
	lastRead atomic.Pointer[journal] // so that waiting for a task reads its history only when it has grown
	locks    lockWatch
	asking   chan struct{}   // a place for each claim under way that expects to wait
	open     context.Context // until Close
	end      context.CancelFunc

	mu        sync.Mutex
	workflows worker.Worker
}

// Open connects, and checks that the namespace exists.
func Open(ctx context.Context, config Config) (*Store, error) {
	config.Namespace, config.Queue = cmp.Or(config.Namespace, client.DefaultNamespace), cmp.Or(config.Queue, "skilldrill")
	config.Takeover = cmp.Or(config.Takeover, defaultTakeover)
	options := client.Options{HostPort: config.Address, Namespace: config.Namespace, Logger: log.NewStructuredLogger(slog.New(slog.DiscardHandler))}
	if options.ConnectionOptions.TLSDisabled = !config.TLS; config.TLS {
		options.ConnectionOptions.TLS = &tls.Config{MinVersion: tls.VersionTLS12}
	}
	if config.APIKey != "" {
		options.Credentials = client.NewAPIKeyStaticCredentials(config.APIKey)
	}
	ctx, cancel := context.WithTimeout(ctx, connectTime)
	defer cancel()
	s := &Store{config: config, asking: make(chan struct{}, mostAsking)}
	var err error
	if s.client, err = client.DialContext(ctx, options); err != nil {
		return nil, s.explain(err)
	}
	if _, err := s.pollers(ctx); err != nil {
		s.client.Close()
		return nil, err
	}
	s.open, s.end = context.WithCancel(context.WithoutCancel(ctx))
	return s, nil
}

// Close is durable.Store's.
func (s *Store) Close() error {
	s.end()
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workflows != nil {
		s.workflows.Stop()
		s.workflows = nil
	}
	s.client.Close()
	return nil
}

func (s *Store) workflowID(id string) string { return s.config.Queue + "/task/" + id }

func (s *Store) locksID() string { return s.config.Queue + "/locks" }

func (s *Store) workflowTaskTime() time.Duration { return min(s.config.Takeover, defaultTakeover) }

func (s *Store) explain(err error) error {
	if err == nil {
		return nil
	} else if _, silent := errors.AsType[*serviceerror.DeadlineExceeded](err); silent || errors.Is(err, context.DeadlineExceeded) {
		return fmt.Errorf("temporal at %s does not answer: %w", s.config.Address, err)
	}
	return fmt.Errorf("temporal at %s: %w", s.config.Address, err)
}

func registerWorkflows(registry worker.WorkflowRegistry) {
	registry.RegisterWorkflowWithOptions(runTask, workflow.RegisterOptions{Name: taskWorkflow})
	registry.RegisterWorkflowWithOptions(runLocks, workflow.RegisterOptions{Name: locksWorkflow})
}

// serveWorkflows has this process run the workflows' code until Close. That needs no project and calls
// no skill, so whoever sends an update does it, and a task can be approved or cancelled with no worker.
func (s *Store) serveWorkflows() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.workflows != nil {
		return nil
	}
	w := worker.New(s.client, s.config.Queue, worker.Options{
		LocalActivityWorkerOnly: true, StickyScheduleToStartTimeout: time.Second,
		WorkerStopTimeout: connectTime, DeadlockDetectionTimeout: callTime, // a large entry takes over the default second to decode
	})
	registerWorkflows(w)
	if err := w.Start(); err != nil {
		return s.explain(err)
	}
	s.workflows = w
	return nil
}

// update repeats a request under one id, which the server carries out once.
func (s *Store) update(ctx context.Context, workflowID, run, name string, arg, result any) error {
	if err := s.serveWorkflows(); err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, callTime)
	defer cancel()
	options := client.UpdateWorkflowOptions{
		UpdateID: rand.Text(), WorkflowID: workflowID, RunID: run, UpdateName: name, Args: []any{arg}, WaitForStage: client.WorkflowUpdateStageCompleted,
	}
	for {
		handle, err := s.client.UpdateWorkflow(ctx, options)
		if err == nil {
			err = handle.Get(ctx, result)
		}
		if _, refused := errors.AsType[*sdk.ApplicationError](err); refused {
			return err
		}
		if _, notReady := errors.AsType[*serviceerror.WorkflowNotReady](err); !notReady || ctx.Err() != nil {
			return s.explain(err)
		}
		time.Sleep(longestPoll) // its last workflow task was lost with a worker
	}
}
