package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/reports"
)

// releasing is what the verbs of releases share.
type releasing struct {
	project.Flags
	output
}

func (r *releasing) declare(command *cobra.Command) *pflag.FlagSet {
	flags := command.Flags()
	flags.SortFlags = false
	configFlag(flags, &r.Flags)
	flags.StringVar(&r.Environment, "env", "", "the `NAME` of the environment whose stages are meant")
	r.formatFlag(flags, reports.Table, reports.JSON, reports.Markdown)
	return flags
}

// onProject makes a verb that needs the project opened and connected.
func onProject(w *world, flags *project.Flags, use func(context.Context, *project.Project, []string) error) runE {
	return func(command *cobra.Command, args []string) error {
		p, err := project.Open(*flags, w.getenv)
		if err != nil {
			return err
		}
		defer p.Close()
		if err := p.Connect(command.Context()); err != nil {
			return err
		}
		return use(command.Context(), p, args)
	}
}

type runE = func(*cobra.Command, []string) error

func actFlags(flags *pflag.FlagSet, to *release.Act) {
	flags.StringVar(&to.By, "by", "", "`WHO` does it, for the record (default: the CI's actor, or your user name)")
	flags.StringVar(&to.Reason, "reason", "", "the `TEXT` to record with it")
}

func signed(w *world, act release.Act) release.Act {
	act.By, act.At = cmp.Or(act.By, w.person()), w.now().UTC()
	return act
}

func keyAndValue(text string) (key, value string, err error) {
	key, value, found := strings.Cut(text, "=")
	if key, value = strings.TrimSpace(key), strings.TrimSpace(value); !found || key == "" || value == "" {
		return "", "", errors.New("write it as NAME=VALUE")
	}
	return key, value, nil
}

func attributeFlag(flags *pflag.FlagSet, to *stage.Audience) {
	to.Attributes = map[string]string{}
	flags.Func("attribute", "`NAME=VALUE` of the request, for canaries and visibility; repeatable", func(text string) error {
		key, value, err := keyAndValue(text)
		to.Attributes[key] = value
		return err
	})
}

func rolloutFlags(flags *pflag.FlagSet, to *release.Request) {
	flags.Func("to", "the `STAGE`: canary or live (default: the next)", func(text string) error {
		if to.To = stage.Stage(strings.ToLower(text)); to.To != stage.Canary && to.To != stage.Live {
			return errors.New("the stages are canary and live; give one of them")
		}
		return nil
	})
	optional(flags, &to.Rollout.Share, "share", "the `SHARE` of users in the canary (default 10%)", func(text string) (golden.Threshold, error) {
		if strings.TrimSpace(text) == "1" {
			return golden.Threshold{}, errors.New("write 1% or 100%")
		}
		return golden.ParseThreshold(text)
	})
	to.Rollout.Where = map[string][]string{}
	flags.Func("where", "only requests with `NAME=VALUE,VALUE`; repeatable", func(text string) error {
		key, values, err := keyAndValue(text)
		for value := range strings.SplitSeq(values, ",") {
			to.Rollout.Where[key] = append(to.Rollout.Where[key], strings.TrimSpace(value))
		}
		return err
	})
}

func skillPromoteVerb(w *world) *cobra.Command {
	var r releasing
	var request release.Request
	command := &cobra.Command{
		Use:   "promote [NAME[@VERSION]...]",
		Short: "Move a version from trial to canary, or on to live, if the evidence allows",
		RunE: onProject(w, &r.Flags, func(ctx context.Context, p *project.Project, names []string) error {
			request.Skills, request.Act = names, signed(w, request.Act)
			outcome, err := release.Promote(ctx, p, request)
			if err != nil {
				return err
			}
			return failUnless(outcome.Allowed, r.show(w, func(out io.Writer, style reports.Style) error { return reports.WritePromotion(out, outcome, style) }))
		}),
	}
	flags := r.declare(command)
	flags.BoolVar(&request.All, "all", false, "every skill whose highest version is not live")
	rolloutFlags(flags, &request)
	flags.StringArrayVar(&request.Runs, "run", nil, "rest on this `RUN`, of cases or of drills, in place of the latest; repeatable")
	flags.BoolVar(&request.DryRun, "dry-run", false, "check the evidence, and change nothing")
	taskStoreFlags(flags, &r.Flags)
	actFlags(flags, &request.Act)
	return command
}

func skillRollbackVerb(w *world) *cobra.Command {
	var r releasing
	var act release.Act
	var to string
	command := &cobra.Command{
		Use:   "rollback NAME",
		Short: "End a skill's canary, or else go back to the version before the live one",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, names []string) error {
			p, err := project.Open(r.Flags, w.getenv)
			if err != nil {
				return err
			}
			defer p.Close()
			if err := p.Connect(command.Context()); err != nil { // an outage is often why
				w.complain("warning", err)
			}
			done, err := release.RollBack(command.Context(), p, names[0], to, signed(w, act))
			if done == nil {
				return err
			}
			return failUnless(true, errors.Join(err, reports.WriteRollback(w.stdout, done, r.styleFor(w))))
		},
	}
	flags := r.declare(command)
	flags.StringVar(&to, "to", "", "go back to this earlier `VERSION`")
	actFlags(flags, &act)
	return command
}

func skillRetireVerb(w *world) *cobra.Command {
	var flags project.Flags
	command := &cobra.Command{
		Use:   "retire NAME",
		Short: "Take a removed skill, and its kept versions, out of an environment",
		Args:  cobra.ExactArgs(1),
		RunE: onProject(w, &flags, func(ctx context.Context, p *project.Project, names []string) error {
			if err := release.Retire(ctx, p, names[0]); err != nil {
				return err
			}
			_, err := fmt.Fprintln(w.stdout, "retired", reports.Plain(names[0]))
			return err
		}),
	}
	configFlag(command.Flags(), &flags)
	environmentFlag(command.Flags(), &flags)
	return command
}
