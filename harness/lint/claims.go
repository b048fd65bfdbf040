package lint

import (
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// These checks share one idea. A sentence made only of general words has no subject, so whatever it
// claims or forbids, it claims or forbids for every request.

// The patterns read lower-case text.
var (
	placeholder = lazy.Regexp(`^\W*(?:(?:todo|tbd|fixme|wip|xxx+|placeholder|n/a|none)\W*(?:$|[:\]-])|` +
		`lorem ipsum|replace (?:this |me )?with (?:a |the |your )?description)`)
	// label opens a sentence and sets no condition, as in "Deprecated: do not use".
	label = lazy.Regexp(`^\W*(?:deprecated|obsolete|internal|important|critical|mandatory|warning|note)\b\W*`)
	// ofItself tells a ban on the skill from what the skill will not do, such as "Does not call any tool".
	ofItself = lazy.Regexp(`(?:\bdo not|\bdon[’']?t|\bmust not|\bshould not|\bnever|\bavoid)(?: ever)? ` +
		`(?:use|using|invoke|call|trigger|activate|load|run|apply|select|choose|pick)` +
		`(?:\W*$| (?:this|it|me|the skill|for|under|in|at|ever|automatically)\b)|` +
		`\bbe (?:used|invoked|called|triggered|activated|loaded|selected|chosen)|\bfor use\W*$|\p{Han}`)
	// Such words narrow a claim only when a subject follows, as in "any question about it".
	notNarrowing = strings.NewReplacer("about any", "any", "about every", "every", "that the user", "the user")
	fullStops    = strings.NewReplacer(". ", "\n", "! ", "\n", "。", "\n", "！", "\n", "，", ",",
		"; ", ";", "；", ";", " - ", ";", "—", ";", " – ", ";")
)

func saysNothing(description string) bool {
	if !rolesOf(description).has(subjectWord) {
		return claimOfEverything(description) == "" && banOnItself(description) == ""
	}
	const placeholderStart = 60
	return placeholder().MatchString(strings.ToLower(description[:min(len(description), placeholderStart)]))
}

// claimOfEverything returns the words that claim every request, or "".
func claimOfEverything(description string) string {
	return firstStatement(description, func(opening, rest string) bool {
		roles := rolesOf(notNarrowing.Replace(opening))
		if roles.hasAny(subjectWord | limiting | negating) {
			return false
		}
		if after := rolesOf(rest); !after.hasAny(subjectWord | limiting | negating) {
			return (roles | after).has(universal|request) || (roles | after).has(always|using)
		}
		// "Any task, bug or story in Jira" is a list that ends in its subject.
		next := firstWord(rest)
		return roles.has(universal|request) && (next == "including" || rolesOf(next) != subjectWord)
	})
}

// banOnItself returns the words that forbid any use of the skill, or "".
func banOnItself(description string) string {
	return firstStatement(description, func(opening, _ string) bool {
		roles := rolesOf(opening)
		if !roles.has(negating|using) || roles.hasAny(subjectWord|limiting|always) || !ofItself().MatchString(opening) {
			return false
		}
		// "Do not use for simple questions" rules out only some requests.
		return roles.has(universal) ||
			!roles.has(request) && !containsAny(opening, " for ", " when", " with ", " as ", " to ", " on ", " by ")
	})
}

// firstStatement returns the first sentence that matches, given in lower case and split at its first comma.
// Only how a sentence opens counts, so "For SQL, always use this skill" claims nothing, and neither does a
// sentence that goes on with "if" or "unless".
func firstStatement(description string, matches func(opening, rest string) bool) string {
	for sentence := range strings.SplitSeq(fullStops.Replace(description+" "), "\n") {
		if rolesOf(firstWord(sentence)) == subjectWord && !label().MatchString(strings.ToLower(firstWord(sentence))) {
			continue // most sentences end here, which keeps the check fast
		}
		lower := strings.ToLower(strings.TrimSpace(sentence))
		statement, aside, _ := strings.Cut(label().ReplaceAllString(lower, ""), ";")
		opening, rest, _ := strings.Cut(statement, ",")
		isNarrowed := (rolesOf(firstWord(rest)) | rolesOf(firstWord(aside))).has(limiting)
		if !isNarrowed && matches(opening, rest) {
			return statement
		}
	}
	return ""
}

func firstWord(text string) string {
	word, _, _ := strings.Cut(strings.TrimSpace(text), " ")
	return word
}
