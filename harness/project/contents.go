package project

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Contents are what a project's files hold.
type Contents struct {
	*workflow.Library
	Stubs    *stub.Stubs
	Cases    []golden.Case
	Drills   []golden.Case // the cases with faults, which no golden run takes
	Models   []*target.Target
	Judge    *target.Target // nil if none is named
	Warnings problem.List
	// PassedOver holds each file that looked like a skill or like cases and was not read, with the reason.
	PassedOver problem.List
	// OtherPluginCases counts the cases that --plugin left out.
	OtherPluginCases int

	project *Project
}

// Load reads skills, cases and models. Its error holds every mistake; the contents are never nil.
func (p *Project) Load() (*Contents, error) {
	whole, scope, problems := &workflow.Library{Catalogue: &skills.Catalogue{}}, pluginScope{}, problem.List{}
	suite, needsNoSkills, ofCases := p.needsNoSkills()
	if !needsNoSkills {
		whole, scope, problems = p.loadWhole()
		suite, ofCases = p.loadCases(whole.Catalogue)
	}
	stubs, ofStubs := p.LoadStubs(whole.Catalogue)
	isSound := func() bool { return !p.partial && len(scope.problems(problems)) == 0 }
	if isSound() && stubs != nil { // a broken workflow would break each of its cases too
		problems = problem.Of(problems, suite.Bind(whole, stubs.Hash), checkLedgers(suite.Cases, stubs))
	}
	models, ofModels := p.Models()
	judge, ofJudge := p.Targets().Judge(models)
	problems = problem.Of(problems, ofCases, ofStubs, ofModels, ofJudge)

	c := &Contents{Library: scope.library(whole), Stubs: stubs, Models: models, Judge: judge, project: p}
	c.Cases = scope.cases(suite.Cases)
	c.OtherPluginCases = len(suite.Cases) - len(c.Cases)
	isDrill := func(one golden.Case) bool { return one.Kind() == golden.DrillCase }
	for _, one := range c.Cases {
		if isDrill(one) {
			c.Drills = append(c.Drills, one)
		}
	}
	c.Cases = slices.DeleteFunc(c.Cases, isDrill)
	if isSound() { // a skill that did not load would be one more complaint
		problems = problem.Of(problems, target.CheckTiers(models, whole, c.Cases))
	}
	found := whole.Catalogue
	c.Warnings = scope.problems(slices.Concat(found.Warnings, p.lookAlikeWarnings(found), suite.Warnings))
	c.PassedOver = slices.Concat(found.PassedOver, suite.PassedOver, scope.passedOver(found))
	return c, scope.problems(problems).Err()
}

// Run returns a run of every case on every target, with no id and no trials.
func (c *Contents) Run() *record.Run {
	p := c.project
	run := &record.Run{Cases: c.Cases, Header: record.Header{
		FormatVersion: record.FormatVersion, Repeat: *p.Repeat, Neutral: p.Neutral, Gates: p.Gates, Environment: p.Environment,
		Models: target.Definitions(c.Models), Skills: c.Skills(), DrillsLeftOut: len(c.Drills),
	}}
	record.SortCases(run.Cases)
	if slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Judged() }) {
		run.Judge = c.Judge.AsJudge()
	}
	if slices.ContainsFunc(run.Cases, func(c golden.Case) bool { return c.Executes() }) {
		run.TaskSettings = hash.Of(append([]any{p.Tasks.policy(), p.environments[p.Environment]}, c.skillModels()...))
	}
	return run
}

// Skills returns the catalogue as a record keeps it.
func (c *Contents) Skills() []record.Skill {
	listings := target.Listings(c.Library, c.Models...)
	stored := make([]record.Skill, len(listings))
	var hashing errgroup.Group // a content hash reads the skill's files
	hashing.SetLimit(runtime.GOMAXPROCS(0))
	for i, skill := range c.Catalogue.Skills {
		opened := c.Find(skill.Name)
		hashing.Go(func() error {
			stored[i] = record.Skill{Listing: listings[i], Hash: skill.Hash(), Source: skill.Source, Owner: skill.Author}
			stored[i].Content, stored[i].Body = opened.Content(), opened.Unlisted()
			if opened.Executor != nil || opened.Inner != nil {
				stored[i].Definition = stored[i].Content
			}
			return nil
		})
	}
	_ = hashing.Wait()
	return stored
}

// skillModels is what the project file says of the models that prompt skills name, since an edit there changes them.
func (c *Contents) skillModels() (said []any) {
	entries := c.project.Targets().Entries
	for _, name := range c.Catalogue.Names() {
		if choice := c.Find(name).Executor.ModelChoice(); choice != nil && choice.Name != "" {
			entry := entries[choice.Name]
			said = append(said, entry.Model, entry.API, entry.BaseURL, entry.Settings)
		}
	}
	return said
}

// DrillBasis is a hash of all that decides the project's drills.
func (c *Contents) DrillBasis() string {
	p := c.project
	// The first entry changes when drills get stricter, so that earlier runs no longer count as evidence.
	basis := []any{"writes are run", p.Tasks.policy(), p.environments[p.Environment], p.Sandbox, p.Drills, c.Stubs.Hash("")}
	for _, name := range c.Catalogue.Names() {
		for _, skill := range c.Find(name).Parts() {
			if !skill.RoutedOnly() {
				basis = append(basis, skill.Content(), c.Stubs.Hash(skill.Name))
			}
		}
	}
	cases := slices.Clone(c.Cases)
	record.SortCases(cases) // as Run does, so that it makes no difference whether Run was called
	for _, one := range slices.Concat(cases, c.Drills) {
		if one.Task != nil {
			basis = append(basis, one.Task.Hash)
		}
	}
	return hash.Of(basis)
}

// Moved opens the same project, with the same flags, in a copy of its tree.
// move maps a path to its place in the copy. The MCP servers are the original's, so none starts twice.
func (p *Project) Moved(move func(string) string) (*Project, error) {
	flags := p.flags
	flags.Config, flags.SystemPrompt = move(p.Dir), move(flags.SystemPrompt)
	if p.File != "" && len(existing("", move(p.File))) > 0 {
		flags.Config = move(p.File)
	}
	if flags.Baseline != None {
		flags.Baseline = move(flags.Baseline)
	}
	for _, paths := range []*[]string{&flags.Skills, &flags.Cases} {
		*paths = slices.Clone(*paths)
		for i, path := range *paths {
			(*paths)[i] = move(path)
		}
	}
	moved, err := open(flags, p.getenv, move)
	if moved != nil {
		moved.servers = p.servers
	}
	return moved, err
}

// BaselineByFlag reports whether --baseline was given, so that the project file may name another.
func (p *Project) BaselineByFlag() bool { return p.flags.Baseline != "" }
