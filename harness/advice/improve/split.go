package improve

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// family is a case with its duplicates and near-duplicates. It stays on one side of the split, and counts once.
type family []*golden.Case

// Scripts without spaces are read a character at a time.
var word = lazy.Regexp(`[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}]|[^\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\pP\pS\pZ\pC]+`)

func wordsOf(text string) []string {
	return word().FindAllString(strings.ToLower(norm.NFKC.String(text)), -1)
}

// withNumbersAlike makes "order 7" and "order 8" one request. Otherwise one lucky word would count as many gains.
func withNumbersAlike(words []string) []string {
	for i, w := range words {
		if strings.TrimFunc(w, unicode.IsDigit) == "" {
			words[i] = "0"
		}
	}
	return words
}

// families joins the cases that share 70% of their words. Words that a quarter of the cases hold, and at least
// eight, belong to the topic or a template, and do not count.
func families(cases []*golden.Case) (all []family) {
	words, holders := make([][]string, len(cases)), map[string]int{}
	for i, c := range cases {
		words[i] = slices.Compact(slices.Sorted(slices.Values(withNumbersAlike(wordsOf(c.Input)))))
		for _, w := range words[i] {
			holders[w]++
		}
	}
	for i := range words {
		rare := slices.DeleteFunc(slices.Clone(words[i]), func(w string) bool { return holders[w] >= max(8, len(cases)/4) })
		if len(rare) > 0 {
			words[i] = rare
		}
	}
	taken := make([]bool, len(cases))
	for first := range cases {
		if taken[first] {
			continue
		}
		var members family
		taken[first] = true
		for queue := []int{first}; len(queue) > 0; queue = queue[1:] {
			members = append(members, cases[queue[0]])
			for other := first + 1; other < len(cases); other++ {
				if !taken[other] && alike(words[queue[0]], words[other]) {
					taken[other], queue = true, append(queue, other)
				}
			}
		}
		all = append(all, members)
	}
	return all
}

// alike takes two sorted sets.
func alike(a, b []string) bool {
	shared := 0
	for _, w := range a {
		if _, found := slices.BinarySearch(b, w); found {
			shared++
		}
	}
	return 10*shared >= 7*(len(a)+len(b)-shared)
}

// split deals a third of the families that expect the skill, and a third of the others, to the choosing part.
// The order is that of a hash of their words, so it depends on no id, file or description.
func split(cases []*golden.Case, skill string) (choosing, heldOut []family) {
	keys := map[*golden.Case]string{}
	for _, c := range cases {
		keys[c] = hash.Of(wordsOf(c.Input))
	}
	all := families(slices.SortedStableFunc(slices.Values(cases), func(a, b *golden.Case) int {
		return cmp.Compare(keys[a], keys[b])
	}))
	for _, expects := range []bool{true, false} {
		stratum := slices.DeleteFunc(slices.Clone(all), func(f family) bool { return f.expects(skill) != expects })
		third := (len(stratum) + 1) / 3
		choosing, heldOut = append(choosing, stratum[:third]...), append(heldOut, stratum[third:]...)
	}
	return choosing, heldOut
}

func (f family) expects(skill string) bool {
	return slices.ContainsFunc(f, func(c *golden.Case) bool { return slices.Contains(c.Expect, skill) })
}

// unquoted drops the families that a candidate quotes: five words in a row, a whole shorter request, or most of
// a request's topic words in any order. What the proposer could see elsewhere, in the known texts, is no quotation.
func unquoted(heldOut []family, candidate string, known []string) []family {
	const inARow, fewestTopics = 5, 4
	spaced := func(words []string) string { return " " + strings.Join(words, " ") + " " }
	text, seen := spaced(wordsOf(candidate)), spaced(wordsOf(strings.Join(known, " ")))
	topics, seenTopics := lexical.Topics(candidate), lexical.Topics(strings.Join(known, " "))
	quotes := func(c *golden.Case) bool {
		words := wordsOf(c.Input)
		length := min(inARow, len(words))
		for i := 0; length > 0 && i+length <= len(words); i++ {
			if run := spaced(words[i : i+length]); strings.Contains(text, run) && !strings.Contains(seen, run) {
				return true
			}
		}
		own := slices.Compact(slices.Sorted(slices.Values(lexical.Topics(c.Input))))
		all := len(own)
		own = slices.DeleteFunc(own, func(w string) bool { return !slices.Contains(topics, w) })
		unseen := slices.ContainsFunc(own, func(w string) bool { return !slices.Contains(seenTopics, w) })
		return unseen && len(own) >= fewestTopics && 5*len(own) >= 4*all
	}
	return slices.DeleteFunc(slices.Clone(heldOut), func(f family) bool { return slices.ContainsFunc(f, quotes) })
}

func (f family) find(id string) *golden.Case {
	return f[slices.IndexFunc(f, func(c *golden.Case) bool { return c.ID == id })]
}
