package lexical

import (
	"slices"
	"strings"
	"unicode"

	"github.com/skilldrill/skilldrill/skills"
)

// shortName leaves out the plugin of a name such as "docs:pdf".
func shortName(name string) string { return name[strings.LastIndexByte(name, ':')+1:] }

// spellings maps each way to type a name, in lower case, to the skills that have it.
func spellings(listings []skills.Listing) map[string][]int {
	spelt := make(map[string][]int, len(listings))
	for skill, l := range listings {
		name := lowerASCII(l.Name)
		for _, spelling := range slices.Compact([]string{name, shortName(name)}) {
			spelt[spelling] = append(spelt[spelling], skill)
		}
	}
	return spelt
}

// names finds the skills that a request names.
type names struct {
	spelt   map[string][]int
	phrases map[term][]phrase // by first word
	memory  Memory
}

// A phrase is a run of words that stands for a skill.
type phrase struct {
	skill      int
	stems      []term
	ifBest     bool // it is too weak to count for any skill but the best
	inCapitals bool // it counts only where the request writes it as an acronym
}

func newNames(listings []skills.Listing, v *vocabulary) names {
	n := names{spelt: spellings(listings), phrases: map[term][]phrase{}, memory: v.memory}
	wordsOf, holders := make([][]string, len(listings)), map[term]int{}
	for skill, l := range listings {
		wordsOf[skill] = topicWords(shortName(l.Name))
		for _, stem := range slices.Compact(slices.Sorted(slices.Values(v.stemAll(wordsOf[skill])))) {
			holders[stem]++
		}
	}
	add := func(p phrase) { n.phrases[p.stems[0]] = append(n.phrases[p.stems[0]], p) }
	for skill, words := range wordsOf {
		stems := v.stemAll(words)
		if len(stems) > 1 {
			// Examples say more than a name does, so a name does not overturn their order.
			add(phrase{skill: skill, stems: stems, ifBest: len(listings[skill].Examples) > 0})
		}
		// People leave out the words that put a skill in a family: "deliver-release-notes" is "release notes".
		for start := 1; start+1 < len(stems) && holders[stems[start-1]] > 1; start++ {
			add(phrase{skill: skill, stems: stems[start:], ifBest: true})
		}
		for i, word := range words {
			if holders[stems[i]] == 1 && mayBeAcronym(word) {
				sure := spellsOut(listings[skill].Description, word)
				add(phrase{skill: skill, stems: stems[i : i+1], ifBest: !sure, inCapitals: !sure})
			}
		}
	}
	return n
}

// invoked returns the skills that a request calls for: "/name", "$name" or "use the name skill".
func (n names) invoked(request string) []int {
	// Every request comes here, and most can be ruled out without cutting them into words.
	lower := lowerASCII(request)
	if !strings.ContainsAny(lower, "/$") && !strings.Contains(lower, "use") && !strings.Contains(lower, "invoke") {
		return nil
	}
	return n.unlessRefused(request, func(text string) (called []int) {
		words := identifiers(text)
		for i, word := range words {
			name := strings.TrimLeft(word, "/$")
			if n.spelt[name] == nil {
				continue
			}
			// A name of one word needs more: "GET /orders" is a path, and "use weather data" names nothing.
			certain := isCompound(name) || followedBySkill(words, i)
			command := word == "/"+name && (i == 0 || certain || followsUse(words, i))
			if command || word == "$"+name || certain && followsUse(words, i) {
				called = append(called, n.spelt[name]...)
			}
		}
		return called
	})
}

// wording is a text's identifiers, and its topic words with their stems.
type wording struct {
	typed, words []string
	stems        []term
}

// mentioned returns the skills whose name a request holds, as it is typed or in words.
func (n names) mentioned(request string, best int, v *vocabulary) []int {
	return n.unlessRefused(request, func(text string) (found []int) {
		known := n.memory.mentions.of(text, func() wording {
			words := topicWords(text)
			return wording{identifiers(text), words, v.stemAll(words)}
		})
		typed, words, stems := known.typed, known.words, known.stems
		for i, name := range typed {
			if isCompound(name) || followedBySkill(typed, i) {
				found = append(found, n.spelt[name]...)
			}
		}
		for i, stem := range stems {
			for _, p := range n.phrases[stem] {
				matches := slices.Equal(p.stems, stems[i:min(i+len(p.stems), len(stems))])
				if matches && (!p.ifBest || p.skill == best) && (!p.inCapitals || hasInCapitals(text, words[i])) {
					found = append(found, p.skill)
				}
			}
		}
		return found
	})
}

// unlessRefused drops what find sees only in a clause such as "do not use X" or ", not an ADR".
// Those are slow to cut out, so that is done only for the few requests that name anything.
func (n names) unlessRefused(request string, find func(text string) []int) []int {
	if len(find(request)) == 0 {
		return nil
	}
	var found []int
	for _, sentence := range n.memory.claims(request, func(string) bool { return false }) {
		found = append(found, find(sentence)...)
	}
	return found
}

func topicWords(text string) []string { return slices.DeleteFunc(splitWords(text), isFunctionWord) }

// identifiers cuts text into lower-case words, and leaves names and paths whole.
func identifiers(text string) []string {
	words := strings.FieldsFunc(lowerASCII(text), func(r rune) bool {
		return isUnspaced(r) || !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("-_.:/$", r)
	})
	for i, word := range words {
		words[i] = strings.TrimRight(word, ".:")
	}
	return words
}

func isCompound(name string) bool { return strings.ContainsAny(name, "-_.:") }

func followedBySkill(words []string, i int) bool { return i+1 < len(words) && words[i+1] == "skill" }

func followsUse(words []string, i int) bool {
	if i > 0 && words[i-1] == "the" {
		i--
	}
	return i > 0 && (words[i-1] == "use" || words[i-1] == "invoke")
}
