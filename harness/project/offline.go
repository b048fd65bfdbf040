package project

import (
	"slices"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Offline is what can be known of a project with no server started and nothing fetched.
type Offline struct {
	*Contents // its Cases include the drills
	Errors    problem.List
	// Unread names the sources of the skills that the catalogue lacks.
	Unread []string
}

// Owns reports whether a skill is the project's to mend, unlike a shared or a released one.
func (o *Offline) Owns(skill *skills.Skill) bool { return o.project.Owns(skill) }

// Owns is that of Offline, for a project that has fetched its shared skills.
func (p *Project) Owns(skill *skills.Skill) bool {
	holdsSkill := func(dir string) bool { return visibleIn(dir, skill.Source.Path) }
	return !skill.Kept && !slices.ContainsFunc(p.sharedPaths, holdsSkill)
}

// LoadOffline is Load without Connect. While some skills are unread, it takes any unknown name for one of theirs.
func (p *Project) LoadOffline() *Offline {
	local, unread := *p, []string(nil)
	if p.HasServers() {
		unread = append(unread, "the tools of the MCP servers")
	}
	if p.HasSharedSkills() {
		paths, absent := p.shared().Present()
		for _, source := range absent {
			unread = append(unread, "the shared skills of "+source.String())
		}
		local.sharedPaths = paths
	}
	local.partial = len(unread) > 0
	contents, err := local.Load()
	contents.Cases = append(contents.Cases, contents.Drills...)
	mayBeUnread := func(one problem.Problem) bool { return local.partial && one.Kind == problem.UnknownSkill }
	return &Offline{Contents: contents, Errors: slices.DeleteFunc(problem.Of(err), mayBeUnread), Unread: unread}
}
