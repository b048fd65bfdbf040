package lint

import (
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/skills"
)

func descriptionRules() []Rule {
	return []Rule{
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

func checkWhen(skill *skills.Skill, r report) {
	shownByExample := len(skill.Examples)+len(skill.Keywords) > 0 || skill.Manifest != nil && len(skill.Manifest.Patterns) > 0
	if isJudged(skill) && !shownByExample && skill.Field("when_to_use").Value == nil && !saysWhen(skill.Description) {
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
