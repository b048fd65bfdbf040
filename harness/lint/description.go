package lint

import (
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/skills"
)

func descriptionRules() []Rule {
	return []Rule{
		{
			ID: "says-nothing", Severity: Warning, check: eachSkill(checkSaysSomething),
			Finds: "A description with no subject, such as \"Use when needed.\", or a placeholder",
			Fix:   "say what the skill does, and for which requests",
		},
		{
			ID: "claims-everything", Severity: Warning, check: eachSkill(checkClaims),
			Finds: "A description that claims every request",
			Fix:   "name the requests that it is for; what must always apply belongs in the project's instructions",
		},
		{
			ID: "forbids-itself", Severity: Warning, check: eachSkill(checkForbids),
			Finds: "A description that forbids any use of the skill",
			Fix:   "say when to use it, or else remove it or set disable-model-invocation: true",
		},
		{
			ID: "no-when", Severity: Warning, check: eachSkill(checkWhen),
			Finds: "A description that does not say when to use the skill, which has no examples or triggers either",
			Fix:   `add a sentence such as "Use when the user asks ..." or "当用户……时使用"`,
		},
		{
			ID: "no-when-not", Severity: Warning, Off: true, check: eachSkill(checkWhenNot),
			Finds: "Any description that does not say when not to use the skill",
			Fix:   `add a sentence such as "Not for ..." or "不适用于……"`,
		},
	}
}

func checkSaysSomething(skill *skills.Skill, r report) {
	if isJudged(skill) && !isShownByExample(skill) && saysNothing(skill.Description) {
		r.skill(skill, descriptionAt(skill), "the description of %s says nothing to choose it by: %.80q",
			skill.Name, skill.Description)
	}
}

func checkClaims(skill *skills.Skill, r report) {
	if claim := claimOfEverything(skill.Description); claim != "" && !skill.Hidden {
		r.skill(skill, descriptionAt(skill), "the description of %s claims every request: %q", skill.Name, claim)
	}
}

func checkForbids(skill *skills.Skill, r report) {
	if ban := banOnItself(skill.Description); ban != "" && !skill.Hidden {
		r.skill(skill, descriptionAt(skill), "the description of %s forbids its own use: %q", skill.Name, ban)
	}
}

func isShownByExample(skill *skills.Skill) bool {
	return len(skill.Examples)+len(skill.Keywords) > 0 || skill.Manifest != nil && len(skill.Manifest.Patterns) > 0
}

func checkWhen(skill *skills.Skill, r report) {
	if !isJudged(skill) || isShownByExample(skill) || skill.Field("when_to_use").Value != nil {
		return
	}
	if !saysWhen(skill.Description) && !saysNothing(skill.Description) { // the latter has a finding of its own
		r.skill(skill, descriptionAt(skill), "the description of %s does not say when to use it", skill.Name)
	}
}

func checkWhenNot(skill *skills.Skill, r report) {
	if isJudged(skill) && !saysWhenNot(skill.Description) {
		r.skill(skill, descriptionAt(skill), "the description of %s does not say when not to use it", skill.Name)
	}
}

// isJudged leaves an empty description to the loader.
func isJudged(skill *skills.Skill) bool {
	return !skill.Hidden && skill.Description != "" && isEnglishOrChinese(skill.Description)
}

// isEnglishOrChinese goes by script, so another language in Latin letters passes for English.
func isEnglishOrChinese(text string) bool {
	known, other := 0, 0
	for _, r := range text {
		if r < utf8.RuneSelf && unicode.IsLetter(r) || isHan(r) {
			known++
		} else if unicode.IsLetter(r) {
			other++
		}
	}
	return other*4 <= known
}
