package drill

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/secret"
)

// planAgent drills each agent case on the agent that --model names.
func (plan *Plan) planAgent(ctx context.Context, p *project.Project) error {
	err := p.Connect(ctx)
	if p.Close(); err != nil { // its MCP servers are needed only to list their tools
		return err
	}
	if files := plan.request.Exec.Stubs; len(files) > 0 {
		p.Stubs = files
	}
	contents, err := p.Load()
	if plan.Warnings = contents.Warnings; err != nil {
		return err
	}
	tested, stubs := contents.Models[0], described(contents.Stubs, contents.Library)
	if tested.Agent == nil || tested.Agent.SignIn {
		return fmt.Errorf("--model %s is no agent behind a gateway; name agent:COMMAND or a host, "+
			"or put faults before a plain model with `skilldrill run --fault`", tested.Name)
	}
	cases, err := plan.agentCases(contents)
	if err != nil {
		return err
	}
	plan.Run.Skills, plan.Run.Drills.Exec, plan.workers = contents.Skills(), tested.Name, tested.Workers
	judge, err := plan.judgeFor(cases, contents.Judge)
	if err = errors.Join(err, plan.useScript(tested, stubs)); err != nil {
		return err
	}
	err = errors.Join(plan.SetAgent(p, tested, judge, plan.request.DryRun),
		contents.CheckOutput("--out", plan.request.Out))
	if err != nil {
		return err
	}
	backends, err := plan.openBackends(ctx, stubs)
	if err != nil {
		return err
	}
	programs, err := plan.programsOf(cases, backends, tested, p.Drills.Waive)
	if err != nil || plan.request.DryRun {
		plan.estimate(programs, tested)
		return err
	}
	variant := &target.Variant{Listings: plan.Run.Listings(), Tasks: p.EngineConfig(contents.Library), Stubs: stubs}
	variant.Tasks.Credentials = nil // a drill renews no real credential
	if err := plan.openAgent(ctx, programs, tested, judge, variant); err != nil {
		return err
	}
	jobs := make([][]job, len(programs))
	var cleanRuns errgroup.Group
	cleanRuns.SetLimit(max(plan.workers, 1))
	for i, program := range programs {
		cleanRuns.Go(func() error {
			jobs[i] = program.drills(ctx)
			return nil
		})
	}
	err = cleanRuns.Wait()
	plan.jobs = slices.Concat(jobs...)
	return err
}

func allAgentCases(contents *project.Contents) []golden.Case {
	return slices.DeleteFunc(slices.Concat(contents.Cases, contents.Drills), func(c golden.Case) bool {
		return c.Task == nil || c.Task.Assignment == nil
	})
}

// noteAgentCases says that a run with no --model left them out. It spends nothing unasked.
func (plan *Plan) noteAgentCases(contents *project.Contents) {
	if count := len(allAgentCases(contents)); count > 0 {
		note := "Not drilled without --model: " + phrase.Plural(count, "agent case") + "."
		plan.Run.Drills.Notes = append(plan.Run.Drills.Notes, note)
	}
}

// agentCases applies the filter before any clean run, since those may cost money.
func (plan *Plan) agentCases(contents *project.Contents) ([]golden.Case, error) {
	cases, filter := allAgentCases(contents), plan.request.Filter
	if len(cases) == 0 {
		return nil, errors.New("--model drills agent cases, and there are none; write one, or drill a program with --exec")
	}
	filter.IDs = nil
	for _, pattern := range plan.request.Filter.IDs {
		before := len(filter.IDs)
		for _, c := range cases {
			if meansCase(pattern, c.ID) {
				filter.IDs = append(filter.IDs, c.ID)
			}
		}
		if len(filter.IDs) == before {
			filter.IDs = append(filter.IDs, pattern) // to be refused, with the nearest id
		}
	}
	return filter.Apply(cases)
}

// judgeFor returns the judge if --judge names it, or if a case needs it.
func (plan *Plan) judgeFor(cases []golden.Case, named *target.Target) (*target.Target, error) {
	switch i := slices.IndexFunc(cases, func(c golden.Case) bool { return c.Judged() }); {
	case i >= 0 && named == nil:
		return nil, problem.New(cases[i].Source, "this case has statements for a judge; name one with --judge MODEL")
	case i < 0 && plan.request.Judge == "":
		return nil, nil
	default:
		return named, nil
	}
}

// useScript has the stubs' model answer an agent for which no other was named.
func (plan *Plan) useScript(tested *target.Target, stubs *stub.Stubs) error {
	if !stubs.HasModel() {
		return nil
	}
	server, err := stubs.Start()
	if err != nil {
		return err
	}
	plan.closers = append(plan.closers, func(*target.Usage) error {
		server.Close()
		return nil
	})
	if tested.UseScript(server.URL) {
		plan.Run.Drills.Notes = append(plan.Run.Drills.Notes,
			"The stubs' script played the model, so only the agent's own code was tried.")
	}
	return nil
}

func (plan *Plan) programsOf(
	cases []golden.Case, backends *backends, tested *target.Target, waivers []project.Waiver,
) (programs []*program, err error) {
	var problems problem.List
	request, mask := plan.request, secret.ForKeys(tested.Secrets()...).Text
	for i := range cases {
		c := &cases[i]
		p := &program{backends: backends, name: c.ID, source: c, noisy: tested.Noisy, mask: mask}
		p.flags, p.host, p.allWaivers = request.agentFlags(c.ID), tested.Agent.Host != "", waivers
		for _, aimed := range c.Task.Faults() {
			if err := backends.checkRoute(aimed.Name); err != nil {
				problems.Addf(aimed.Faults[0].At, "faults: %v", err)
			}
			for _, node := range aimed.Faults {
				fault, mistakes := faults.Decode(node)
				fault.Route = aimed.Name
				p.written, problems = append(p.written, fault), append(problems, mistakes...)
			}
		}
		switch {
		case p.written != nil && !(written{stepFaults: stepFaults{"": p.written}}).hasAny(request.Faults):
		case needContainer(p.written) && !request.Containers:
			plan.Run.Drills.Notes = append(plan.Run.Drills.Notes, "Not run without --containers: "+c.ID+".")
		default:
			programs = append(programs, p)
		}
	}
	return programs, problems.Err()
}

func (r Request) agentFlags(id string) []string {
	flags := []string{"--model", r.DefaultModels[0]}
	for _, flag := range [][]string{{"--base-url", r.BaseURL}, {"--api-key-env", r.APIKeyEnv}, {"--judge", r.Judge}} {
		if flag[1] != "" {
			flags = append(flags, flag...)
		}
	}
	return append(flags, "--id", id)
}
