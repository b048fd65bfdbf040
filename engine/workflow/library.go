package workflow

import (
	"path/filepath"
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
	withdrawn map[string]bool // the names that With left with no version
	stored    bool            // its versions are those that a stored task started with
	// Unreadable are the mistakes that kept a workflow file from being read whole.
	Unreadable problem.List
	disk       diskCache

	mu       sync.Mutex
	skills   map[*skills.Skill]*Skill
	alone    map[*Skill]*Workflow
	opening  []string     // the composite skills being compiled, outermost first
	problems problem.List // found while compiling them
	pinned   map[string]bool
}

// Load reads the workflow files at each path, and adds each to the catalogue as a composite skill.
// Its error is a problem.List of every mistake; the library is never nil.
func Load(catalogue *skills.Catalogue, policy Policy, paths ...string) (*Library, error) {
	l := newLibrary(catalogue, policy)
	var seen []string
	for _, path := range paths {
		for _, file := range files(path, false, &l.Unreadable) {
			if slices.Contains(seen, filepath.Clean(file)) {
				continue
			}
			seen = append(seen, filepath.Clean(file))
			if skill, written := readFile(file, &l.Unreadable); skill != nil && skill.Name != "" {
				l.Unreadable.Add(skill.Source, catalogue.Add(skill))
				l.bodies[skill] = written
			}
		}
	}
	return l, l.compileAll()
}

func newLibrary(catalogue *skills.Catalogue, policy Policy) *Library {
	return &Library{
		Catalogue: catalogue, policy: policy, pinned: map[string]bool{},
		bodies: map[*skills.Skill]*body{}, skills: map[*skills.Skill]*Skill{}, alone: map[*Skill]*Workflow{},
	}
}

