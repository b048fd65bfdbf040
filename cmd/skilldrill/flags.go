package main

import (
	"errors"
	"fmt"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/budget"
)

// optional declares a flag whose target stays nil unless it is given.
func optional[T any](flags *pflag.FlagSet, target **T, name, usage string, parse func(string) (T, error)) {
	flags.Func(name, usage, func(text string) error {
		value, err := parse(text)
		*target = &value
		return err
	})
}

func wholeNumber(text string) (int, error) {
	number, err := strconv.Atoi(text)
	if err != nil {
		return 0, errors.New("not a whole number")
	}
	return number, nil
}

func amount(text string) (float64, error) {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return 0, errors.New("not a number")
	}
	return number, nil
}

func configFlag(flags *pflag.FlagSet, to *project.Flags) {
	if flags.Lookup("config") != nil { // several groups of flags include it
		return
	}
	flags.StringVar(&to.Config, "config", "", "the project `FILE` (default "+project.FileName+", if there is one)")
}

func skillsFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringArrayVar(&to.Skills, "skills", nil, "a `PATH` of skills, file or folder; repeatable")
}

func pluginFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.Plugin, "plugin", "", "take only the skills of the plugin of this `NAME`, and their cases")
}

func modelFlags(flags *pflag.FlagSet, to *project.Flags) {
	configFlag(flags, to)
	skillsFlag(flags, to)
	flags.StringSliceVar(&to.DefaultModels, "model", nil,
		"builtin, openai:`NAME`, anthropic:NAME, gemini:NAME, command:LINE, a URL, or a name from the project file; repeatable")
	endpointFlags(flags, to)
	flags.StringVar(&to.SystemPrompt, "system-prompt", "", "a `FILE` with your agent's system prompt")
	optional(flags, &to.Offering.Offer, "offer", "the `WAY` to show a model the skills: tools (default), list or json", func(text string) (offer model.Offer, err error) {
		err = offer.UnmarshalText([]byte(text))
		return offer, err
	})
	optional(flags, &to.Offering.Budget, "listing-budget", "list them within a `BUDGET`: "+budget.Choices(),
		func(text string) (budget.Budget, error) { return budget.Parse(text, 0) })
	flags.Func("timeout", "the longest `TIME` for one call (default 30s)", func(text string) error { return to.Timeout.UnmarshalText([]byte(text)) })
}

func endpointFlags(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.BaseURL, "base-url", "", "the `URL` of an OpenAI-compatible endpoint")
	flags.StringVar(&to.APIKeyEnv, "api-key-env", "", "the `NAME` of the environment variable that holds its key")
}

func spendingFlags(flags *pflag.FlagSet, to *project.Flags, dryRun *bool) {
	optional(flags, &to.MaxCalls, "max-calls", "stop after `N` requests", wholeNumber)
	optional(flags, &to.MaxCost, "max-cost", "stop before spending `AMOUNT`, by the project's prices", amount)
	flags.BoolVar(dryRun, "dry-run", false, "check the input, and show the calls and tokens that a run would take")
}

func judgeFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.Judge, "judge", "", "the `MODEL` that says whether a case's statements hold (none: ignore the project's)")
}

func writerFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.Writer, "writer", "", "the `MODEL` or host that writes (default: the first one under test)")
}

func environmentFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringVar(&to.Environment, "env", "", "the `NAME` of the project's environment that supplies ${vars.X}")
}

func liveFlags(flags *pflag.FlagSet, to *harness.Request) {
	environmentFlag(flags, &to.Flags)
	flags.BoolVar(&to.Live, "live", false, "reach real backends in place of the declared stubs, even those with side effects")
	flags.StringSliceVar(&to.LiveSkills, "live-skill", nil, "the same for this `SKILL` alone; repeatable")
	flags.StringSliceVar(&to.LiveOnce, "live-once", nil, "the same for this `SKILL`, in one trial only; repeatable")
	useFlag(flags, &to.Flags)
}

func noModelFlag(flags *pflag.FlagSet, to *harness.Request) {
	flags.BoolVar(&to.NoModel, "no-model", false, "where there is no key: run only the offline checks, which cannot pass for a language model")
}

func useFlag(flags *pflag.FlagSet, to *project.Flags) {
	flags.StringSliceVar(&to.Use, "use", nil, "take `SKILL@VERSION`, from the project or as released, in place of the usual one; repeatable")
}

func gateFlags(flags *pflag.FlagSet, to *record.Gates) {
	optional(flags, &to.MinAccuracy, "min-accuracy", "fail under this `SHARE`: 8/10, 80% or 0.8 (default 8/10)", golden.ParseThreshold)
	optional(flags, &to.MinSkillAccuracy, "min-skill-accuracy", "fail if any one skill is under this `SHARE`", golden.ParseThreshold)
	optional(flags, &to.MinArguments, "min-arguments", "fail under this `SHARE` of right arguments (default 8/10)", golden.ParseThreshold)
	optional(flags, &to.MaxFalseTrigger, "max-false-trigger", "fail over this `SHARE` of false triggers (default 1/10)", golden.ParseThreshold)
	optional(flags, &to.Tolerance, "tolerance", "the net `SHARE` of cases that builtin may lose against a baseline (default 2%)", golden.ParseThreshold)
	optional(flags, &to.SkillTolerance, "skill-tolerance", "the same `SHARE` for one skill (default 2/10)", golden.ParseThreshold)
}

// openStore finds the project's runs, even when its file has mistakes that only a new run would meet.
func openStore(flags project.Flags, w *world) (record.Store, error) {
	p, err := project.Open(flags, w.getenv)
	if p == nil {
		return record.Store{}, err
	}
	return p.Store(), nil
}

func explainFlagError(command *cobra.Command, err error) error {
	unknown, ok := errors.AsType[*pflag.NotExistError](err)
	if !ok {
		return err
	}
	var names []string
	command.Flags().VisitAll(func(flag *pflag.Flag) { names = append(names, "--"+flag.Name) })
	return fmt.Errorf("%w%s", err, problem.Suggest("--"+unknown.GetSpecifiedName(), names))
}

// noArguments stands in for cobra's, which calls a stray path an unknown command.
func noArguments(command *cobra.Command, args []string) error {
	if len(args) == 0 {
		return nil
	}
	advice := "see --help for its flags"
	if command.Flags().Lookup("cases") != nil {
		advice = "name files with --cases or --skills, and a project with --config"
	}
	return fmt.Errorf("`%s` takes no argument such as %q; %s", command.CommandPath(), args[0], advice)
}

func unknownVerb(command *cobra.Command, args []string) error {
	var names []string
	for _, verb := range command.Commands() {
		names = append(names, verb.Name())
	}
	given := strings.Join(args[:min(len(args), 1)], "")
	return fmt.Errorf("%q is not a verb of `%s`%s", given, command.CommandPath(), problem.Suggest(given, names))
}
