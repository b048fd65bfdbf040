package drill

import (
	"context"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	// concurrentDrills is high because a drill mostly sleeps, through a real Retry-After.
	concurrentDrills = 96
	// mostPorts keeps all drills together within the files that a process may have open, at three for each port.
	mostPorts = 3000
)

// planProject lists the drills of every workflow, and those that the user wrote.
func (plan *Plan) planProject(ctx context.Context, p *project.Project) error {
	err := p.Connect(ctx)
	if p.Close(); err != nil { // its MCP servers are needed only to list their tools
		return err
	}
	contents, err := p.Load()
	if plan.Warnings = contents.Warnings; err != nil {
		return err
	}
	plan.Run.Drills.Basis = contents.DrillBasis()
	plan.Run.Skills = contents.Skills()
	s := &setup{
		config: p.EngineConfig(contents.Library), declared: contents.Stubs, stubs: contents.Stubs, cases: contents.Cases,
		seed: plan.request.Seed, programs: newPrograms(plan.request.Programs), simulations: map[*workflow.Skill]simulation{},
		whole: plan.request.namesDrills(), waivers: p.Drills.Waive,
	}
	s.subjects, s.unrunnable = subjectsOf(contents.Library)
	for _, subject := range s.unrunnable {
		plan.leaveOutUnrunnable(subject)
	}
	var own []written
	var problems problem.List
	for i := range contents.Drills {
		if contents.Drills[i].Task.Assignment != nil {
			continue
		}
		w, mistakes := readWritten(s, &contents.Drills[i])
		own, problems = append(own, w), append(problems, mistakes...)
	}
	problems = slices.Concat(problems, checkSettings(p.Drills, s, allAgentCases(contents)))
	if problems.Add(problem.Position{}, contents.CheckOutput("--out", plan.request.Out)); len(problems) > 0 {
		return problems.Err()
	}
	if err := plan.connect(ctx); err != nil {
		return err
	}
	if err := plan.generate(ctx, s, p.Drills.Backends); err != nil {
		return err
	}
	waive(plan.jobs, p.Drills.Waive)
	for _, w := range own {
		if problems = append(problems, w.checkFaults(ctx, s)...); w.hasAny(plan.request.Faults) {
			plan.jobs = append(plan.jobs, w.job(s))
		}
	}
	plan.settleJobs(s)
	plan.noteAgentCases(contents)
	return problems.Err()
}

func (w written) hasAny(chosen []faults.Fault) bool {
	for _, aimed := range w.stepFaults {
		for _, fault := range aimed {
			if len(chosen) == 0 || slices.ContainsFunc(chosen, func(other faults.Fault) bool { return other.Kind.Name == fault.Kind.Name }) {
				return true
			}
		}
	}
	return false
}

// generate finds the scenarios in process, since containers need the replies that this makes up.
func (plan *Plan) generate(ctx context.Context, s *setup, backends []project.Backend) error {
	s.programs.build(ctx, s.subjects)
	reached, tried := make([]map[*backendStep]*taskRun, len(s.subjects)), make([][]*taskRun, len(s.subjects))
	for i, subject := range s.subjects {
		reached[i], tried[i] = s.reach(ctx, subject)
		for _, run := range tried[i] {
			withPorts := slices.DeleteFunc(slices.Clone(run.proxies), func(p *stepProxy) bool { return !p.needsPort() })
			plan.portsOfTask = max(plan.portsOfTask, len(withPorts))
		}
	}
	if s.chooseOtherSimulations(ctx); plan.containers != nil {
		if err := plan.containers.start(ctx, s.stubs, backends); err != nil {
			return err
		}
		s.containers = plan.containers
	}
	for i, subject := range s.subjects {
		plan.addMatrix(ctx, s, subject, reached[i], tried[i])
	}
	return nil
}

func (plan *Plan) addMatrix(ctx context.Context, s *setup, subject *subject, reached map[*backendStep]*taskRun, tried []*taskRun) {
	var all []*cleanRun
	cleanRuns := map[*taskRun]*cleanRun{}
	for _, at := range subject.steps {
		if run := reached[at]; run != nil && cleanRuns[run] == nil {
			cleanRuns[run] = s.cleanRunOf(ctx, run.scenario)
			all = append(all, cleanRuns[run])
		}
	}
	for _, at := range subject.steps {
		switch own := cleanRuns[reached[at]]; {
		case own == nil:
			plan.leaveOut(subject, at, tried)
		case !own.reaches(at): // a container answers otherwise than the stubs
			plan.leaveOut(subject, at, []*taskRun{own.taskRun})
		default:
			items := own.drillable(at)
			if at.looped && len(items) == 1 {
				const note = "Step %s of %s was drilled on one item only: add a case with several."
				s.notes = append(s.notes, fmt.Sprintf(note, at.path, subject.Name))
			}
			if why := own.proxyOf(items[0].path).notRun; why != "" {
				plan.jobs = append(plan.jobs, notRun(at, why).job(subject, at))
			}
			others := slices.DeleteFunc(slices.Clone(all), func(other *cleanRun) bool { return other == own || !other.reaches(at) })
			for _, c := range cellsOf(at, append([]*cleanRun{own}, others...), plan.request.Faults) {
				plan.jobs = append(plan.jobs, c.job())
			}
		}
	}
}

// settleJobs drops what needs a container when there is none, and says so of written drills.
func (plan *Plan) settleJobs(s *setup) {
	var waiting []string
	plan.jobs = slices.DeleteFunc(plan.jobs, func(j job) bool {
		if j.needsContainer && plan.containers == nil && j.place.Step == "" {
			waiting = append(waiting, j.ID)
		}
		return j.needsContainer && plan.containers == nil
	})
	tuned := slices.DeleteFunc(slices.Clone(plan.request.Faults), func(f faults.Fault) bool { return f.String() == f.Kind.Name })
	for i := range plan.jobs {
		j := &plan.jobs[i]
		if j.flags = []string{"--id", j.ID}; len(tuned) > 0 {
			j.flags = append(faultFlags(plan.request.Faults), j.flags...)
		}
	}
	plan.workers = min(concurrentDrills, 1+mostPorts/max(plan.portsOfTask, 1))
	plan.Run.Drills.Notes = s.notes
	if len(waiting) > 0 {
		plan.Run.Drills.Notes = append(plan.Run.Drills.Notes, "Not run without --containers: "+phrase.List(waiting, 5)+".")
	}
}
