// Package harness runs many cases and judges them: it plans a run from a project, has the runner
// carry it out, and assesses the record.
package harness

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness/changed"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Request is what a user asks of a run.
type Request struct {
	project.Flags
	Filter        Filter
	Changed, Base string // git refs
	Accept        bool   // a person accepts the new baseline, or the loosening that --base finds
	Shard         record.Shard
	SaveBaseline  string
	Out           string // the folder for reports
	Offline       bool
	NoModel       bool // leave the language models out
	OnlyRanking   bool // leave out the models that have no threshold
	OwnTests      bool // also run the tests that come with skills
	Resume        bool
	Blame         bool
	DryRun        bool
	Live          bool
	LiveSkills    []string
	LiveOnce      []string
	Faults        []faults.Fault // in front of every model
	Seed          uint64
	// Targets are defined in Go. They take the place of the project's models, unless Flags name some too.
	Targets func(*target.Config) []*target.Target
	// Graders give scores beside the usual ones.
	Graders []grade.Grader
}

// Plan is a run that is ready to start: its input is sound, and no model has been paid.
type Plan struct {
	Project  *project.Project
	Run      *record.Run
	Store    record.Store
	Options  runner.Options
	Warnings problem.List

	resumedID string
	replaces  bool // its baseline is the file that it will be saved over
	cleanups  []func()
}

// NewPlan reads and checks everything. Its error holds every mistake, and the plan then holds only warnings.
// Close must follow, whatever the error.
func NewPlan(ctx context.Context, request Request, getenv func(string) string, now time.Time) (*Plan, error) {
	p, mistakes := project.Open(request.Flags, getenv)
	// Beside mistakes in the project file, a server's tools would be missing, and every use of them one more complaint.
	if p == nil || mistakes != nil && (p.HasServers() || p.HasSharedSkills()) {
		return &Plan{}, mistakes
	}
	if err := p.Connect(ctx); err != nil {
		return &Plan{cleanups: []func(){p.Close}}, err
	}
	plan, err := planProject(ctx, p, mistakes, request, now)
	plan.cleanups = append(plan.cleanups, p.Close)
	return plan, err
}

// Close stops what the plan has started, such as MCP servers.
func (plan *Plan) Close() {
	for _, cleanup := range plan.cleanups {
		cleanup()
	}
}

func planProject(ctx context.Context, p *project.Project, mistakes error, request Request, now time.Time) (*Plan, error) {
	plan := &Plan{Project: p}
	var problems problem.List
	note := func(err error) { problems.Add(problem.Position{}, err) }
	note(mistakes)
	contents, err := p.Load()
	note(err)
	note(addTargets(contents, p, request))
	if request.OnlyRanking {
		contents.Models = slices.DeleteFunc(contents.Models, func(t *target.Target) bool { return !t.Ranks })
	}
	if request.OwnTests && len(problems) == 0 {
		contents.Cases = append(contents.Cases, golden.OwnTests(contents.Library)...)
	}
	var unmeasured *record.Unmeasured
	var withModels *record.Run
	if request.NoModel {
		withModels = contents.Run()
		unmeasured = leaveOutModels(contents)
	}
	run := contents.Run()
	run.Unmeasured = unmeasured
	run.ID, run.Started = record.NewID(now), now.UTC()
	plan.Run, plan.Store, plan.Warnings = run, p.Store(), contents.Warnings
	if len(run.Cases) == 0 && len(problems) == 0 {
		where := cmp.Or(strings.Join(p.Cases, ", "), "golden/ or beside the skills")
		problems.Addf(problem.Position{}, "no cases in %s; write some, or name their files with --cases", where)
	}
	if left := contents.OtherPluginCases; left > 0 {
		plan.Warnings.Addf(problem.Position{}, "testing the plugin %s alone leaves out %s", p.Plugin, phrase.Plural(left, "case"))
	}
	request.Filter.Skills, request.LiveSkills = slices.Clone(request.Filter.Skills), slices.Clone(request.LiveSkills)
	note(contents.Catalogue.ResolveAll(request.Filter.Skills))
	request.LiveOnce = slices.Clone(request.LiveOnce)
	note(contents.Catalogue.ResolveAll(request.LiveSkills))
	note(contents.Catalogue.ResolveAll(request.LiveOnce))
	note(plan.setOptions(p, contents.Models, request))
	plan.Options.Project = &target.Variant{Tasks: p.EngineConfig(contents.Library), Stubs: contents.Stubs}
	plan.GradeWith(request.Graders...)
	note(plan.setLive(request, contents.Catalogue.Names()))
	note(plan.setFaults(request))
	note(plan.setBaseline(p, request))
	note(contents.CheckOutput("--save-baseline", request.SaveBaseline))
	note(contents.CheckOutput("--out", request.Out))
	note(contents.CheckOutput("--cache", p.Cache))
	if len(problems) == 0 && !request.DryRun {
		problems.Add(problem.Position{Path: p.Baseline}, plan.rethresholdBaseline(ctx, p.Targets()))
	}
	if len(problems) > 0 {
		return plan, problems.Err()
	}
	if err := rerankBaseline(ctx, run); err != nil {
		return plan, problem.New(problem.Position{Path: p.Baseline}, "%v", err)
	}
	ref, err := plan.openRef(ctx, p, request, withModels)
	if err != nil {
		return plan, err
	}
	if err := plan.selectCases(p, request, ref); err != nil {
		return plan, err
	}
	if err := plan.setJudge(p, contents.Judge, request); err != nil {
		return plan, err
	}
	plan.Warnings = slices.Concat(plan.Warnings, seenCases(run), emptyAnswerWarnings(ctx, run.Cases))
	if run.Baseline != nil {
		if err := compare.Check(run); err != nil && plan.replaces {
			run.Baseline, run.Confirms = nil, false // saving is the way out of that
		} else if err != nil {
			return plan, problem.New(problem.Position{Path: p.Baseline}, "%v; `--baseline none` runs without it", err)
		}
	}
	if request.Resume {
		return plan, plan.Resume()
	}
	return plan, nil
}

