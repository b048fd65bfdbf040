package project

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Lint is the project's settings for lint, which checks the names in them.
type Lint struct {
	LintSwitches
	Skills map[string]LintSwitches `json:"skills"`
	Budget string                  `json:"budget"`
}

// LintSwitches turn rules off and on.
type LintSwitches struct {
	Disable []string `json:"disable"`
	Enable  []string `json:"enable"`
}

// LintAt finds a setting of lint in the project file. Each step is a key, or an item of a list.
func (p *Project) LintAt(steps ...string) problem.Position {
	node, at := p.root, problem.Position{}
	for _, step := range append([]string{"lint"}, steps...) {
		if node == nil {
			break
		}
		if i := slices.IndexFunc(node.Fields, func(field document.Field) bool { return strings.EqualFold(field.Key, step) }); i >= 0 {
			node, at = node.Fields[i].Value, node.Fields[i].At
		} else if i := slices.IndexFunc(node.Items, func(item *document.Node) bool { return item.Text == step }); i >= 0 {
			node, at = node.Items[i], node.Items[i].At
		}
	}
	return at
}

// Offline is what can be known of a project with no server started and nothing fetched.
type Offline struct {
	Catalogue        *skills.Catalogue
	Library          *workflow.Library
	Stubs            *stub.Stubs // nil if they have mistakes
	Cases            []golden.Case
	PassedOver       problem.List
	Errors, Warnings problem.List
	// OtherPluginCases counts the cases that --plugin left out.
	OtherPluginCases int
	// Unread names the sources of the skills that the catalogue lacks.
	Unread []string

	sharedPaths []string
}

// Owns reports whether a skill is the project's to mend, unlike a shared or a released one.
func (o *Offline) Owns(skill *skills.Skill) bool {
	return !skill.Kept && !slices.ContainsFunc(o.sharedPaths, func(dir string) bool { return visibleIn(dir, skill.Source.Path) })
}

// LoadOffline is Load without Connect.
func (p *Project) LoadOffline() *Offline {
	local, o := *p, &Offline{}
	if p.HasServers() {
		o.Unread = append(o.Unread, "the tools of the MCP servers")
	}
	if p.HasSharedSkills() {
		paths, absent := p.shared().Present()
		for _, source := range absent {
			o.Unread = append(o.Unread, "the shared skills of "+source.String())
		}
		local.sharedPaths, o.sharedPaths = paths, paths
	}
	if len(o.Unread) > 0 {
		local.loadInPart(o)
		return o
	}
	contents, err := local.Load()
	o.Errors.Add(problem.Position{}, err)
	o.Catalogue, o.Cases, o.Warnings = contents.Catalogue, slices.Concat(contents.Cases, contents.Drills), contents.Warnings
	o.Library, o.Stubs, o.PassedOver = contents.Library, contents.Stubs, contents.PassedOver
	o.OtherPluginCases = contents.OtherPluginCases
	return o
}

// loadInPart takes any unknown name for that of an unread skill.
func (p *Project) loadInPart(o *Offline) {
	keep := func(err error) { o.Errors.Add(problem.Position{}, err) }
	catalogue, err := p.skillSearch().Load()
	keep(err)
	library, err := workflow.Load(catalogue, p.Tasks.policy(), p.workflowPaths()...)
	keep(err)
	keep(p.checkServerNames(library).Err())
	keep(p.resolveNames(catalogue).Err())
	scope, err := p.scopeOf(catalogue)
	keep(err)
	o.Stubs, err = p.LoadStubs(catalogue)
	keep(err)
	_, err = p.Models()
	keep(err)

	// A case with an unknown label is dropped, so the cases are read again with a stand-in for each.
	labels := catalogue.With(nil)
	suite, err := p.LoadCases(labels)
	var ofCases problem.List
	ofCases.Add(problem.Position{}, err)
	for _, one := range ofCases {
		if name := unknownSkillIn(one); name != "" && labels.Find(name) == nil {
			keep(labels.Add(&skills.Skill{Listing: skills.Listing{Name: name}}))
		}
	}
	if len(labels.Skills) > len(catalogue.Skills) {
		suite, err = p.LoadCases(labels)
	}
	keep(err)
	o.Errors = slices.DeleteFunc(o.Errors, func(one problem.Problem) bool { return unknownSkillIn(one) != "" })
	o.Library = scope.library(library)
	o.Catalogue, o.Cases = o.Library.Catalogue, scope.cases(suite.Cases)
	o.Errors, o.Warnings = scope.problems(o.Errors), scope.problems(slices.Concat(catalogue.Warnings, suite.Warnings))
	o.PassedOver = slices.Concat(catalogue.PassedOver, suite.PassedOver, scope.passedOver(catalogue))
	o.OtherPluginCases = len(suite.Cases) - len(o.Cases)
}

// A problem has no kind, so this goes by the loaders' words. Lint's specs hold the two together.
var unknownSkill = regexp.MustCompile(`("(?:[^"\\]|\\.)+") names no (?:skill|workflow)|(?:unknown skill|is for no skill:) ("(?:[^"\\]|\\.)+")`)

func unknownSkillIn(one problem.Problem) string {
	match := unknownSkill.FindStringSubmatch(one.Message)
	if match == nil {
		return ""
	}
	name, _ := strconv.Unquote(match[1] + match[2]) // it was written with %q
	return name
}

// SkillsByFlag reports whether --skills or --plugin chose the skills, so that the project file may name others.
func (p *Project) SkillsByFlag() bool { return len(p.flags.Skills) > 0 || p.Plugin != "" }
