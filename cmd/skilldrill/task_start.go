package main

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/reports"
)

type taskStart struct {
	taskCommand
	request                      engine.Request
	audience                     stage.Audience
	approved                     []string
	stubs, smoke, dryRun, detach bool
}

func taskStartVerb(w *world) *cobra.Command {
	var s taskStart
	command := &cobra.Command{
		Use:   "start [WORKFLOW]",
		Short: "Run a workflow or a skill, or plan one from a text",
		Long: `Run a workflow or a skill. With no name, the router chooses one from --text, or with --plan model, a model writes a plan.

` + taskExitCodes,
		Args: cobra.MaximumNArgs(1),
		RunE: func(command *cobra.Command, _ []string) error {
			s.request.Name = command.Flags().Arg(0)
			return s.start(command.Context(), w)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.Func("input", "the task's input, a `JSON` object: ${input.FIELD}", s.setInput)
	flags.StringVar(&s.request.Text, "text", "", "the user's `TEXT`: ${user_input}")
	historyFlag(flags, &s.request.History)
	flags.StringVar(&s.request.ID, "id", "", "the task's `ID`, from which its idempotency keys are made (default: a new one)")
	flags.Func("plan", "with no name, `WHO` chooses: router (default) or model", func(text string) error { return s.request.Planner.UnmarshalText([]byte(text)) })
	flags.StringSliceVar(&s.approved, "approve", nil, "approve this `STEP` once, without being asked; repeatable")
	flags.StringVar(&s.audience.User, "user", "", "the `ID` of the user that it is for, which places it in or out of each canary")
	attributeFlag(flags, &s.audience)
	useFlag(flags, &s.Flags)
	environmentFlag(flags, &s.Flags)
	flags.BoolVar(&s.stubs, "stubs", false, "reach the declared stubs, and no real backend with side effects")
	flags.BoolVar(&s.smoke, "smoke", false, "first run the cases of its skills, and start only if they pass")
	flags.BoolVar(&s.dryRun, "dry-run", false, "check the input, and show the steps and the worst-case time")
	flags.BoolVar(&s.detach, "detach", false, "only store the task, for a worker to run")
	modelFlags(flags, &s.Flags)
	storeFlags(flags, &s.Flags)
	s.formatFlag(flags, reports.Table, reports.JSON)
	flags.BoolVarP(&s.style.Verbose, "verbose", "v", false, "list every event")
	command.MarkFlagsMutuallyExclusive("detach", "approve")
	return command
}

// setInput takes a JSON string as the user's text.
func (s *taskStart) setInput(text string) error {
	value, err := jsonvalue.Decode([]byte(text))
	switch value := value.(type) {
	case map[string]any:
		s.request.Input = value
	case string:
		s.request.Text = value
	default:
		if err != nil {
			return fmt.Errorf("not JSON (%w); plain text goes in --text", err)
		}
		return errors.New("not a JSON object; plain text goes in --text")
	}
	return nil
}

func (s *taskStart) start(ctx context.Context, w *world) error {
	if s.request.Name != "" && s.request.Planner != "" {
		return errors.New("--plan is for a task that names no workflow; leave out --plan or the name")
	}
	service, err := newService(w, s.Flags)
	if err != nil {
		return err
	}
	defer service.Close()
	s.request.Caller = w.person()
	prepared, err := service.Prepare(ctx, tasks.Submission{Request: s.request, Audience: s.audience, Stubbed: s.stubs})
	if err != nil {
		return err
	}
	person, err := newPerson(w, s.request.Caller, s.approved, prepared.Definition)
	switch {
	case err != nil:
		return err
	case s.dryRun && prepared.Definition == nil:
		return errors.New("--dry-run needs a workflow's name, since planning asks a model")
	case s.dryRun:
		return reports.WriteWorkflow(w.stdout, prepared.Definition, s.styleFor(w))
	case s.smoke || service.Project.Tasks.SmokeTest:
		if err := smokeTest(ctx, w, prepared.Project, prepared.Library, prepared.Definition); err != nil {
			return err
		}
	}
	if err := service.OpenStore(ctx); err != nil {
		return notMeasured(err)
	}
	// It is stored before its id is said, so an id that was seen can always be resumed.
	accepted, created, err := service.Accept(ctx, prepared)
	if err != nil {
		return taskError(err)
	}
	if created {
		fmt.Fprintln(w.stderr, "task", prepared.ID, "accepted")
	} else {
		fmt.Fprintln(w.stderr, "task", prepared.ID, "was accepted before")
	}
	if s.detach {
		return s.write(w, accepted)
	}
	return s.carryOn(ctx, person, service, prepared.ID)
}

func smokeTest(ctx context.Context, w *world, p *project.Project, served *workflow.Library, definition *workflow.Workflow) error {
	plan, err := harness.PlanSmokeTest(ctx, p, served, definition, w.now())
	if err != nil {
		return err
	}
	result, err := carryOut(ctx, w, plan, true)
	if result == nil || result.Verdict.Status == gate.Pass {
		return err
	}
	err = errors.Join(err, reports.Write(w.stderr, result, reports.Style{}))
	return verdictExit(result.Verdict, errors.Join(fmt.Errorf("the task was not started: its smoke test is %s", strings.ToUpper(string(result.Verdict.Status))), err))
}
