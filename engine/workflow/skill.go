package workflow

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Skill is a skill as the engine runs it.
type Skill struct {
	*skills.Skill
	*skills.Contract
	Executor *executor.Spec // nil for a workflow file
	Inner    *Workflow      // of a composite skill
	// Scope is the declared one, or what an undeclared one must be taken for.
	Scope skills.Scope
	// Unrunnable says why the skill can be routed to but not executed.
	Unrunnable problem.List

	mistakes problem.List // in its executor or steps, which Load has reported
	disk     *diskCache
	content  func() contentHashes
	body     *body // of a workflow file
}

// Runnable returns nil, or why the skill cannot be executed.
func (s *Skill) Runnable() error { return slices.Concat(s.Unrunnable, s.mistakes).Err() }

// guarded reports whether the skill has rules that only a step that calls it can hold.
func (s *Skill) guarded() bool { return s.Scope == skills.ScopeProduction || len(s.Manifest.Locks) > 0 }

// Writes reports whether the skill itself has side effects.
func (s *Skill) Writes() bool {
	return s.Inner == nil && (s.Scope == skills.ScopeWrite || s.Scope == skills.ScopeProduction)
}

// AsksModel reports whether the skill is a prompt.
func (s *Skill) AsksModel() bool { return s.Executor != nil && s.Executor.Kind == executor.Prompt }

// Parts returns the skill and every skill that it may run, each once.
func (s *Skill) Parts() []*Skill { return s.appendParts(nil) }

func (s *Skill) appendParts(parts []*Skill) []*Skill {
	if s == nil || slices.Contains(parts, s) {
		return parts
	}
	if parts = append(parts, s); s.Inner != nil {
		parts = s.Inner.Contract.appendParts(parts) // the workflow file that a manifest names
		for _, step := range s.Inner.Steps {
			parts = step.Skill.appendParts(parts)
		}
	}
	return parts
}

// scopeOf holds that undeclared is not harmless.
func scopeOf(manifest *skills.Manifest, spec *executor.Spec) skills.Scope {
	switch {
	case manifest.Scope != "":
		return manifest.Scope
	case len(manifest.SideEffects) > 0:
		return skills.ScopeProduction
	case spec.IsProgram():
		return skills.ScopeSandbox
	case spec == nil, spec.Kind == executor.Prompt, spec.Kind == executor.Transform, spec.Kind == executor.Workflow:
		return skills.ScopeReadOnly // a composite skill's parts keep their own scopes
	default:
		return skills.ScopeProduction
	}
}
