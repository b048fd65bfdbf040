// Package harness runs many cases and judges them: it plans a run from a project, has the runner
// carry it out, and assesses the record.
package harness

import (
	"cmp"
	"context"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/changed"
	"github.com/skilldrill/skilldrill/harness/compare"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Request is what a user asks of a run.
type Request struct {
	project.Flags
	Filter       Filter
	Changed      string // a git ref
	Shard        record.Shard
	SaveBaseline string
	Out          string // the folder for reports
	Offline      bool
	NoModel      bool // leave the language models out
	OnlyRanking  bool // leave out the models that have no threshold
	Resume       bool
	Blame        bool
	DryRun       bool
	Live         bool
	LiveSkills   []string
	Faults       []faults.Fault // in front of every model
	Seed         uint64
	Routers      []Router // they take the place of the project's models, unless Flags name some too
}

// Plan is a run that is ready to start: its input is sound, and no model has been paid.
type Plan struct {
	Run      *record.Run
	Store    record.Store
	Options  runner.Options
	Warnings problem.List

	resumedID string
	opened    *project.Project // by NewPlan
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
		return &Plan{opened: p}, err
	}
	plan, err := planProject(ctx, p, mistakes, request, now)
	plan.opened = p
	return plan, err
}

// Close stops the MCP servers of a plan that NewPlan made.
func (plan *Plan) Close() {
	if plan.opened != nil {
		plan.opened.Close()
	}
}

func planProject(ctx context.Context, p *project.Project, mistakes error, request Request, now time.Time) (*Plan, error) {
	plan := &Plan{}
	var problems problem.List
	note := func(err error) { problems.Add(problem.Position{}, err) }
	note(mistakes)
	contents, err := p.Load()
	note(err)
	if len(request.Routers) > 0 && len(request.DefaultModels) == 0 {
		contents.Models = nil
	}
	if request.OnlyRanking {
		contents.Models = slices.DeleteFunc(contents.Models, func(m project.Model) bool { return !m.Ranks() })
	}
	var unmeasured *record.Unmeasured
	if request.NoModel {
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
	note(contents.Catalogue.ResolveAll(request.LiveSkills))
	note(plan.setOptions(p, contents.Models, request))
	note(plan.addRouters(p, request))
	plan.Options.Tasks, plan.Options.Stubs = p.EngineConfig(contents.Library), contents.Stubs
	note(plan.setLive(request, contents.Catalogue.Names()))
	note(plan.setFaults(request))
	note(plan.setBaseline(p, request))
	note(contents.CheckOutput("--save-baseline", request.SaveBaseline))
	note(contents.CheckOutput("--out", request.Out))
	note(contents.CheckOutput("--cache", p.Cache))
	if len(problems) > 0 {
		return plan, problems.Err()
	}
	if err := rerankBaseline(ctx, run); err != nil {
		return plan, problem.New(problem.Position{Path: p.Baseline}, "%v", err)
	}
	if err := plan.selectCases(ctx, p, request); err != nil {
		return plan, err
	}
	plan.Warnings = slices.Concat(plan.Warnings, seenCases(run))
	if run.Baseline != nil {
		if err := compare.Check(run); err != nil {
			return plan, problem.New(problem.Position{Path: p.Baseline}, "%v; `--baseline none` runs without it", err)
		}
	}
	if request.Resume {
		return plan, plan.resume()
	}
	return plan, nil
}

func (plan *Plan) setOptions(p *project.Project, models []project.Model, request Request) error {
	options := runner.Options{Access: map[string]runner.Access{}, Cache: p.Cache, Offline: request.Offline, Blame: request.Blame, Caps: capsOf(p)}
	var problems problem.List
	offered := len(route.Offered(plan.Run.Listings()))
	for _, model := range slices.DeleteFunc(models, project.Model.Builtin) {
		options.Access[model.Name] = runner.AccessTo(model)
		switch {
		case request.Offline:
		case request.DryRun: // it is often run where the key is not
			plan.Warnings.Add(problem.Position{}, model.CheckCallable(offered))
		default:
			problems.Add(problem.Position{}, model.CheckCallable(offered))
		}
		if request.Offline && p.Cache == "" && model.Router == nil {
			problems.Addf(problem.Position{}, "--offline needs recorded replies for %s; name their folder with --cache", model.Name)
		}
		if p.MaxCost != nil && model.Prices == nil {
			problems.Addf(problem.Position{}, "a cost cap needs prices, and model %s has none in the project file", model.Name)
		}
	}
	plan.Options = options
	return problems.Err()
}

func (plan *Plan) setLive(request Request, known []string) error {
	names := slices.Compact(slices.Sorted(slices.Values(request.LiveSkills)))
	plan.Options.Tasks.Live, plan.Options.Tasks.LiveSkills = request.Live, names
	plan.Run.Live, plan.Run.LiveSkills = request.Live, names
	var problems problem.List
	for _, name := range names {
		if !slices.Contains(known, name) {
			problems.Addf(problem.Position{}, "--live-skill: unknown skill %q%s", name, problem.Suggest(name, known))
		}
	}
	return problems.Err()
}

func (plan *Plan) setBaseline(p *project.Project, request Request) (err error) {
	var problems problem.List
	if request.SaveBaseline != "" && (request.Filter.String() != "" || request.Changed != "" || request.Shard.Count > 0) {
		problems.Addf(problem.Position{}, "--save-baseline refuses a partial run; drop the filters and --changed, or save from `skilldrill merge`")
	}
	// Saving over the project's own baseline starts afresh: the old one may be missing, or pair with nothing.
	if p.Baseline != "" && (request.Baseline != "" || !samePath(p.Baseline, request.SaveBaseline)) {
		plan.Run.Baseline, err = OpenBaseline(p.Store(), p.Baseline)
		problems.Add(problem.Position{Path: p.Baseline}, err)
		plan.Run.Baseline = plan.Run.Baseline.NamedAs(plan.Run)
		plan.Run.Confirms = request.Shard.Count == 0
	} else if request.Blame {
		problems.Addf(problem.Position{}, "--blame needs a baseline to say what changed; name one with --baseline")
	}
	if request.Blame && request.Shard.Count > 0 {
		problems.Addf(problem.Position{}, "--blame needs the whole suite; after `skilldrill merge`, use it with --resume")
	}
	return problems.Err()
}

func samePath(a, b string) bool {
	first, _ := filepath.Abs(a)
	second, _ := filepath.Abs(b)
	return first == second
}

func (plan *Plan) selectCases(ctx context.Context, p *project.Project, request Request) (err error) {
	run := plan.Run
	if run.Cases, err = request.Filter.Apply(run.Cases); err != nil {
		return err
	}
	run.Selection.Filter = request.Filter.String()
	if request.Filter.Executed || len(request.Filter.Kinds) > 0 && !slices.Contains(request.Filter.Kinds, string(golden.RoutingCase)) {
		run.Gates = request.Gates // the project's thresholds are about routing
	}
	if err := gate.Check(run); err != nil {
		return err
	}
	if request.Changed != "" {
		if err := changed.Narrow(ctx, run, p, request.Changed); err != nil {
			return err
		}
	}
	run.Inputs = record.HashInputs(run)
	if request.Shard.Count > 0 {
		run.Selection.Shard, run.Cases = request.Shard, request.Shard.Take(run.Cases)
	}
	return nil
}
