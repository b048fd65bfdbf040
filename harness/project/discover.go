package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

const skillFolders = "skills .claude/skills .agents/skills .github/skills"

// SkillPaths are the paths that were named, or else the usual places that exist.
func (p *Project) SkillPaths() []string {
	if len(p.Skills) > 0 {
		return p.Skills
	}
	paths := existing(p.Dir, append(strings.Fields(skillFolders), "skills.yaml", "skills.yml", "skills.json", "SKILL.md")...)
	return slices.DeleteFunc(paths, func(path string) bool { return !skills.Holds(path) })
}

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
	tree, unreadable, unsound := p.readLibrary()
	library, unsound := p.onTrial(tree, unsound)
	unreadable.Add(problem.Position{}, unsound)
	return library, unreadable.Err()
}

// readLibrary reads the project's own files, and adds the tools that Connect found.
// Its error is of workflows that do not fit their skills, which other versions may mend.
func (p *Project) readLibrary() (*workflow.Library, problem.List, error) {
	var problems problem.List
	problems.Add(problem.Position{}, p.checkSharedOpen())
	paths := slices.Concat(p.SkillPaths(), p.sharedPaths)
	if len(paths) == 0 && !p.HasServers() {
		problems.Addf(problem.Position{}, "no skills in %s; name them with --skills, or start with `skilldrill init`", strings.ReplaceAll(skillFolders, " ", "/, ")+"/")
		return &workflow.Library{Catalogue: &skills.Catalogue{}}, problems, nil
	}
	catalogue, err := skills.Load(paths...)
	problems.Add(problem.Position{}, err)
	problems.Add(problem.Position{}, p.servers.AddTools(catalogue))
	library, mistakes := workflow.Load(catalogue, p.Tasks.policy(), p.workflowPaths()...)
	problems = slices.Concat(problems, library.Unreadable, p.checkServerNames(library))
	for _, name := range p.Neutral {
		if catalogue.Find(name) == nil {
			problems.Addf(p.at("neutral_skills", false), "neutral skill %q does not exist%s", name, problem.Suggest(name, catalogue.Names()))
		}
	}
	if len(catalogue.Skills) == 0 && len(problems) == 0 {
		problems.Addf(p.at("mcp_servers", false), "no skills: the MCP servers list no tools")
	} else if len(problems) == 0 && !slices.ContainsFunc(catalogue.Skills, func(s *skills.Skill) bool { return !s.Hidden }) {
		problems.Addf(problem.Position{}, "every skill is hidden from routing")
	}
	return library, problems, mistakes
}

// visibleIn reports whether path is dir, or lies below it under no name that begins with a dot.
func visibleIn(dir, path string) bool {
	dir, _ = filepath.Abs(dir)
	path, _ = filepath.Abs(path)
	relative, err := filepath.Rel(dir, path)
	return err == nil && (relative == "." || !strings.Contains("/"+filepath.ToSlash(relative), "/."))
}
