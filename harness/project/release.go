package project

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Release is what a promotion needs, and what it keeps. No pointer is nil in an open project.
type Release struct {
	Model string `json:"model"`
	// MeasuredIn is the environment whose runs are evidence; by default, the one promoted in.
	MeasuredIn string `json:"measured_in"`
	// Routing is the share of a skill's routing trials that must be correct, over at least MinTrials.
	Routing      *golden.Threshold `json:"min_routing"`
	MinTrials    *int              `json:"min_trials"`
	MaxAgeDays   *float64          `json:"max_age_days"`
	Keep         *int              `json:"keep"`
	OnlyPromoted bool              `json:"only_promoted"`
}

func (p *Project) checkRelease(problems *problem.List) {
	r, at := &p.Release, p.at("release", false)
	r.Routing, r.MinTrials = cmp.Or(r.Routing, new(golden.OutOf(8, 10))), cmp.Or(r.MinTrials, new(10))
	r.MaxAgeDays, r.Keep = cmp.Or(r.MaxAgeDays, new(7.0)), cmp.Or(r.Keep, new(3))
	if *r.MinTrials < 1 || !(*r.MaxAgeDays > 0) {
		problems.Addf(at, "release: min_trials and max_age_days must be above 0")
	}
	if *r.Keep < 2 {
		problems.Addf(at, "release: keep must be at least 2, or there would be nothing to roll back to")
	}
	if targets := p.Targets(); r.Model != "" && !targets.Knows(r.Model) {
		problems.Addf(at, "release: unknown model %q%s", r.Model, problem.Suggest(r.Model, targets.Known()))
	}
	if _, known := p.environments[r.MeasuredIn]; r.MeasuredIn != "" && !known {
		problems.Addf(at, "release: unknown environment %q%s", r.MeasuredIn, problem.Suggest(r.MeasuredIn, p.Environments()))
	}
}

// Environments returns the names of the project's environments, sorted.
func (p *Project) Environments() []string { return slices.Sorted(maps.Keys(p.environments)) }

// NeedEnvironment is an error when the project has several environments, and none is chosen.
func (p *Project) NeedEnvironment() error {
	if names := p.Environments(); len(names) > 1 && p.Environment == "" {
		return fmt.Errorf("stages are kept for each environment; choose one with --env: %s", strings.Join(names, ", "))
	}
	return nil
}

// AsMeasured returns the project as a run that counts as evidence must have seen it. It shares the MCP servers.
func (p *Project) AsMeasured() *Project {
	measured := *p
	measured.Environment = cmp.Or(p.Release.MeasuredIn, p.Environment)
	measured.DefaultModels = []string{cmp.Or(p.Release.Model, route.BuiltinName)}
	return &measured
}

// Using returns the project with more of --use. It shares the MCP servers.
func (p *Project) Using(versions ...string) *Project {
	using := *p
	using.flags.Use = slices.Concat(p.flags.Use, versions)
	return &using
}

// Relative writes a path as the project file would.
func (p *Project) Relative(path string) string {
	if within, err := filepath.Rel(p.Dir, path); path != "" && err == nil {
		return filepath.ToSlash(within)
	}
	return path
}
