package lexical

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	sentenceEnd = lazy.Regexp(`[.!?;](?:\s|$)|[。！？；]|\n\s*(?:\n|[-*]\s)`)

	// refusal opens a statement of what a skill is not for. A "not" inside a clause is none: "use
	// when the build does not start" says what the skill is for.
	refusal = lazy.Regexp(
		`(?:^|[,(:—]|\s-|\bbut)\s*(?:(?:it |this skill )?does(?: not|n['’]t)|not|never|except|unlike|distinct from)\s` +
			`|\b(?:not (?:\w+ )?for|(?:do not|don['’]t|never) (?:use|trigger|invoke|call))\b` +
			`|不(?:适用|適用|用于|用於|适合|適合|负责|負責|处理|處理|包括|包含|支持|支援)|(?:不要|请勿|請勿)使?用`)

	// referral captures a word that may be the name of the skill to use instead.
	referral = lazy.Regexp(
		`(?:\b(?:use|see|try|prefer|call)\s+(?:the\s+)?|[用见見]\s*)[\x60'"「“]?([a-z0-9]+(?:[-_.:][a-z0-9]+)*)`)

	// condition opens the part of a sentence that says when a referral holds.
	condition = lazy.Regexp(`(?:^|[,，(（])\s*(?:(?:for|to|if|when)\s|如果|如需|若)`)
)

// claims returns the sentences of a description without the clauses that say what the skill is not
// for ("Not for X", "For X, use other-skill"), whose words would draw the very requests that they
// turn away. isOtherSkill is asked about lower-case names.
func (m Memory) claims(description string, isOtherSkill func(name string) bool) (kept []string) {
	for _, s := range m.sentences.of(description, func() []sentence { return sentencesOf(description) }) {
		end := s.refusalAt
		if i := slices.IndexFunc(s.referrals, func(r pointer) bool { return isOtherSkill(r.name) }); i >= 0 {
			end = min(end, clauseStart(lowerASCII(s.text[:s.referrals[i].at])))
		}
		kept = append(kept, s.text[:end])
	}
	return kept
}

// A sentence has the places at which it may begin to turn requests away.
type sentence struct {
	text      string
	refusalAt int // its length if it has no refusal
	referrals []pointer
}

// A pointer sends requests elsewhere, if its name is another skill's.
type pointer struct {
	name string
	at   int
}

func sentencesOf(description string) (all []sentence) {
	for _, text := range sentenceEnd().Split(description, -1) {
		s, lower := sentence{text: text, refusalAt: len(text)}, lowerASCII(text)
		if at := refusal().FindStringIndex(lower); at != nil {
			s.refusalAt = at[0]
		}
		for _, at := range referral().FindAllStringSubmatchIndex(lower, -1) {
			s.referrals = append(s.referrals, pointer{lower[at[2]:at[3]], at[0]})
		}
		all = append(all, s)
	}
	return all
}

// clauseStart returns where a referral's clause begins, given the words before the referral.
func clauseStart(before string) int {
	if opening := condition().FindStringIndex(before); opening != nil {
		return opening[0]
	}
	return max(0, strings.LastIndexAny(before, ",，(（"))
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
