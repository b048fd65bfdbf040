package project

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// pluginScope is what --plugin leaves out. Its zero value leaves out nothing.
type pluginScope struct {
	others map[string][]*workflow.Skill // the names of the other skills, each with no version
	own    []string                     // the folders of the plugin and of its skills
	rest   []string                     // those of the other plugins and skills
	real   realpath.Cache
}

// scopeOf divides the whole catalogue, which is read first so that other plugins' labels are known.
func (p *Project) scopeOf(whole *skills.Catalogue) (scope pluginScope, err error) {
	if p.Plugin == "" || len(whole.Skills) == 0 {
		return scope, nil
	}
	if known := whole.Plugins(); !slices.Contains(known, p.Plugin) {
		hint := problem.Suggest(p.Plugin, known)
		if hint == "" && len(known) > 0 {
			hint = "; the plugins with skills are " + strings.Join(known, ", ")
		}
		return scope, problem.New(p.at("plugin", p.flags.Plugin != ""), "no skill belongs to a plugin %q%s", p.Plugin, hint)
	}
	scope.others, scope.real = map[string][]*workflow.Skill{}, realpath.Cache{}
	for _, skill := range whole.Skills {
		folders := &scope.own
		if skill.Plugin != p.Plugin {
			scope.others[skill.Name], folders = nil, &scope.rest
		}
		for _, dir := range append([]string{skill.PluginDir, skill.Dir}, skill.Copies...) {
			if dir != "" {
				*folders = append(*folders, scope.real.Of(dir))
			}
		}
	}
	return scope, nil
}

func (s pluginScope) library(whole *workflow.Library) *workflow.Library {
	if len(s.others) == 0 {
		return whole
	}
	library, _ := whole.With(s.others) // its mistakes are those of the whole
	return library
}

// excludes reports whether the nearest plugin or skill that holds a file is another than those under test.
func (s pluginScope) excludes(at problem.Position) bool {
	if at.Path == "" || len(s.rest) == 0 {
		return false
	}
	for dir := s.real.Of(at.Path); dir != filepath.Dir(dir) && !slices.Contains(s.own, dir); dir = filepath.Dir(dir) {
		if slices.Contains(s.rest, dir) {
			// A plugin at the top of the project holds the project's own files too.
			return FileIn(dir) == "" && !slices.ContainsFunc(s.own, func(own string) bool { return visibleIn(dir, own) })
		}
	}
	return false
}

// problems drops what is wrong with the files of other plugins.
func (s pluginScope) problems(all problem.List) problem.List {
	return slices.DeleteFunc(slices.Clone(all), func(one problem.Problem) bool { return s.excludes(one.At) })
}

func (s pluginScope) passedOver(whole *skills.Catalogue) (passed problem.List) {
	for name := range s.others {
		passed.Addf(whole.Find(name).Source, "not a skill of the plugin under test")
	}
	return passed
}

// cases keeps those that still ask something of the plugin, without the labels of other skills.
func (s pluginScope) cases(all []golden.Case) (kept []golden.Case) {
	if len(s.others) == 0 {
		return all
	}
	isOther := func(name string) bool { _, found := s.others[name]; return found }
	for _, c := range all {
		if c.Task != nil {
			if !isOther(c.Task.Target) {
				kept = append(kept, c)
			}
			continue
		}
		expect, not := slices.DeleteFunc(slices.Clone(c.Expect), isOther), slices.DeleteFunc(slices.Clone(c.Not), isOther)
		namesOwn := slices.ContainsFunc(slices.Concat(expect, not), func(name string) bool { return name != skills.NoSkill })
		switch {
		case c.All && len(expect) < len(c.Expect), slices.ContainsFunc(c.Borrowed, isOther):
		case namesOwn, len(expect) > 0 && !s.excludes(c.Source):
			c.Expect, c.Not = expect, not
			kept = append(kept, c)
		}
	}
	return kept
}
