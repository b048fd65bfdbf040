package main

import (
	"errors"
	"fmt"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/archive"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports/dashboard/guard"
	"github.com/skilldrill/skilldrill/reports/dashboard/server"
)

// The token is no flag, since any user of a machine can read a command line.
const tokenVariable = "SKILLDRILL_TOKEN"

func serveVerb(w *world) *cobra.Command {
	var settings project.Flags
	entry := guard.Settings{Now: w.now}
	var last int
	command := &cobra.Command{
		Use:   "serve",
		Short: "Browse stored runs and tasks, until Ctrl-C",
		Long: `Browse stored runs and tasks, until Ctrl-C. The first line of output is the address.

Any address but loopback needs a token of 16 characters or more in $` + tokenVariable + ".",
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if last < 1 {
				return fmt.Errorf("--last is %d; it must be 1 or more", last)
			}
			store, err := openStore(settings, w)
			if err != nil {
				return err
			}
			entry.Token = strings.TrimSpace(w.getenv(tokenVariable))
			door, err := guard.New(entry)
			if err != nil {
				return explainServing(err)
			}
			listener, err := door.Listen()
			if err != nil {
				return explainServing(err)
			}
			runs := archive.Open(store)
			site := server.Site{Runs: runs, Sources: server.StoredTasks(runs, last), SignOut: entry.Token != ""}
			fmt.Fprintf(w.stdout, "http://%s\n", listener.Addr())
			return server.Serve(command.Context(), listener, door.Wrap(site.Mux()))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	configFlag(flags, &settings)
	flags.StringVar(&entry.Address, "listen", "127.0.0.1:7357", "the `HOST:PORT` to serve on; port 0 takes a free one")
	flags.StringSliceVar(&entry.Hosts, "allow-host", nil, "also answer to this host `NAME`, which needs a token; repeatable")
	flags.IntVar(&last, "last", 100, "take tasks from the newest `N` runs")
	return command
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
