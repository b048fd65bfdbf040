package main

import (
	"bufio"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/reports"
)

func skillStatusVerb(w *world) *cobra.Command {
	var r releasing
	command := &cobra.Command{
		Use:   "status [NAME...]",
		Short: "Show stages and evidence, and fail if a released skill no longer matches its evidence",
		RunE: onProject(w, &r.Flags, func(ctx context.Context, p *project.Project, names []string) error {
			all, err := release.StatusOf(ctx, p, names, r.Environment == "")
			if err != nil {
				return err
			}
			r.style.Verbose = r.style.Verbose || len(names) > 0
			return failUnless(release.Sound(all), r.show(w, func(out io.Writer, style reports.Style) error { return reports.WriteStatus(out, all, style) }))
		}),
	}
	r.declare(command).BoolVarP(&r.style.Verbose, "verbose", "v", false, "also list older versions, and every change of stage")
	taskStoreFlags(command.Flags(), &r.Flags)
	return command
}

func skillDiffVerb(w *world) *cobra.Command {
	var r releasing
	var from string
	command := &cobra.Command{
		Use:   "diff NAME[@VERSION]",
		Short: "Show how a skill's contract changed, what that breaks, and the version that it needs",
		Args:  cobra.ExactArgs(1),
		RunE: onProject(w, &r.Flags, func(_ context.Context, p *project.Project, names []string) error {
			change, err := release.Diff(p, names[0], from)
			if err != nil {
				return err
			}
			return failUnless(release.Harmless(change), r.show(w, func(out io.Writer, style reports.Style) error { return reports.WriteChange(out, change, style) }))
		}),
	}
	r.declare(command).StringVar(&from, "from", "", "the `VERSION` to compare with (default: the live one, else the next lower)")
	return command
}

func skillWhichVerb(w *world) *cobra.Command {
	var r releasing
	var audience stage.Audience
	command := &cobra.Command{
		Use:   "which NAME [USER...]",
		Short: "Show the version that each user gets; - reads users from standard input",
		Args:  cobra.MinimumNArgs(1),
		RunE: onProject(w, &r.Flags, func(_ context.Context, p *project.Project, args []string) error {
			versionFor, err := release.Which(p, args[0])
			if err != nil {
				return err
			}
			users, err := usersIn(args[1:], w.stdin)
			if err != nil {
				return err
			}
			assigned := make([]release.Assignment, len(users))
			for i := range users {
				audience.User = users[i]
				assigned[i] = versionFor(audience)
			}
			return reports.WriteAssignments(w.stdout, assigned, r.styleFor(w))
		}),
	}
	attributeFlag(r.declare(command), &audience)
	return command
}

func usersIn(args []string, stdin io.Reader) (users []string, err error) {
	switch {
	case len(args) == 0:
		return []string{""}, nil
	case !slices.Contains(args, "-"):
		return args, nil
	case len(args) > 1:
		return nil, errors.New("name the users, or give - alone to read them from standard input")
	}
	lines := bufio.NewScanner(stdin)
	for lines.Scan() {
		if user := strings.TrimSpace(strings.TrimPrefix(lines.Text(), "\uFEFF")); user != "" {
			users = append(users, user)
		}
	}
	return users, lines.Err()
}
