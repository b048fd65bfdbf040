package main

import (
	"fmt"
	"net/url"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness/drill"
	"github.com/skilldrill/skilldrill/harness/project"
)

func stubVerb(w *world) *cobra.Command {
	var settings project.Flags
	var files []string
	var service drill.Service
	command := &cobra.Command{
		Use:   "stub",
		Short: "Serve the declared stubs, with faults and a ledger, until Ctrl-C",
		Long: `Serve the declared stubs, with faults and a ledger, until Ctrl-C.

The first line of output is their address. The second is that of the ledger, which answers with JSON.`,
		Args: noArguments,
		RunE: func(command *cobra.Command, _ []string) error {
			p, err := project.Open(settings, w.getenv)
			if err != nil {
				return err
			}
			if service.Stubs, err = drill.DeclaredStubs(command.Context(), p, files); err != nil {
				return err
			}
			ledger, err := service.Serve(command.Context(), func(stubURL, ledgerURL string) {
				fmt.Fprintf(w.stdout, "%s\nledger: %s\n", stubURL, ledgerURL)
			})
			if err == nil {
				fmt.Fprintf(w.stderr, "requests: %d, effects: %d, doubled: %d\n", ledger.Requests, ledger.Landed, ledger.Doubled)
			}
			return err
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	configFlag(flags, &settings)
	flags.StringArrayVar(&files, "stubs", nil, "a `FILE` or folder of stubs, in place of the project's; repeatable")
	flags.StringVar(&service.Address, "listen", "", "the `HOST:PORT` to serve on (default: a free port on loopback)")
	backendFlag(flags, &service.Backend)
	faultFlag(flags, &service.Faults, "inject this `FAULT`, such as rate_limit:first=2; repeatable")
	seedFlag(flags, &service.Seed)
	return command
}

func faultFlag(flags *pflag.FlagSet, to *[]faults.Fault, usage string) {
	flags.Func("fault", usage, func(text string) error {
		fault, err := faults.Parse(text)
		*to = append(*to, fault)
		return err
	})
}

func seedFlag(flags *pflag.FlagSet, to *uint64) {
	flags.Uint64Var(to, "seed", 1, "the `NUMBER` from which faults with a probability are drawn")
}

func backendFlag(flags *pflag.FlagSet, to **url.URL) {
	usage := "pass requests to your own HTTP or MCP server at `URL` in place of the stubs; writes really reach it"
	flags.Func("backend", usage, func(text string) (err error) {
		*to, err = drill.ParseBackend(text)
		return err
	})
}
