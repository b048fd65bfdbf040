package release

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/breaking"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Request asks for promotions, all or none.
type Request struct {
	Act
	Skills  []string    // each a name, or NAME@VERSION
	All     bool        // every skill whose highest version is not live
	To      stage.Stage // empty for the next one
	Rollout stage.Rollout
	Runs    []string // the records to rest on, in place of the latest
	DryRun  bool
}

// Outcome is the answer to a Request.
type Outcome struct {
	Environment string       `json:"environment"`
	Allowed     bool         `json:"allowed"`
	DryRun      bool         `json:"dry_run"`
	Checks      []Check      `json:"checks"` // that all the promotions share
	Promotions  []*Promotion `json:"promotions"`
}

// Promotion is one version's move.
type Promotion struct {
	kept.Key
	From    stage.Stage      `json:"from"`
	To      stage.Stage      `json:"to"`
	Rollout *stage.Rollout   `json:"rollout,omitempty"`
	Checks  []Check          `json:"checks"`
	Change  *breaking.Report `json:"change,omitempty"` // since the live version

	skill    *workflow.Skill
	evidence stage.Evidence
}

// needsEvidence is false for a canary that only changes its audience, and for what is live already.
func (m *Promotion) needsEvidence() bool { return m.From != m.To }

// Promote makes the promotions if nothing is missing. A refusal is an outcome, not an error.
func Promote(ctx context.Context, p *project.Project, request Request) (*Outcome, error) {
	unlock, err := lock(ctx, p)
	if err != nil {
		return nil, err
	}
	defer unlock()
	versions, err := p.LoadVersions()
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Environment: versions.Stages.Environment, DryRun: request.DryRun, Checks: []Check{}}
	if outcome.Promotions, err = request.promotions(versions); err != nil {
		return nil, err
	}
	proof := &proof{}
	if moving := slices.DeleteFunc(slices.Clone(outcome.Promotions), func(m *Promotion) bool { return !m.needsEvidence() }); len(moving) > 0 {
		if proof, err = gather(p, versions, moving, request); err != nil {
			return nil, err
		}
		outcome.Checks = proof.checks
		for _, m := range moving {
			m.Checks = append(checkKeepable(ctx, versions, m.skill), proof.about(m)...)
		}
	}
	watch, suggested := &canaryWatch{project: p}, slices.Clone(outcome.Checks)
	defer watch.close()
	after := versions.Stages.Clone()
	for _, m := range outcome.Promotions {
		if m.From == stage.Canary && !m.skill.RoutedOnly() {
			staged := versions.Stages.Skills[m.Name]
			check := watch.check(ctx, p, staged)
			// A canary in doubt may get more users, so that it can be judged. One that fails may only get fewer.
			if m.To == stage.Canary && check.Blocks() &&
				(check.Status != gate.Fail || !m.Rollout.Widens(staged.Canary.Rollout)) {
				check.Status = gate.Warn
			}
			m.Checks = append(m.Checks, check)
		}
		suggested = append(suggested, m.Checks...)
		m.enter(after, request.Act)
	}
	fit, err := checkFit(p, versions, after, outcome.Promotions)
	if err != nil {
		return nil, err
	}
	outcome.Checks = append(append(outcome.Checks, fit...), proof.realWrites(suggested)...)
	blocked := func(m *Promotion) bool { return slices.ContainsFunc(m.Checks, Check.Blocks) }
	if outcome.Allowed = !slices.ContainsFunc(outcome.Checks, Check.Blocks) && !slices.ContainsFunc(outcome.Promotions, blocked); !outcome.Allowed || request.DryRun {
		return outcome, nil
	}
	return outcome, commit(p, versions, after, outcome.Promotions, proof)
}

