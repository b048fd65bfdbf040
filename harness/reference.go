package harness

import (
	"context"
	"fmt"
	"path/filepath"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/changed"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
)

func (r Request) checkReference() (problems problem.List) {
	refuse := func(when bool, message string) {
		if when {
			problems.Addf(problem.Position{}, "%s", message)
		}
	}
	saves, sharded := r.SaveBaseline != "", r.Shard.Count > 0
	refuse(saves && (r.Filter.String() != "" || r.Changed != "" || sharded),
		"--save-baseline refuses a partial run; drop the filters and --changed, or save from `skilldrill merge`")
	refuse(r.Blame && sharded, "--blame needs the whole suite; after `skilldrill merge`, use it with --resume")
	refuse(r.Accept && !saves && r.Base == "", "--accept needs --save-baseline or --base")
	refuse(r.Base != "" && (saves || sharded || len(r.Faults) > 0), "--base refuses --save-baseline, --shard and --fault")
	refuse(r.Base != "" && r.Changed != "" && r.Changed != r.Base, "--base and --changed must name the same ref")
	return problems
}

// setBaseline chooses what the run is compared with. A run that is to be saved is compared with the file that it replaces.
func (plan *Plan) setBaseline(p *project.Project, request Request) (err error) {
	problems, run := request.checkReference(), plan.Run
	run.Saving, run.Accepted = request.SaveBaseline != "", request.Accept
	plan.replaces = run.Saving && request.Baseline == "" && (p.Baseline == "" || samePath(p.Baseline, request.SaveBaseline))
	switch {
	case plan.replaces: // it may be missing, or in a merge conflict
		if run.Baseline, err = record.ReadBaseline(request.SaveBaseline); err != nil {
			run.Baseline = nil
		}
	case p.Baseline != "":
		run.Baseline, err = OpenBaseline(p.Store(), p.Baseline)
		problems.Add(problem.Position{Path: p.Baseline}, err)
	}
	if request.Blame && p.Baseline == "" && run.Baseline == nil && request.Base == "" {
		problems.Addf(problem.Position{}, "--blame needs a baseline to say what changed; name one with --baseline or --base")
	}
	run.Baseline = run.Baseline.NamedAs(run)
	run.Confirms = run.Baseline != nil && request.Shard.Count == 0
	return problems.Err()
}

func samePath(a, b string) bool {
	first, _ := filepath.Abs(a)
	second, _ := filepath.Abs(b)
	return first == second
}

// openRef reads the git ref of --changed or --base, if there is one. withModels is the run before --no-model left any out.
func (plan *Plan) openRef(ctx context.Context, p *project.Project, request Request, withModels *record.Run) (*changed.Ref, error) {
	run, flag, name := plan.Run, "--base", request.Base
	if name == "" {
		flag, name = "--changed", request.Changed
	}
	if name == "" {
		return nil, nil
	}
	ref, err := changed.Open(ctx, p, name)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", flag, err)
	}
	plan.cleanups = append(plan.cleanups, ref.Close)
	if run.Unmeasured != nil {
		run.Unmeasured.Unchanged = ref.Unchanged(withModels)
	}
	if ref.Contents != nil {
		_ = addTargets(ref.Contents, p, request) // its mistakes have been reported for today's project
		// If the change took every language model out of the project, the ref keeps its own, which then count as gone.
		if run.Unmeasured != nil {
			leaveOutModels(ref.Contents)
		}
		ref.Run.Models = target.Definitions(ref.Contents.Models)
	}
	if request.Base != "" {
		plan.useBase(ref, p)
	}
	return ref, ctx.Err()
}

func (plan *Plan) useBase(ref *changed.Ref, p *project.Project) {
	run, file := plan.Run, plan.Run.Baseline
	ref.Compare(run, p)
	run.Base.Recorded = map[string]map[string]record.RecordedGate{}
	for _, now := range run.Models {
		if inFile := (&record.Header{Baseline: file, Models: run.Models}).Counterpart(now); inFile != nil {
			run.Base.Recorded[now.Name] = gate.Recorded(file, inFile.Definition)
		} else if !ref.Excuses(p, now) {
			run.Base.Recorded[now.Name] = map[string]record.RecordedGate{}
		}
	}
	if ref.Contents == nil {
		return
	}
	base := &runner.Base{Cases: map[string]*golden.Case{}, Arms: map[string]runner.Arm{}, Variant: &target.Variant{
		Name: record.BaseVariant, Listings: run.Baseline.Listings(),
		Tasks: ref.Project.EngineConfig(ref.Contents.Library), Stubs: ref.Contents.Stubs,
	}}
	base.Variant.Tasks.Live, base.Variant.Tasks.LiveSkills = run.Live, run.LiveSkills
	for i := range ref.Run.Cases {
		base.Cases[ref.Run.Cases[i].ID] = &ref.Run.Cases[i]
	}
	for _, now := range run.Models {
		if i := now.Counterpart(run.Models, ref.Run.Models); i >= 0 {
			base.Arms[now.Name] = runner.Arm{Target: ref.Contents.Models[i], Affects: ref.Affects(run, now, ref.Run.Models[i])}
		}
	}
	plan.Options.Base = base
}
