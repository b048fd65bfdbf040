package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/cmd/skilldrill/server"
	"github.com/skilldrill/skilldrill/cmd/skilldrill/server/guard"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/tasks"
)

// The token is no flag, since any user of a machine can read a command line.
const tokenVariable = "SKILLDRILL_TOKEN"

type serving struct {
	project.Flags
	entry             guard.Settings
	last, concurrency int
	readOnly, stubs   bool
}

func serveVerb(w *world) *cobra.Command {
	s := serving{entry: guard.Settings{Now: w.now}}
	command := &cobra.Command{
		Use:   "serve",
		Short: "Serve the dashboard and the task API, and run stored tasks",
		Long: `Serve the dashboard and the task API, and run stored tasks. The first line of output is the address.

Any address but loopback needs a token of 16 characters or more in $` + tokenVariable + `.

On Ctrl-C or SIGTERM, calls under way finish and their tasks are left for the next worker. A second signal stops it at once.`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error { return s.serve(command.Context(), w) },
	}
	flags := command.Flags()
	flags.SortFlags = false
	storeFlags(flags, &s.Flags)
	flags.StringVar(&s.entry.Address, "listen", "127.0.0.1:7357", "the `HOST:PORT` to serve on; port 0 takes a free one")
	flags.StringSliceVar(&s.entry.Hosts, "allow-host", nil, "also answer to this host `NAME`, which needs a token; repeatable")
	flags.IntVar(&s.last, "last", 100, "take the tasks of cases and drills from the newest `N` runs")
	flags.BoolVar(&s.readOnly, "read-only", false, "run no task, and refuse to submit, answer, cancel or retry")
	flags.IntVar(&s.concurrency, "concurrency", 16, "run at most `N` tasks at once")
	flags.BoolVar(&s.stubs, "stubs", false, "have tasks submitted here reach the declared stubs, and no real backend with side effects")
	environmentFlag(flags, &s.Flags)
	modelFlags(flags, &s.Flags)
	return command
}

func (s *serving) serve(ctx context.Context, w *world) error {
	if s.last < 1 {
		return fmt.Errorf("--last is %d; it must be 1 or more", s.last)
	} else if s.concurrency < 1 {
		return fmt.Errorf("--concurrency is %d; it must be 1 or more", s.concurrency)
	}
	store, err := openStore(s.Flags, w)
	if err != nil {
		return err
	}
	s.entry.Token = strings.TrimSpace(w.getenv(tokenVariable))
	guarded, err := guard.New(s.entry)
	if err != nil {
		return explainServing(err)
	}
	listener, err := guarded.Listen()
	if err != nil {
		return explainServing(err)
	}
	fmt.Fprintf(w.stdout, "http://%s\n", listener.Addr())

	stored := &server.Host{
		NewService: func() (*tasks.Service, error) { return newService(w, s.Flags) },
		Admit:      smokeTester(w), ReadOnly: s.readOnly, Stubbed: s.stubs,
	}
	defer stored.Close()
	ctx, stop := context.WithCancel(ctx)
	var worker sync.WaitGroup
	defer worker.Wait()
	defer stop()
	worker.Go(func() { stored.Work(ctx, s.concurrency, w.logTask, func(err error) { w.log(err.Error()) }) })

	pages := server.Pages{Runs: history.Open(store), Host: stored, Newest: s.last, SignOut: s.entry.Token != ""}
	return server.Serve(ctx, listener, guarded.Wrap(pages.Handler(ctx)))
}

// smokeTester holds submitted tasks to the project's smoke test, one at a time.
func smokeTester(w *world) func(context.Context, *tasks.Prepared) error {
	var turn sync.Mutex
	return func(ctx context.Context, p *tasks.Prepared) error {
		if !p.Project.Tasks.SmokeTest {
			return nil
		}
		turn.Lock()
		defer turn.Unlock()
		if err := smokeTest(ctx, w, p.Project, p.Library, p.Definition); err != nil {
			return durable.Refuse(err)
		}
		return nil
	}
}

func explainServing(err error) error {
	switch {
	case errors.Is(err, guard.ErrNeedsToken):
		return fmt.Errorf("%w; set %s", err, tokenVariable)
	case errors.Is(err, syscall.EADDRINUSE):
		return fmt.Errorf("%w; --listen 127.0.0.1:0 takes a free port", err)
	default:
		return err
	}
}
