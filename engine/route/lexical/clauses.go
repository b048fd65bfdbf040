package lexical

import (
	"regexp"
	"strings"
)

var (
	sentenceEnd = regexp.MustCompile(`[.!?;](?:\s|$)|[。！？；]|\n\s*(?:\n|[-*]\s)`)

	// refusal opens a statement of what a skill is not for. A "not" inside a clause is none: "use
	// when the build does not start" says what the skill is for.
	refusal = regexp.MustCompile(
		`(?:^|[,(:—]|\s-|\bbut)\s*(?:(?:it |this skill )?does(?: not|n['’]t)|not|never|except|unlike|distinct from)\s` +
			`|\b(?:not (?:\w+ )?for|(?:do not|don['’]t|never) (?:use|trigger|invoke|call))\b` +
			`|不(?:适用|適用|用于|用於|适合|適合|负责|負責|处理|處理|包括|包含|支持|支援)|(?:不要|请勿|請勿)使?用`)

	// referral captures a word that may be the name of the skill to use instead.
	referral = regexp.MustCompile(
		`(?:\b(?:use|see|try|prefer|call)\s+(?:the\s+)?|[用见見]\s*)[\x60'"「“]?([a-z0-9]+(?:[-_.:][a-z0-9]+)*)`)

	// condition opens the part of a sentence that says when a referral holds.
	condition = regexp.MustCompile(`(?:^|[,，(（])\s*(?:(?:for|to|if|when)\s|如果|如需|若)`)
)

// claims returns the sentences of a description without the clauses that say what the skill is not
// for ("Not for X", "For X, use other-skill"), whose words would draw the very requests that they
// turn away. isOtherSkill is asked about lower-case names.
func claims(description string, isOtherSkill func(name string) bool) []string {
	sentences := sentenceEnd.Split(description, -1)
	for i, sentence := range sentences {
		sentences[i] = sentence[:disclaimerStart(lowerASCII(sentence), isOtherSkill)]
	}
	return sentences
}

// disclaimerStart returns where the sentence begins to turn requests away, or else its length.
func disclaimerStart(sentence string, isOtherSkill func(name string) bool) int {
	start := len(sentence)
	if at := refusal.FindStringIndex(sentence); at != nil {
		start = at[0]
	}
	for _, at := range referral.FindAllStringSubmatchIndex(sentence, -1) {
		if !isOtherSkill(sentence[at[2]:at[3]]) {
			continue
		}
		before := sentence[:at[0]]
		if opening := condition.FindStringIndex(before); opening != nil {
			return min(start, opening[0])
		}
		return min(start, max(0, strings.LastIndexAny(before, ",，(（")))
	}
	return start
}

// lowerASCII keeps every byte at its offset, which strings.ToLower does not.
func lowerASCII(text string) string {
	lower := []byte(text)
	for i, b := range lower {
		if 'A' <= b && b <= 'Z' {
			lower[i] += 'a' - 'A'
		}
	}
	return string(lower)
}