func (r Request) promotions(versions *project.Versions) ([]*Promotion, error) {
	names, aimed := r.Skills, r.Rollout.Share != nil || len(r.Rollout.Where) > 0
	switch {
	case r.All == (len(names) > 0):
		return nil, errors.New("name the skills to promote, or give --all")
	case aimed && r.To == stage.Live:
		return nil, errors.New("--share and --where are for a canary, and a live version goes to everyone")
	case r.All:
		names = slices.DeleteFunc(versions.Own.Catalogue.Names(), func(name string) bool {
			own := versions.Own.Find(name)
			return unmeasurable(own) || versions.Stages.Skills[name].Find(own.Content()).Stage == stage.Live
		})
	}
	all := []*Promotion{}
	var problems problem.List
	for _, name := range names {
		skill, err := versions.Resolve(name)
		if problems.Add(problem.Position{}, err); err != nil {
			continue
		}
		if slices.ContainsFunc(all, func(m *Promotion) bool { return m.Name == skill.Name }) {
			problems.Addf(problem.Position{}, "%s is named twice", skill.Name)
		}
		m, err := r.promotionOf(skill, versions.Stages.Skills[skill.Name].Find(skill.Content()), aimed)
		problems.Add(problem.Position{}, err)
		all = append(all, m)
	}
	return all, problems.Err()
}

func (r Request) promotionOf(skill *workflow.Skill, now stage.Staged, aimed bool) (*Promotion, error) {
	m := &Promotion{Key: kept.KeyOf(skill), From: now.Stage, To: cmp.Or(r.To, stage.Canary), Checks: []Check{}, skill: skill}
	if r.To == "" && !aimed && (now.Stage == stage.Canary || now.Stage == stage.Live) {
		m.To = stage.Live
	}
	if now.Release != nil {
		m.evidence = now.Evidence
	}
	switch {
	case m.To == stage.Live:
	case m.From == stage.Live:
		return m, fmt.Errorf("%s is live already; `skilldrill skill rollback` takes it back", m.Key)
	case m.From == stage.Canary: // what is not given stays, so that raising a share cannot drop a condition
		m.Rollout = new(*cmp.Or(now.Rollout, &stage.Rollout{}))
		if m.Rollout.Share = cmp.Or(r.Rollout.Share, m.Rollout.Share); len(r.Rollout.Where) > 0 {
			m.Rollout.Where = r.Rollout.Where
		}
	case aimed:
		m.Rollout = &r.Rollout
	default:
		share, _ := golden.ParseThreshold("10%")
		m.Rollout = &stage.Rollout{Share: &share}
	}
	return m, nil
}

func (m *Promotion) enter(stages *stage.File, act Act) {
	if m.From == stage.Live {
		return
	}
	staged := cmp.Or(stages.Skills[m.Name], &stage.Skill{})
	stages.Skills[m.Name] = staged
	if old := staged.Canary; old != nil && !staged.Same(old.Content, m.Content) {
		m.Checks = append(m.Checks, warned("canary", "this ends the canary of %s", old.Label()))
		staged.Canary = nil
	}
	staged.Move(stage.Release{Key: m.Key, Rollout: m.Rollout, By: act.By, At: act.At, Evidence: m.evidence}, m.To, act.Reason)
}

// commit writes the copies before the stages that name them, so that a crash leaves nothing half done.
func commit(p *project.Project, versions *project.Versions, after *stage.File, promotions []*Promotion, proof *proof) error {
	for _, m := range promotions {
		if err := after.Shelf.Save(m.skill); err != nil {
			return err
		}
	}
	if len(promotions) == 0 {
		return nil
	}
	forgetOld(versions, after, *p.Release.Keep)
	if err := after.Save(); err != nil {
		return err
	}
	if slices.ContainsFunc(promotions, func(m *Promotion) bool { return m.needsEvidence() && m.To == stage.Live }) {
		return proof.saveBaseline(after.BaselinePath())
	}
	return nil
}

// forgetOld keeps the last few live versions of each skill, and any older one that a workflow still runs.
func forgetOld(versions *project.Versions, stages *stage.File, keep int) {
	used := map[string]bool{}
	for _, canaries := range [][]string{nil, stages.Names()} {
		library, _ := versions.Serve(stages, canaries) // checkFit has reported any error
		for _, name := range library.Workflows() {
			for _, part := range library.Find(name).Parts() {
				used[part.Content()] = true
			}
		}
	}
	for _, staged := range stages.Skills {
		var earlier []stage.Release
		for i, release := range staged.Earlier {
			if i < keep-1 || used[release.Content] {
				earlier = append(earlier, release)
			}
		}
		staged.Earlier, staged.RolledBack = earlier, staged.RolledBack[:min(len(staged.RolledBack), keep)]
	}
}
