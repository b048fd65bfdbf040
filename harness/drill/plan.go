package drill

import (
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
	// Programs finds and builds the programs of skills. Nil makes a new one.
	Programs *executor.Programs
}

// Plan is drills that are ready to run. It must be closed, even after an error.
type Plan struct {
	harness.Plan

	request    Request
	containers *containers
	jobs       []job
	workers    int
}

// job is one drill.
type job struct {
	golden.Case
	place          transcript.Drill // in the matrix
	skill          string
	needsContainer bool
	flags          []string // that choose it again
	waived         string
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
	if request.Exec.Command != "" {
		err = plan.planExec(ctx, p)
	} else {
		err = plan.planProject(ctx, p)
	}
	if err == nil {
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
		return transcript.Transcript{Task: judged.trace, Drill: &drill}, ctx.Err() // one that was cut short shows nothing
	}
	return &target.Target{Definition: record.DrillTarget(), Open: target.Stateless(try), Workers: plan.workers}
}

func (r Request) check() error {
	var problems problem.List
	refuse := func(when bool, message string) {
		if when {
			problems.Addf(problem.Position{}, "%s", message)
		}
	}
	own := r.Exec.Command != ""
	refuse(!r.Containers && needContainer(r.Faults), "kill, pause and restart need --containers")
	refuse(!r.Containers && r.Program != container.Program{}, "--image and --binary need --containers")
	refuse(!own && (r.Exec.Route != "" || r.Exec.Limit != 0 || len(r.Exec.Stubs) > 0), "--route, --stubs and --timeout need --exec")
	refuse(!own && slices.ContainsFunc(r.Faults, func(f faults.Fault) bool { return f.Route != "" }), "a fault's route needs --exec; choose steps with --skill or --id")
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

// Close removes every container.
func (plan *Plan) Close() error {
	if plan.containers == nil {
		return nil
	}
	return plan.containers.docker.Close()
}

func (plan *Plan) selectJobs() (err error) {
	run, filter := plan.Run, plan.request.Filter
	for _, j := range plan.jobs {
		run.Cases = append(run.Cases, j.Case)
	}
	if filter.String() != "" && len(run.Cases) > 0 {
		if run.Cases, err = filter.Apply(run.Cases); err != nil {
			return err
		}
		selected := map[string]bool{}
		for _, c := range run.Cases {
			selected[c.ID] = true
		}
		plan.jobs = slices.DeleteFunc(plan.jobs, func(j job) bool { return !selected[j.ID] })
	}
	if len(filter.IDs)+len(plan.request.Faults) == 0 {
		run.Drills.Skills = filter.Skills
	}
	chosen := []string{filter.String()}
	if plan.request.Exec.Command == "" {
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
	for _, flag := range [][2]string{{"--config", r.Config}, {"--env", r.Environment}, {"--use", strings.Join(r.Use, ",")}, {"--image", r.Program.Image}, {"--binary", r.Program.Binary}} {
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