// compileAll leaves an older kept version until a step asks for it, since nobody can mend one.
func (l *Library) compileAll() error {
	for _, name := range l.Catalogue.Names() {
		for i, version := range l.Catalogue.Versions(name) {
			if (i == 0 || !version.Kept) && (l.bodies[version] != nil || version.Manifest != nil && version.Manifest.Executor != nil) {
				l.open(version)
			}
		}
	}
	return slices.Concat(l.Unreadable, l.problems).Err()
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

// Withdrawn reports whether a rollback has left a name with no version to run.
func (l *Library) Withdrawn(name string) bool { return l.withdrawn[name] }

// Workflows returns the names of the composite skills.
func (l *Library) Workflows() []string {
	return slices.DeleteFunc(l.Catalogue.Names(), func(name string) bool { return l.Find(name).Inner == nil })
}

// matching returns the preferred version that meets a constraint, or nil.
func (l *Library) matching(name string, constraint *semver.Constraints) *skills.Skill {
	for _, skill := range l.Catalogue.Versions(name) {
		if Meets(skill.Version, constraint) {
			return skill
		}
	}
	return nil
}

// Meets reports whether a version meets a constraint, which may be nil.
func Meets(written string, constraint *semver.Constraints) bool {
	version, err := semver.NewVersion(written)
	return constraint == nil || err == nil && constraint.Check(version)
}

// open compiles a skill once. Mistakes in its executor or steps go to l.problems; those that
// matter only if it is executed, such as a rule in prose, stay with the skill.
func (l *Library) open(source *skills.Skill) *Skill {
	if skill := l.skills[source]; skill != nil {
		return skill
	}
	skill := &Skill{Skill: source, body: l.bodies[source], disk: &l.disk}
	skill.content = sync.OnceValue(skill.hashContent)
	l.skills[source] = skill
	skill.Contract, skill.Unrunnable = skills.NewContract(source)
	if source.Manifest == nil {
		skill.Unrunnable.Addf(source.Source, "%s can be routed to but not executed: it has no manifest with an executor", source.Name)
		return skill
	}
	skill.Executor, skill.mistakes = executor.Parse(source)
	skill.Scope = scopeOf(source.Manifest, skill.Executor)
	if effects := source.Manifest.SideEffects; len(effects) > 0 && skill.Scope != skills.ScopeWrite && skill.Scope != skills.ScopeProduction {
		skill.Unrunnable.Addf(source.Source, "%s has side effects (%s), so its scope must be write or production, not %s", source.Name, strings.Join(effects, ", "), skill.Scope)
	}

	l.opening = append(l.opening, source.Name)
	switch written := l.bodies[source]; {
	case written != nil:
		l.problems = append(l.problems, skill.Unrunnable...)
		skill.Inner, skill.mistakes = l.compile(source.Name, written, skill, nil)
	case skill.Executor == nil && len(skill.mistakes) == 0:
		skill.Unrunnable.Addf(source.Source, "%s can be routed to but not executed: its manifest has no executor", source.Name)
	case skill.Executor != nil && skill.Executor.Kind == executor.Workflow:
		l.wrap(skill)
	}
	l.opening = l.opening[:len(l.opening)-1]
	l.problems = append(l.problems, skill.mistakes...)
	return skill
}

// wrap gives a skill the steps of the workflow that its executor names, under that workflow's own rules.
func (l *Library) wrap(skill *Skill) {
	name, at := skill.Executor.Workflow, skill.Executor.At
	inner := l.part("executor", name, at, nil, &skill.mistakes)
	if inner == nil {
		return
	}
	if inner.Inner == nil {
		skill.mistakes.Addf(at, "%s is not a workflow", name)
		return
	}
	for _, required := range inner.Manifest.Requires {
		if !slices.Contains(skill.Manifest.Requires, required) {
			skill.mistakes.Addf(at, "%s must come after %s, so %s must require that too", name, required, skill.Name)
		}
	}
	if skill.Inner = inner.Inner; inner.guarded() || l.bodies[inner.Skill] == nil {
		skill.Inner = l.singleStep(inner)
	}
}

// part opens a skill for use within another. It returns nil, and says why, if that cannot be.
func (l *Library) part(user, name string, at problem.Position, constraint *semver.Constraints, problems *problem.List) *Skill {
	source := l.matching(name, constraint)
	l.pinned[name] = l.pinned[name] || constraint != nil
	switch {
	case l.withdrawn[name]:
		problems.Addf(at, "%s: no version of %s is released", user, name)
	case l.Catalogue.Find(name) == nil:
		hint := problem.Suggest(name, l.Catalogue.Names())
		problems.Add(at, problem.NewUnknownSkill(at, name, "%s: unknown skill %q%s", user, name, hint))
	case source == nil:
		var versions []string
		for _, version := range l.Catalogue.Versions(name) {
			versions = append(versions, version.Version)
		}
		problems.Addf(at, "%s: no version of %s meets %s; there is %q", user, name, constraint, strings.Join(versions, ", "))
	case slices.Contains(l.opening, name):
		problems.Addf(at, "%s: cycle of workflows: %s -> %s", user, strings.Join(l.opening[slices.Index(l.opening, name):], " -> "), name)
	default:
		skill := l.open(source)
		if len(skill.Unrunnable) > 0 {
			problems.Addf(at, "%s: %s cannot be executed; see %s", user, name, skill.Unrunnable[0].At)
		}
		*problems = slices.Concat(*problems, skill.Unrunnable, skill.mistakes)
		return skill
	}
	return nil
}

// Alone returns the workflow that runs a skill on the task's input: a workflow file's own steps, or a
// single step. With tested set, required predecessors are waived, since the case supplies the input.
func (l *Library) Alone(skill *Skill, tested bool) (*Workflow, error) {
	if err := skill.Runnable(); err != nil {
		return nil, err
	}
	if required := skill.Manifest.Requires; len(required) > 0 && !tested {
		return nil, problem.New(skill.Source, "%s must come after %s, so it cannot run alone", skill.Name, strings.Join(required, ", "))
	}
	if l.bodies[skill.Skill] != nil && !skill.guarded() {
		return skill.Inner, nil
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
	if err := append(problems, mistakes...).Err(); err != nil {
		return nil, err
	}
	return plan, nil
}
