package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/internal/ghcmd"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/reports"
)

var repositoryName = lazy.Regexp(`^[\w-]+/[\w.-]+$`)

func commentVerb(w *world) *cobra.Command {
	var pull ghcmd.PullRequest
	var key string
	command := &cobra.Command{
		Use:   "comment FILE",
		Short: "Post a Markdown report on a pull request through gh, in place of the earlier one",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			if pull.Repository = cmp.Or(pull.Repository, w.getenv("GITHUB_REPOSITORY")); !repositoryName().MatchString(pull.Repository) {
				return fmt.Errorf("--repo must be OWNER/NAME, not %q", pull.Repository)
			}
			if pull.Number < 1 {
				return errors.New("--pr must be the number of a pull request")
			}
			report, err := textfile.Read(args[0])
			if err != nil {
				return err
			} else if len(report) == 0 {
				return fmt.Errorf("%s is empty", args[0])
			}
			marker := ghcmd.Marker("skilldrill " + key)
			address, err := pull.Comment(command.Context(), marker, string(reports.CutMarkdown(report, reports.LongestComment-len(marker))))
			if err != nil {
				return notMeasured(err)
			}
			_, err = fmt.Fprintln(w.stdout, reports.Plain(address))
			return err
		},
	}
	flags := command.Flags()
	flags.IntVar(&pull.Number, "pr", 0, "the `NUMBER` of the pull request")
	flags.StringVar(&pull.Repository, "repo", "", "its repository, as `OWNER/NAME` (default $GITHUB_REPOSITORY)")
	flags.StringVar(&key, "key", "", "a `NAME` for the comment, where several checks each keep one")
	return command
}