// GradeWith gives the plan's cases the usual graders, and any others.
func (plan *Plan) GradeWith(others ...grade.Grader) {
	plan.Options.Graders = append(grade.Graders(plan.Run.Neutral), others...)
	plan.Run.Measures = plan.Run.Gates.Apply(grade.Assign(plan.Options.Graders, plan.Run.Cases))
}

// addTargets adds those that are defined in Go.
func addTargets(contents *project.Contents, p *project.Project, request Request) error {
	if request.Targets == nil {
		return nil
	}
	if len(request.DefaultModels) == 0 {
		contents.Models = nil
	}
	var problems problem.List
	for _, added := range request.Targets(p.Targets()) {
		switch name := added.Name; {
		case strings.TrimSpace(name) == "":
			problems.Addf(problem.Position{}, "a custom router needs a name")
		case name == route.BuiltinName || slices.ContainsFunc(contents.Models, func(t *target.Target) bool { return t.Name == name }):
			problems.Addf(problem.Position{}, "%q is the name of a model; give the router another", name)
		case request.Changed != "":
			problems.Addf(problem.Position{}, "router %s cannot be read at an earlier commit, so it refuses --changed",
				name)
		}
		contents.Models = append(contents.Models, added)
	}
	return problems.Err()
}

func optionsOf(p *project.Project, offline bool) target.Options {
	caps := target.Caps{Calls: *cmp.Or(p.MaxCalls, new(0)), Cost: *cmp.Or(p.MaxCost, new(0.0))}
	return target.Options{Cache: p.Cache, Offline: offline, Budget: target.NewBudget(caps)}
}

func (plan *Plan) setOptions(p *project.Project, targets []*target.Target, request Request) error {
	plan.Options = runner.Options{Targets: targets, Options: optionsOf(p, request.Offline), Blame: request.Blame}
	var problems problem.List
	var nowhere problem.Position
	offered := len(route.Offered(plan.Run.Listings()))
	for _, t := range targets {
		if t.Free {
			continue
		}
		switch {
		case request.Offline:
		case request.DryRun: // it is often run where the key is not
			plan.Warnings.Add(nowhere, t.CheckCallable(offered))
		default:
			problems.Add(nowhere, t.CheckCallable(offered))
		}
		if !t.Recorded && (request.Offline || len(request.Faults) > 0 && t.Endpoint == nil) {
			problems.Addf(nowhere, "router %s has no replies to record or to inject faults into, so it refuses "+
				"--offline and --fault", t.Name)
		} else if request.Offline && p.Cache == "" {
			problems.Addf(nowhere, "--offline needs recorded replies for %s; name their folder with --cache", t.Name)
		}
		if p.MaxCost != nil && t.Prices == nil {
			problems.Addf(nowhere, "a cost cap needs prices, and model %s has none in the project file", t.Name)
		}
	}
	return problems.Err()
}

// SetAgent readies a plan that drills one agent, with the caps and checks of any run. The judge may be nil.
func (plan *Plan) SetAgent(p *project.Project, agent, judge *target.Target, dryRun bool) error {
	request := Request{DryRun: dryRun}
	err := plan.setOptions(p, []*target.Target{agent}, request)
	if judge == nil {
		return err
	}
	warnings, problems := checkAsked(p, "judge", judge, request)
	plan.Warnings = append(plan.Warnings, warnings...)
	return problem.Of(err, problems).Err()
}

func (plan *Plan) setLive(request Request, known []string) error {
	names := slices.Compact(slices.Sorted(slices.Values(request.LiveSkills)))
	plan.Options.Project.Tasks.Live, plan.Options.Project.Tasks.LiveSkills = request.Live, names
	plan.Run.Live, plan.Run.LiveSkills = request.Live, names
	once := slices.Compact(slices.Sorted(slices.Values(request.LiveOnce)))
	plan.Options.Project.LiveOnce, plan.Run.LiveOnce = once, once
	var problems problem.List
	check := func(flag string, names []string) {
		for _, name := range names {
			if !slices.Contains(known, name) {
				problems.Addf(problem.Position{}, "%s: unknown skill %q%s", flag, name, problem.Suggest(name, known))
			}
		}
	}
	check("--live-skill", names)
	check("--live-once", once)
	return problems.Err()
}

func (plan *Plan) selectCases(p *project.Project, request Request, ref *changed.Ref) (err error) {
	run := plan.Run
	if run.Cases, err = request.Filter.Apply(run.Cases); err != nil {
		return err
	}
	run.Selection.Filter = request.Filter.String()
	if request.Filter.Executed || len(request.Filter.Kinds) > 0 && !slices.Contains(request.Filter.Kinds, string(golden.RoutingCase)) {
		run.Gates = run.Gates.OnNumbers().Override(request.Gates) // the project's other thresholds are about routing
	}
	if err := gate.Check(run); err != nil {
		return err
	}
	if request.Changed != "" {
		ref.Narrow(run, p)
	}
	run.Inputs = record.HashInputs(run)
	if request.Shard.Count > 0 {
		run.Selection.Shard, run.Cases = request.Shard, request.Shard.Take(run.Cases)
	}
	return nil
}
