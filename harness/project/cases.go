package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// readCaseEntries sorts what the project file has under cases into paths and mappings.
func (p *Project) readCaseEntries(entries []*document.Node) (problems problem.List) {
	for _, entry := range entries {
		switch entry.Kind {
		case document.List:
			problems.Addf(entry.At, "an item of cases must be a path or a mapping, not %s", entry.Kind)
		case document.Map:
			mapping, mistakes := golden.ParseMapping(entry)
			for i, path := range mapping.Paths {
				mapping.Paths[i] = p.resolve(path)
			}
			p.mappings, problems = append(p.mappings, mapping), append(problems, mistakes...)
		default:
			p.Cases = append(p.Cases, entry.Text)
		}
	}
	return problems
}

// loadCases is readCases for a catalogue that may have failed to load, or may lack the skills that are out of reach.
func (p *Project) loadCases(catalogue *skills.Catalogue) (*golden.Suite, error) {
	if len(catalogue.Skills) == 0 && !p.partial {
		return &golden.Suite{}, nil // every label would be one more complaint
	}
	suite, err := p.readCases(catalogue)
	if err == nil || !p.partial {
		return suite, err
	}
	// A case with an unknown label is dropped, so the cases are read again with a stand-in for each.
	labels := catalogue.With(nil)
	for _, one := range problem.Of(err) {
		if one.Kind == problem.UnknownSkill && labels.Find(one.Skill) == nil {
			_ = labels.Add(&skills.Skill{Listing: skills.Listing{Name: one.Skill}}) // the name is free
		}
	}
	return p.readCases(labels)
}

// needsNoSkills reports whether the project has no skills, and each of its cases brings its own.
// The suite and the error are then those of readCases.
func (p *Project) needsNoSkills() (*golden.Suite, bool, error) {
	if p.HasSkillPaths() || len(p.sharedPaths) > 0 || p.HasServers() || p.HasSharedSkills() {
		return nil, false, nil
	}
	suite, err := p.readCases(&skills.Catalogue{})
	needsProject := func(c golden.Case) bool { return !c.OwnCatalogue() }
	return suite, suite.BringsSkills && !slices.ContainsFunc(suite.Cases, needsProject), err
}

// readCases reads the cases that --cases names. Without that flag it reads the project's,
// or those in the usual places, and those that lie beside the skills.
func (p *Project) readCases(catalogue *skills.Catalogue) (*golden.Suite, error) {
	sources := golden.Sources{Paths: p.casePaths(), Mappings: p.mappings, Dir: p.Dir, Exclude: p.Exclusions()}
	sources.Judged = p.judgesEvals()
	if len(p.flags.Cases) == 0 {
		sources.Paths = slices.Concat(sources.Paths, p.unexcludedCases(workflow.CaseFiles(p.workflowPaths()...)))
		forReview := existing(p.Dir, golden.ModelLabelled.File(), golden.Observed.File())
		sources.Paths = append(sources.Paths, p.unexcludedCases(forReview)...)
		sources.Discover, sources.Chosen = true, len(p.Cases) > 0
		// When --skills names skills elsewhere, the current folder may be anything, such as a home folder.
		inProject := func(path string) bool { return visibleIn(p.Dir, path) }
		sources.Survey = len(catalogue.Skills) > 0 &&
			(len(p.flags.Skills) == 0 || slices.ContainsFunc(p.flags.Skills, inProject))
	}
	return sources.Load(p.revealed(catalogue))
}

func (p *Project) casePaths() []string {
	if len(p.Cases) > 0 {
		return p.Cases
	}
	usual := "golden cases.yaml cases.yml cases.json cases.jsonl cases.ndjson cases.csv cases.tsv"
	return p.unexcludedCases(existing(p.Dir, strings.Fields(usual)...))
}

func (p *Project) unexcludedCases(paths []string) []string {
	return slices.DeleteFunc(paths, func(path string) bool { return p.Exclusions().Match(path) != "" })
}

// CheckOutput refuses to write where the next run would read the output as cases, and stop at it.
func (c *Contents) CheckOutput(flag, path string) error {
	if path == "" || c.project.Exclusions().Match(path) != "" {
		return nil
	}
	places := slices.Clone(c.project.casePaths())
	for _, mapping := range c.project.mappings {
		places = append(places, mapping.Paths...)
	}
	for _, dir := range places {
		holdsSkills := slices.ContainsFunc(c.Catalogue.Skills, func(s *skills.Skill) bool { return s.Dir != "" && visibleIn(dir, s.Dir) })
		if visibleIn(dir, path) && !holdsSkills || filepath.Ext(dir) != "" && glob.Covers(dir, path) {
			return problem.New(problem.Position{}, "%s %s lies in %s, whose files are all read as cases; choose a place outside it", flag, path, dir)
		}
	}
	return nil
}

// checkLedgers finds the slips that would have an agent case count the requests of a route that is not there.
func checkLedgers(cases []golden.Case, stubs *stub.Stubs) error {
	var problems problem.List
	var names []string
	for _, route := range stubs.Routes() {
		names = append(names, route.Name)
	}
	for i := range cases {
		if task := cases[i].Task; task != nil && task.Assignment != nil {
			for _, counts := range task.Assignment.Expect.Ledger {
				if !slices.Contains(names, counts.Name) {
					problems.Addf(counts.At, "ledger: no stub has the route %q%s", counts.Name, problem.Suggest(counts.Name, names))
				}
			}
		}
	}
	return problems.Err()
}
