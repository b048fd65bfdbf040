package lint

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/skills"
)

func contractRules() []Rule {
	return []Rule{
		{
			ID: "no-business-rule", Severity: Warning, check: eachManifest(checkHasRule),
			Finds: "No business rule, for an output of several figures or an unbounded one",
			Fix:   `add one under validation_rules.business, such as "output.total >= 0"; a schema lets wrong figures through`,
		},
		{
			ID: "business-rule", Severity: Warning, check: eachManifest(checkRulesCompile),
			Finds: "A business rule that is not CEL, or reads an undeclared field", Fix: "correct it; until then the skill cannot be executed",
		},
		{
			ID: "unsafe-retry", Severity: Warning, check: eachManifest(checkRetry),
			Finds: "Side effects, or the scope write, with safe_retry",
			Fix:   "use no_auto_retry; if the backend honours Idempotency-Key, switch this rule off for the skill",
		},
		{
			ID: "effect-scope", Severity: Warning, check: eachManifest(checkScope),
			Finds: "Side effects under the scope read_only or sandbox", Fix: "declare the scope write or production; until then the skill cannot be executed",
		},
	}
}

func eachManifest(check func(*skills.Skill, report)) func(*subject, report) {
	return eachSkill(func(skill *skills.Skill, r report) {
		if skill.Manifest != nil {
			check(skill, r)
		}
	})
}

func checkHasRule(skill *skills.Skill, r report) {
	// An imported tool has no place for a rule, and a workflow's figures are checked by its steps' skills.
	field := skill.Field("output_schema", "outputs")
	if field.Value == nil || len(skill.Manifest.BusinessRules) > 0 || skill.Field("steps").Value != nil {
		return
	}
	_, output := skill.WrittenSchemas()
	figures := slices.DeleteFunc(partsOf(output), func(p part) bool { return !p.is("number") && !p.is("integer") })
	// A lone figure within bounds leaves a rule nothing to say.
	if len(figures) > 1 || len(figures) == 1 && !slices.ContainsFunc([]string{"minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum", "enum"},
		func(bound string) bool { return figures[0].Get(bound) != nil }) {
		r.skill(skill, field.At, "%s returns figures, such as %s, and has no business rule", skill.Name, strings.TrimSuffix("output."+figures[0].name, "."))
	}
}

func checkRulesCompile(skill *skills.Skill, r report) {
	if len(skill.Manifest.BusinessRules) == 0 {
		return
	}
	_, problems := skills.NewContract(skill)
	for _, one := range problems {
		r.skill(skill, one.At, "%s", one.Message)
	}
}

func checkRetry(skill *skills.Skill, r report) {
	manifest := skill.Manifest
	if manifest.Runtime.RetryPolicy != skills.SafeRetry {
		return
	}
	at := skill.Field("retryable").At
	if policy := skill.Field("runtime").Value.Get("retry_policy"); policy != nil {
		at = policy.At
	}
	if len(manifest.SideEffects) > 0 {
		r.skill(skill, at, "%s is safe_retry, so a retry may repeat its side effects (%s)", skill.Name, strings.Join(manifest.SideEffects, ", "))
	} else if manifest.Scope == skills.ScopeWrite {
		r.skill(skill, at, "%s is safe_retry, so a retry may repeat what it writes", skill.Name)
	}
}

func checkScope(skill *skills.Skill, r report) {
	if m := skill.Manifest; len(m.SideEffects) > 0 && (m.Scope == skills.ScopeReadOnly || m.Scope == skills.ScopeSandbox) {
		r.skill(skill, skill.Field("side_effects").At, "%s has side effects (%s), but its scope is %s", skill.Name, strings.Join(m.SideEffects, ", "), m.Scope)
	}
}
