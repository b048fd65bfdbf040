package advice

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/summary"
)

// mostRead bounds the requests that are split into words for one pattern, so a huge run costs little.
const mostRead, mostWords = 40, 3

// sample returns a copy of the results, thinned evenly to mostRead.
func sample(all results) results {
	kept := make(results, min(len(all), mostRead))
	for i := range kept {
		kept[i] = all[i*len(all)/len(kept)]
	}
	return kept
}

// listing is the text that the model saw of a skill.
func (r *routed) listing(skill *record.Skill) string {
	texts := []string{skill.Name, skill.Description}
	if r.builtin {
		texts = slices.Concat(texts, skill.Examples, skill.Keywords)
	}
	return strings.Join(texts, "\n")
}

func (r *routed) vocabulary(skill *record.Skill) map[string]bool {
	stems := map[string]bool{}
	for _, word := range lexical.Topics(r.listing(skill)) {
		stems[stem(word)] = true
	}
	return stems
}

// stem drops English endings, so that "refunds" is not asked of a description that has "refund".
func stem(word string) string {
	for _, ending := range []string{"s", "ing", "ed", "e", "y", "i"} {
		if cut, found := strings.CutSuffix(word, ending); found && len(cut) >= 3 && (ending != "s" || !strings.HasSuffix(cut, "s")) {
			word = cut
		}
	}
	return word
}

// usage is a word as it was first written, and the requests that hold it in any form.
type usage struct {
	word    string
	results results
}

func holders(read results) map[string]usage {
	byStem := map[string]usage{}
	for _, result := range read {
		for _, word := range lexical.Topics(result.Input) {
			key := stem(word)
			if used := byStem[key]; len(used.results) == 0 || used.results[len(used.results)-1] != result {
				byStem[key] = usage{word: cmp.Or(used.word, word), results: append(used.results, result)}
			}
		}
	}
	return byStem
}

// sharedWords returns the commonest eligible words that half of the requests hold, and the requests with any of them.
func sharedWords(read results, eligible func(stem string) bool) (words []string, shown results) {
	byStem := holders(read)
	maps.DeleteFunc(byStem, func(stem string, used usage) bool {
		return len(used.results) < fewestCases || 2*len(used.results) < len(read) || !eligible(stem)
	})
	common := slices.SortedFunc(maps.Values(byStem), func(a, b usage) int {
		return cmp.Or(cmp.Compare(len(b.results), len(a.results)), cmp.Compare(a.word, b.word))
	})
	common = common[:min(len(common), mostWords)]
	for _, used := range common {
		words = append(words, used.word)
	}
	return words, slices.DeleteFunc(slices.Clone(read), func(result *summary.Result) bool {
		return !slices.ContainsFunc(common, func(used usage) bool { return slices.Contains(used.results, result) })
	})
}

// foreignScript names the script of most of a request, if the listing has none of it. Latin is never
// foreign, since names are written in it.
func foreignScript(request, listing string) string {
	if !strings.ContainsFunc(request, func(r rune) bool { return r >= utf8.RuneSelf && unicode.IsLetter(r) }) {
		return ""
	}
	for _, script := range []string{"Han", "Hiragana", "Katakana", "Hangul", "Cyrillic", "Arabic", "Hebrew", "Greek", "Thai", "Devanagari", "Bengali", "Tamil"} {
		table := unicode.Scripts[script]
		within, letters := 0, 0 // in bytes, by which a Han character weighs about as much as a syllable
		for _, r := range request {
			if unicode.Is(table, r) {
				within += utf8.RuneLen(r)
			}
			if unicode.IsLetter(r) {
				letters += utf8.RuneLen(r)
			}
		}
		if 3*within > letters && !strings.ContainsFunc(listing, func(r rune) bool { return unicode.Is(table, r) }) {
			return script
		}
	}
	return ""
}
