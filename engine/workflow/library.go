package workflow

import (
	"slices"
	"strings"
	"sync"

	"github.com/Masterminds/semver/v3"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Library is every skill and workflow of a project, ready to run. It is safe for concurrent use.
type Library struct {
	Catalogue *skills.Catalogue
	policy    Policy
	bodies    map[*skills.Skill]*body

	mu       sync.Mutex
	skills   map[*skills.Skill]*Skill
	alone    map[*Skill]*Workflow
	opening  []string     // the composite skills being compiled, outermost first
	problems problem.List // found while compiling them
}

// Load reads the workflow files at each path, and adds each to the catalogue as a composite skill.
// Its error is a problem.List of every mistake; the library is never nil.
func Load(catalogue *skills.Catalogue, policy Policy, paths ...string) (*Library, error) {
	l := &Library{Catalogue: catalogue, policy: policy, bodies: map[*skills.Skill]*body{}, skills: map[*skills.Skill]*Skill{}, alone: map[*Skill]*Workflow{}}
	var seen []string
	for _, path := range paths {
		for _, file := range files(path, false, &l.problems) {
			if slices.Contains(seen, file) {
				continue
			}
			seen = append(seen, file)
			if skill, written := readFile(file, &l.problems); skill != nil && skill.Name != "" {
				l.problems.Add(skill.Source, catalogue.Add(skill))
				l.bodies[skill] = written
			}
		}
	}
	for _, name := range catalogue.Names() {
		for _, version := range catalogue.Versions(name) {
			if l.bodies[version] != nil || version.Manifest != nil && version.Manifest.Executor != nil {
				l.open(version)
			}
		}
	}
	return l, l.problems.Err()
}

// Find returns the highest version of a skill or workflow, or nil.
func (l *Library) Find(name string) *Skill {
	l.mu.Lock()
	defer l.mu.Unlock()
	if found := l.Catalogue.Find(name); found != nil {
		return l.open(found)
	}
	return nil
}

// Workflows returns the names of the composite skills.
func (l *Library) Workflows() []string {
	return slices.DeleteFunc(l.Catalogue.Names(), func(name string) bool { return l.Find(name).Inner == nil })
}

// matching returns the highest version that meets a constraint, or nil.
func (l *Library) matching(name string, constraint *semver.Constraints) *skills.Skill {
	for _, skill := range l.Catalogue.Versions(name) {
		if version, err := semver.NewVersion(skill.Version); constraint == nil || err == nil && constraint.Check(version) {
			return skill
		}
	}
	return nil
}

// open compiles a skill once. Mistakes in its executor or steps go to l.problems; those that
// matter only if it is executed, such as a rule in prose, stay with the skill.
func (l *Library) open(source *skills.Skill) *Skill {
	if skill := l.skills[source]; skill != nil {
		return skill
	}
	skill := &Skill{Skill: source, files: sync.OnceValue(source.FilesDigest)}
	l.skills[source] = skill
	skill.Contract, skill.Unrunnable = skills.NewContract(source)
	if source.Manifest == nil {
		skill.Unrunnable.Addf(source.Source, "%s can be routed to but not executed: it has no manifest with an executor", source.Name)
		return skill
	}
	var problems problem.List
	skill.Executor, problems = executor.Parse(source)
	l.problems = append(l.problems, problems...)
	skill.Scope = scopeOf(source.Manifest, skill.Executor)
	if effects := source.Manifest.SideEffects; len(effects) > 0 && skill.Scope != skills.ScopeWrite && skill.Scope != skills.ScopeProduction {
		skill.Unrunnable.Addf(source.Source, "%s has side effects (%s), so its scope must be write or production, not %s", source.Name, strings.Join(effects, ", "), skill.Scope)
	}

	l.opening = append(l.opening, source.Name)
	defer func() { l.opening = l.opening[:len(l.opening)-1] }()
	switch written := l.bodies[source]; {
	case written != nil:
		l.problems = append(l.problems, skill.Unrunnable...)
		skill.Inner, problems = l.compile(source.Name, written, skill, nil)
		l.problems = append(l.problems, problems...)
	case skill.Executor == nil && len(problems) == 0:
		skill.Unrunnable.Addf(source.Source, "%s can be routed to but not executed: its manifest has no executor", source.Name)
	case skill.Executor != nil && skill.Executor.Kind == executor.Workflow:
		name, at := skill.Executor.Workflow, skill.Executor.At
		if inner := l.part(name, at, nil, &l.problems); inner != nil && inner.Inner == nil {
			l.problems.Addf(at, "%s is not a workflow", name)
		} else if inner != nil {
			skill.Inner = inner.Inner
		}
	}
	return skill
}

// part opens a skill for use within another. It returns nil, and says why, if that cannot be.
func (l *Library) part(name string, at problem.Position, constraint *semver.Constraints, problems *problem.List) *Skill {
	source := l.matching(name, constraint)
	switch {
	case l.Catalogue.Find(name) == nil:
		problems.Addf(at, "unknown skill %q%s", name, problem.Suggest(name, l.Catalogue.Names()))
	case source == nil:
		var versions []string
		for _, version := range l.Catalogue.Versions(name) {
			versions = append(versions, version.Version)
		}
		problems.Addf(at, "no version of %s meets %s; there is %q", name, constraint, strings.Join(versions, ", "))
	case slices.Contains(l.opening, name):
		problems.Addf(at, "cycle of workflows: %s -> %s", strings.Join(l.opening[slices.Index(l.opening, name):], " -> "), name)
	default:
		skill := l.open(source)
		*problems = append(*problems, skill.Unrunnable...)
		return skill
	}
	return nil
}

// Alone returns the workflow that runs a skill on the task's input: a workflow file's own steps, or a
// single step. With tested set, required predecessors are waived, since the case supplies the input.
func (l *Library) Alone(skill *Skill, tested bool) (*Workflow, error) {
	if l.bodies[skill.Skill] != nil && (tested || len(skill.Manifest.Requires) == 0) && skill.Scope != skills.ScopeProduction && len(skill.Manifest.Locks) == 0 {
		return skill.Inner, nil
	}
	if len(skill.Unrunnable) > 0 {
		return nil, skill.Unrunnable.Err()
	}
	if required := skill.Manifest.Requires; len(required) > 0 && !tested {
		return nil, problem.New(skill.Source, "%s must come after %s, so it cannot run alone", skill.Name, strings.Join(required, ", "))
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.alone[skill] == nil {
		l.alone[skill] = l.singleStep(skill)
	}
	return l.alone[skill], nil
}

// Plan checks a model's plan exactly as a file is checked. Its steps may use only the offered skills.
// It returns nil, and no error, for a plan with no steps.
func (l *Library) Plan(text []byte, offered []string) (*Workflow, error) {
	root, err := document.ParseJSON(text, problem.Position{Path: "plan", Line: 1})
	if err != nil {
		return nil, err
	}
	if root.Get("steps") == nil || root.Get("steps").Kind != document.List {
		return nil, problem.New(root.At, `a plan is an object with a list of "steps"`)
	}
	var written body
	problems := document.Decode(root, &written)
	if len(written.Steps) == 0 {
		return nil, problems.Err()
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	plan, mistakes := l.compile("plan", &written, nil, offered)
	return plan, append(problems, mistakes...).Err()
}
