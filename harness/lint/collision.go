package lint

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/skills"
)

// Cosines of two descriptions. In real catalogues, a lower bar for look-alikes gives mostly noise.
const lookAlike, collision = 0.4, 0.8

// Two descriptions that each say when to use them share the words for saying so, and need a higher bar.
const lookAlikeWithTriggers = 0.5

func collisionRules() []Rule {
	return []Rule{
		{
			ID: "collision", Severity: Warning, check: checkCollisions,
			Finds: "Two skills with nearly the same description, name or example",
			Fix:   "merge the two, or say in each what sets it apart",
		},
		{
			ID: "look-alike", Severity: Warning, check: checkLookAlikes,
			Finds: "Two skills with much the same description, of which neither says when not to use it",
			Fix:   `say in one of them which requests are the other's, as in "Not for ...; use ... instead"`,
		},
	}
}

func checkCollisions(s *subject, r report) {
	for _, p := range s.pairs {
		// Two that point to each other share all the more words for it.
		if p.similarity >= collision && (p.first.Description == p.second.Description || !p.isToldApart()) {
			s.reportPair(r, p, "description", fmt.Sprintf("have nearly the same description (similarity %.2f)", p.similarity))
		}
	}
	for _, installed := range s.together {
		s.checkNamesAndExamples(installed, r)
	}
}

func (s *subject) checkNamesAndExamples(installed []*skills.Skill, r report) {
	names, examples := map[string]*skills.Skill{}, map[string]*skills.Skill{}
	for _, skill := range installed {
		if other := claim(names, bare(skill.Name), skill); other != nil {
			s.reportPair(r, pair{first: skill, second: other}, "name", "have names that differ only in capitals or punctuation")
		}
		for _, example := range skill.Examples {
			if other := claim(examples, strings.ToLower(example), skill); other != nil {
				s.reportPair(r, pair{first: skill, second: other}, "examples", fmt.Sprintf("both have the example %q", example))
			}
		}
	}
}

func checkLookAlikes(s *subject, r report) {
	for _, p := range s.pairs {
		if p.similarity < lookAlikeWithTriggers && saysWhen(p.first.Description) && saysWhen(p.second.Description) {
			continue
		}
		if p.similarity < collision && !p.isToldApart() && isJudged(p.first) && isJudged(p.second) {
			s.reportPair(r, p, "description", fmt.Sprintf("look alike (similarity %.2f), and neither says when not to use it", p.similarity))
		}
	}
}

func (p pair) isToldApart() bool {
	points := func(from, to *skills.Skill) bool {
		// A name of one word may be there by chance, and a longer name may hold a shorter one.
		name, text := ownName(to), strings.ReplaceAll(from.Description, ownName(from), "")
		return saysWhenNot(from.Description) || strings.ContainsAny(name, "-_.") && strings.Contains(text, name)
	}
	return points(p.first, p.second) || points(p.second, p.first) || hasOwnSubject(p.first, p.second) && hasOwnSubject(p.second, p.first)
}

// hasOwnSubject recognises one of a family, such as a skill for each language or cloud: its
// description has a proper noun that is in its name, and that the other never mentions.
func hasOwnSubject(skill, other *skills.Skill) bool {
	wordsOf := func(text string) []string {
		return strings.FieldsFunc(text, func(r rune) bool { return r >= utf8.RuneSelf || !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	}
	name, theirs := wordsOf(strings.ToLower(ownName(skill))), wordsOf(strings.ToLower(ownName(other)+" "+other.Description))
	for sentence := range strings.SplitSeq(skill.Description, ". ") {
		for _, word := range wordsOf(sentence) {
			// Any word has a capital at the start of a sentence.
			lower := strings.ToLower(word)
			isProper := word[1:] != lower[1:] || word != lower && !strings.HasPrefix(sentence, word)
			if isProper && slices.Contains(name, lower) && !slices.Contains(theirs, lower) {
				return true
			}
		}
	}
	return false
}

// reportPair puts the finding on a skill that the project can mend.
func (s *subject) reportPair(r report, p pair, key, what string) {
	if !s.Owns(p.first) {
		p.first, p.second = p.second, p.first
	}
	if s.Owns(p.first) {
		r(Finding{
			Position: p.first.Field(key).At, Skills: []string{p.first.Name, p.second.Name},
			Message: fmt.Sprintf("%s and %s (%s) %s", p.first.Name, p.second.Name, p.second.Field(key).At, what),
		})
	}
}

// claim returns the other skill that had the key first, or nil.
func claim(owners map[string]*skills.Skill, key string, skill *skills.Skill) *skills.Skill {
	if owner := owners[key]; owner == nil {
		owners[key] = skill
	} else if owner != skill {
		return owner
	}
	return nil
}

func bare(name string) string {
	return strings.Map(func(r rune) rune {
		if strings.ContainsRune("-_. ", r) {
			return -1
		}
		return unicode.ToLower(r)
	}, name)
}
