package breaking

import (
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/expr"
	"github.com/skilldrill/skilldrill/skills"
)

// conduct compares what two versions promise beyond their schemas.
func conduct(before, after *workflow.Skill) []Change {
	if before.Manifest == nil {
		return nil // it could only be routed to, so nothing relies on how it runs
	}
	if after.Manifest == nil || hasExecutor(before) && !hasExecutor(after) {
		return []Change{{Path: "executor", What: "is gone, so the skill cannot be executed", Breaking: true}}
	}
	found := slices.Concat(
		members("side_effects", sideEffects(before), sideEffects(after), true),
		members("requires", before.Manifest.Requires, after.Manifest.Requires, true),
		members("validation_rules", inputRules(before), inputRules(after), true),
		members("validation_rules", outputRules(before), outputRules(after), false),
	)
	if was, now := widestScope(before), widestScope(after); was != now {
		found = append(found, Change{Path: "auth.scope", What: fmt.Sprintf("was %s, and is now %s", was, now), Breaking: width(now) > width(was)})
	}
	switch was, now := retriesSafely(before), retriesSafely(after); {
	case was && !now:
		found = append(found, Change{Path: "runtime.retry_policy", What: "is no longer safe_retry", Breaking: true})
	case now && !was:
		found = append(found, Change{Path: "runtime.retry_policy", What: "is now safe_retry"})
	}
	return found
}

// members compares two lists, in which either gaining or losing a member breaks.
func members(path string, was, now []string, gainBreaks bool) (found []Change) {
	all := slices.Concat(was, now)
	slices.Sort(all)
	for _, member := range slices.Compact(all) {
		if !slices.Contains(was, member) {
			found = append(found, Change{Path: path, What: fmt.Sprintf("now has %q", member), Breaking: gainBreaks})
		} else if !slices.Contains(now, member) {
			found = append(found, Change{Path: path, What: fmt.Sprintf("no longer has %q", member), Breaking: !gainBreaks})
		}
	}
	return found
}

func hasExecutor(skill *workflow.Skill) bool { return skill.Executor != nil || skill.Inner != nil }

func retriesSafely(skill *workflow.Skill) bool {
	return skill.Manifest.Runtime.RetryPolicy == skills.SafeRetry
}

// sideEffects are those of a workflow's steps too.
func sideEffects(skill *workflow.Skill) (all []string) {
	for _, part := range skill.Parts() {
		all = append(all, part.Manifest.SideEffects...)
	}
	return all
}

func widestScope(skill *workflow.Skill) skills.Scope {
	return slices.MaxFunc(skill.Parts(), func(a, b *workflow.Skill) int { return width(a.Scope) - width(b.Scope) }).Scope
}

func width(scope skills.Scope) int {
	return slices.Index([]skills.Scope{skills.ScopeReadOnly, skills.ScopeSandbox, skills.ScopeWrite, skills.ScopeProduction}, scope)
}

func outputRules(skill *workflow.Skill) []string {
	return slices.DeleteFunc(slices.Clone(skill.Manifest.BusinessRules), func(rule string) bool {
		return !slices.ContainsFunc(skill.OutputRules(), func(e *expr.Expr) bool { return e.String() == rule })
	})
}

func inputRules(skill *workflow.Skill) []string {
	onOutput := outputRules(skill)
	return slices.DeleteFunc(slices.Clone(skill.Manifest.BusinessRules), func(rule string) bool { return slices.Contains(onOutput, rule) })
}
