package lint

import (
	"regexp"
	"strings"
)

// These checks share one idea. A sentence made only of general words has no subject, so whatever it
// claims or forbids, it claims or forbids for every request.

var placeholder = regexp.MustCompile(`^\W*(?:(?:todo|tbd|fixme|wip|xxx+|placeholder|n/a|none)\W*(?:$|[:\]-])|` +
	`lorem ipsum|replace (?:this |me )?with (?:a |the |your )?description)`)

func saysNothing(description string) bool {
	if roles := rolesOf(description); !roles.has(subjectWord) {
		return claimOfEverything(description) == "" && banOnItself(description) == ""
	}
	const placeholderStart = 60
	return placeholder.MatchString(strings.ToLower(description[:min(len(description), placeholderStart)]))
}

// claimOfEverything returns the words that claim every request, or "".
func claimOfEverything(description string) string {
	for _, sentence := range sentencesOf(description) {
		// Only a sentence's opening can be such a claim: "For SQL, always use this skill" is none.
		opening, rest, _ := strings.Cut(strings.ReplaceAll(sentence, "，", ","), ",")
		roles := rolesOf(opening)
		if roles.hasAny(subjectWord|limiting) || roles.has(negating) && !strings.Contains(strings.ToLower(opening), "no matter") {
			continue
		}
		// What follows the comma may narrow it, as in "Use for any task, if it needs SQL".
		next, _, _ := strings.Cut(strings.TrimSpace(rest), " ")
		if rolesOf(next).hasAny(limiting|negating) && !rolesOf(rest).has(always) {
			continue
		}
		isWhole := !rolesOf(rest).hasAny(subjectWord | limiting)
		if isWhole {
			roles |= rolesOf(rest)
		}
		opensWithUse := roles.has(using) && !rolesOf(next).has(subjectWord) || strings.EqualFold(next, "including")
		if roles.has(universal|request) && (isWhole || opensWithUse) || roles.has(always|using) && isWhole {
			return strings.TrimSpace(sentence)
		}
	}
	return ""
}

// banOnItself returns the sentence that forbids any use of the skill, or "".
func banOnItself(description string) string {
	for _, sentence := range sentencesOf(description) {
		// A label before it, as in "Deprecated: do not use", sets no condition.
		for _, label := range []string{"deprecated", "obsolete", "internal", "important", "warning", "note"} {
			if len(sentence) > len(label) && strings.EqualFold(sentence[:len(label)], label) {
				sentence = strings.TrimLeft(sentence[len(label):], " :,")
			}
		}
		roles := rolesOf(sentence)
		if !roles.has(negating|using) || roles.hasAny(subjectWord|limiting|always) {
			continue
		}
		// "Do not use for simple questions" rules out only some requests.
		lower := " " + strings.ToLower(sentence) + " "
		if roles.has(universal) || !roles.has(request) && !containsAny(lower, " for ", " when ", " with ", " as ", " to ", " on ") {
			return sentence
		}
	}
	return ""
}

// sentencesOf splits at the marks that end a sentence, and at dashes. A full stop within ".NET" ends none.
func sentencesOf(text string) (sentences []string) {
	for sentence := range strings.SplitSeq(sentenceEnds.Replace(text+" "), "\n") {
		if sentence = strings.TrimSpace(sentence); sentence != "" {
			sentences = append(sentences, sentence)
		}
	}
	return sentences
}

var sentenceEnds = strings.NewReplacer(". ", "\n", "! ", "\n", "; ", "\n", " - ", "\n", "—", "\n", " – ", "\n",
	"。", "\n", "！", "\n", "；", "\n")
