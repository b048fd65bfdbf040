package drill

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/container"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Request is what a user asks of the drills.
type Request struct {
	project.Flags
	Filter     harness.Filter
	Faults     []faults.Fault // empty for all
	Seed       uint64
	Containers bool
	Program    container.Program
	Out        string // the folder for reports
	Exec       Exec
	DryRun     bool // only estimate what an agent's drills would take
	// Programs finds and builds the programs of skills. Nil makes a new one.
	Programs *executor.Programs
}

// Plan is drills that are ready to run. It must be closed, even after an error.
type Plan struct {
	harness.Plan

	request     Request
	containers  *containers
	jobs        []job
	workers     int
	portsOfTask int // the most that one has open with no fault
	estimates   []target.Estimate
	closers     []func(*target.Usage) error // of an agent and its judge
}

// job is one drill.
type job struct {
	golden.Case
	place          transcript.Drill // in the matrix
	skill          string
	needsContainer bool
	flags          []string // that choose it again
	waived         string
	program        string // the name of the program or agent case that it drills
	always         bool   // it says why others are missing, so no filter leaves it out
	run            func(context.Context) outcome
}

// NewPlan reads the project and does the clean runs. Its error is a ContainerError, or else holds mistakes in the input.
func NewPlan(ctx context.Context, request Request, getenv func(string) string, now time.Time) (*Plan, error) {
	plan := &Plan{request: request}
	plan.Run = &record.Run{Header: record.Header{
		FormatVersion: record.FormatVersion, ID: record.NewID(now), Started: now.UTC(), Repeat: 1,
		Drills: &record.Drills{Seed: request.Seed, Factor: waitFactor, Containers: request.Containers},
		Models: []target.Definition{record.DrillTarget()},
	}}
	if err := request.check(); err != nil {
		return plan, err
	}
	p, err := project.Open(request.Flags, getenv)
	if err != nil {
		return plan, err
	}
	plan.Store, plan.Run.Environment = p.Store().Faulted(), p.Environment
	switch {
	case request.Exec.Command != "":
		err = plan.planExec(ctx, p)
	case request.drillsAgent():
		err = plan.planAgent(ctx, p)
	default:
		err = plan.planProject(ctx, p)
	}
	if err == nil && !request.DryRun {
		err = plan.selectJobs()
	}
	plan.Options.Targets = []*target.Target{plan.target()}
	plan.GradeWith()
	return plan, errors.Join(err, ctx.Err())
}

// target runs the drill that a case stands for.
func (plan *Plan) target() *target.Target {
	byID := make(map[string]job, len(plan.jobs))
	for _, j := range plan.jobs {
		byID[j.ID] = j
	}
	try := func(ctx context.Context, _ *target.Variant, trial target.Job) (transcript.Transcript, error) {
		j := byID[trial.ID]
		judged := j.run(ctx)
		drill := judged.Drill
		drill.Workflow, drill.Step, drill.Kind, drill.Replay = j.place.Workflow, j.place.Step, j.place.Kind, plan.request.replay(j)
		if severity := judged.severity(); severity != "" && severity != transcript.Inconclusive {
			drill.Waived = j.waived
		}
		t := judged.agent
		t.Task, t.Drill = judged.trace, &drill
		return t, cmp.Or(ctx.Err(), judged.stop) // one that was cut short shows nothing
	}
	open := plan.closing(target.Stateless(try))
	return &target.Target{Definition: record.DrillTarget(), Open: open, Workers: plan.workers}
}

func (r Request) drillsAgent() bool { return len(r.DefaultModels) > 0 }

func (r Request) drillsProgram() bool { return r.Exec.Command != "" || r.drillsAgent() }

func (r Request) check() error {
	var problems problem.List
	refuse := func(when bool, message string) {
		if when {
			problems.Addf(problem.Position{}, "%s", message)
		}
	}
	own := r.drillsProgram()
	refuse(!r.Containers && needContainer(r.Faults), "kill, pause and restart need --containers")
	refuse(!r.Containers && r.Program != container.Program{}, "--image and --binary need --containers")
	refuse(!own && (r.Exec.Route != "" || r.Exec.Limit != 0 || len(r.Exec.Stubs) > 0 || r.Exec.Backend != nil),
		"--route, --stubs, --backend and --timeout need --exec or --model")
	refuse(!own && slices.ContainsFunc(r.Faults, func(f faults.Fault) bool { return f.Route != "" }),
		"a fault's route needs --exec or --model; choose steps with --skill or --id")
	refuse(r.drillsAgent() && r.Exec.Command != "", "give --exec or --model, and not both")
	refuse(len(r.DefaultModels) > 1, "drills take one --model at a time")
	limited := r.MaxCalls != nil || r.MaxCost != nil || r.Concurrency != nil
	refuse(!r.drillsAgent() && (r.BaseURL+r.APIKeyEnv+r.Judge != "" || limited || r.DryRun),
		"--base-url, --api-key-env, --judge, --concurrency, --max-calls, --max-cost and --dry-run need --model")
	refuse(r.Containers && r.Exec.Backend != nil,
		"--backend takes the place of the stubs, so --containers would have nothing to run")
	return problems.Err()
}

func (plan *Plan) connect(ctx context.Context) error {
	if !plan.request.Containers {
		return nil
	}
	docker, err := container.Connect(ctx)
	if err != nil {
		return ContainerError{err}
	}
	plan.containers = &containers{docker: docker, program: plan.request.Program, slots: make(chan struct{}, mostStopped)}
	return nil
}

// Close stops an agent's servers, and removes every container.
func (plan *Plan) Close() error {
	err := plan.closeAgent(&target.Usage{})
	if plan.containers != nil {
		err = errors.Join(err, plan.containers.docker.Close())
	}
	return err
}

func (plan *Plan) selectJobs() (err error) {
	run, filter := plan.Run, plan.request.Filter
	for _, j := range plan.jobs {
		run.Cases = append(run.Cases, j.Case)
	}
	if plan.request.drillsProgram() {
		if err := plan.selectProgramJobs(); err != nil {
			return err
		}
	} else if filter.String() != "" && len(run.Cases) > 0 {
		if run.Cases, err = filter.Apply(run.Cases); err != nil {
			return err
		}
		selected := map[string]bool{}
		for _, c := range run.Cases {
			selected[c.ID] = true
		}
		plan.jobs = slices.DeleteFunc(plan.jobs, func(j job) bool { return !selected[j.ID] })
		run.Drills.Undrilled = ofSkills(run.Drills.Undrilled, filter.Skills)
	}
	if len(filter.IDs)+len(plan.request.Faults) == 0 {
		run.Drills.Skills = filter.Skills
	}
	chosen := []string{filter.String()}
	if !plan.request.drillsProgram() {
		chosen = append(chosen, faultFlags(plan.request.Faults)...)
	}
	run.Selection.Filter = strings.TrimSpace(strings.Join(chosen, " "))
	return nil
}

func faultFlags(all []faults.Fault) (flags []string) {
	for _, name := range namesOf(all) {
		flags = append(flags, "--fault", name)
	}
	return flags
}

// replay is the command that runs one drill again.
func (r Request) replay(j job) string {
	words := []string{"skilldrill", "drill"}
	for _, flag := range [][2]string{
		{"--config", r.Config},
		{"--env", r.Environment},
		{"--use", strings.Join(r.Use, ",")},
		{"--image", r.Program.Image},
		{"--binary", r.Program.Binary},
	} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if r.Containers {
		words = append(words, "--containers")
	}
	words = append(append(words, j.flags...), "--seed", strconv.FormatUint(r.Seed, 10))
	return phrase.Command(words...)
}
