// Command skilldrill tells whether a skill change or a model upgrade broke an agent.
package main

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/reports"
)

// world is all that a verb may touch besides files.
type world struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	getenv         func(string) string
	now            func() time.Time
	drawing        sync.Mutex // held to write to stderr while trials run
}

// person names who is at work, for records of who did what.
func (w *world) person() string {
	return cmp.Or(w.getenv("GITHUB_ACTOR"), w.getenv("GITLAB_USER_LOGIN"), w.getenv("USER"), w.getenv("USERNAME"), "cli")
}

func main() {
	if os.Getenv("GOGC") == "" {
		paceCollector()
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // a second Ctrl-C kills at once
	os.Exit(execute(ctx, os.Args[1:], &world{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, getenv: os.Getenv, now: time.Now}))
}

func execute(ctx context.Context, args []string, w *world) int {
	root := &cobra.Command{
		Use:   "skilldrill",
		Short: "Did this skill change, or this model upgrade, break the agent?",
		Long: `Did this skill change, or this model upgrade, break the agent?

Exit codes: 0 pass, 1 a gate failed, 2 bad usage or input, 3 could not measure, 130 interrupted.`,
		Version:       versionLine(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	root.AddCommand(runVerb(w), routeVerb(w), initVerb(w), reportVerb(w), compareVerb(w), mergeVerb(w), historyVerb(w), upgradesVerb(w), skillVerb(w), taskVerb(w), workerVerb(w), drillVerb(w), stubVerb(w), serveVerb(w), schemaVerb(w))
	root.AddCommand(calibrateVerb(w), liftVerb(w), strengthVerb(w), gradeVerb(w))
	root.AddCommand(draftVerb(w), importVerb(w))
	root.AddCommand(lintVerb(w), auditVerb(w), listVerb(w), commentVerb(w))
	root.AddCommand(improveVerb(w))
	root.Flags().Bool("version", false, "print the version") // declared here, or it would take -v
	addCompletions(w, root)
	root.SetArgs(args)
	root.SetOut(w.stdout)
	root.SetErr(w.stderr)
	root.SetFlagErrorFunc(explainFlagError)
	ctx = project.WithNotices(ctx, func(line string) { fmt.Fprintln(w.stderr, reports.Plain(line)) })
	err := root.ExecuteContext(ctx)
	w.tellGitHubOf(err)
	return exitCode(ctx, err, w)
}
