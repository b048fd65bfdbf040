package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

func (p *Project) skillSearch() skills.Search {
	return skills.Search{
		Root: p.Dir, Paths: p.Skills, Shared: p.sharedPaths, Exclude: p.Exclusions(),
		Plugin: p.Plugin, KeepShort: p.releasedNames(), Thorough: p.thorough,
	}
}

// HasSkillPaths reports whether paths of skills were named, or hosts would find skills in the project's folder.
func (p *Project) HasSkillPaths() bool { return p.skillSearch().HasPlaces() }

// workflowPaths leaves the project's workflows out when --skills names other skills than those they run.
func (p *Project) workflowPaths() []string {
	if len(p.Workflows) > 0 || len(p.flags.Skills) > 0 && !slices.ContainsFunc(p.flags.Skills, func(path string) bool { return visibleIn(p.Dir, path) }) {
		return p.Workflows
	}
	return existing(p.Dir, "workflows")
}

// LoadLibrary returns what runs and drills test: the project's own skills and workflows, with the
// released versions that a constraint or --use asks for. The library is never nil; see skills.Load.
func (p *Project) LoadLibrary() (*workflow.Library, error) {
	whole, scope, problems := p.loadWhole()
	return scope.library(whole), scope.problems(problems).Err()
}

// LoadRouting returns the library and the models, for routing without cases. Its error holds every mistake.
func (p *Project) LoadRouting() (*workflow.Library, []*target.Target, error) {
	whole, scope, problems := p.loadWhole()
	models, err := p.Models()
	problems = problem.Of(scope.problems(problems), err)
	if len(problems) == 0 { // tiers may name the skills that --plugin leaves out
		problems.Add(problem.Position{}, target.CheckTiers(models, whole, nil))
	}
	return scope.library(whole), models, problems.Err()
}

// loadWhole is LoadLibrary with the skills that --plugin leaves out.
func (p *Project) loadWhole() (*workflow.Library, pluginScope, problem.List) {
	own, unreadable, unsound := p.readLibrary()
	library, unsound := p.withReleased(own, unsound)
	scope, err := p.scopeOf(library.Catalogue)
	var all []*workflow.Skill
	for _, name := range library.Catalogue.Names() {
		all = append(all, library.Find(name))
	}
	return library, scope, problem.Of(unreadable, unsound, err, p.Targets().CheckSkillModels(all))
}

// readLibrary reads the project's own files, and adds the tools that Connect found.
// Its error is of workflows that do not fit their skills, which other versions may mend.
func (p *Project) readLibrary() (*workflow.Library, problem.List, error) {
	catalogue, err := p.skillSearch().Load()
	problems := problem.Of(p.checkSharedOpen(), err)
	if !p.partial {
		if len(catalogue.Skills) == 0 && err == nil && !p.HasServers() {
			problems.Addf(problem.Position{}, "%s", noSkillsMessage(catalogue))
			return &workflow.Library{Catalogue: catalogue}, problems, nil
		}
		problems = problem.Of(problems, p.servers.AddTools(catalogue))
	}
	library, mistakes := workflow.Load(catalogue, p.Tasks.policy(), p.workflowPaths()...)
	problems = slices.Concat(problems, library.Unreadable, p.checkServerNames(library), p.resolveNames(catalogue))
	if p.partial { // the other checks need every skill
		return library, problems, mistakes
	}
	for _, name := range p.Neutral {
		if _, ambiguous := catalogue.Resolve(name); ambiguous == nil && catalogue.Find(name) == nil {
			hint := problem.Suggest(name, catalogue.Names())
			problems.Addf(p.at("neutral_skills", false), "neutral skill %q does not exist%s", name, hint)
		}
	}
	if len(catalogue.Skills) == 0 && len(problems) == 0 {
		problems.Addf(p.at("mcp_servers", false), "no skills: the MCP servers list no tools")
	} else if len(problems) == 0 && !slices.ContainsFunc(p.revealed(catalogue).Skills, func(s *skills.Skill) bool { return !s.Hidden }) {
		problems.Addf(problem.Position{},
			"every skill is hidden from routing, so there is nothing to choose from; unhide at least one")
	}
	return library, problems, mistakes
}

func noSkillsMessage(catalogue *skills.Catalogue) string {
	const message = "no skills in skills/, a host's folder such as .claude/skills/, a plugin or a top-level folder"
	if len(catalogue.PassedOver) > 0 {
		return message + "; `skilldrill list` says what was passed over, and --skills names a path"
	}
	return message + "; name them with --skills, or start with `skilldrill init`"
}

// visibleIn reports whether path is dir, or lies below it under no name that begins with a dot.
func visibleIn(dir, path string) bool {
	relative, err := filepath.Rel(realpath.Absolute(dir), realpath.Absolute(path))
	return err == nil && (relative == "." || !strings.Contains("/"+filepath.ToSlash(relative), "/."))
}
