// Package lexical ranks skills by the words that they share with a request.
package lexical

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/skills"
)

// Match is one skill's standing for a request.
type Match struct {
	Skill string
	Score float64
}

// Index ranks a fixed set of skills. It is safe for concurrent use.
type Index struct {
	names    []string
	postings map[string][]posting
}

type posting struct {
	skill  int
	weight float64
}

// Train builds the index of the listings.
func Train(listings []skills.Listing) *Index {
	listings = slices.SortedFunc(slices.Values(listings), func(a, b skills.Listing) int { return cmp.Compare(a.Name, b.Name) })
	x := &Index{postings: map[string][]posting{}}
	counts := make([]map[string]float64, len(listings))
	for i, l := range listings {
		x.names = append(x.names, l.Name)
		counts[i] = count(strings.Join(slices.Concat([]string{l.Name, l.Description}, l.Keywords, l.Examples), "\n"))
		var total float64
		for _, n := range counts[i] {
			total += n
		}
		for term, n := range counts[i] {
			x.postings[term] = append(x.postings[term], posting{i, math.Sqrt(n / total)})
		}
	}
	return x
}

func count(text string) map[string]float64 {
	counts := map[string]float64{}
	for _, word := range splitWords(text) {
		word = " " + word + " "
		for i := 0; i+5 <= len(word); i++ {
			counts[word[i:i+5]]++
		}
	}
	return counts
}

// Rank returns up to limit skills, best first and ties by name, and whether the best one fits.
func (x *Index) Rank(request string, limit int) (matches []Match, fits bool) {
	for _, name := range x.names {
		matches = append(matches, Match{Skill: name})
	}
	counts := count(request)
	for _, term := range slices.Sorted(maps.Keys(counts)) {
		for _, p := range x.postings[term] {
			matches[p.skill].Score += p.weight / math.Sqrt(float64(len(counts)*len(x.postings[term])))
		}
	}
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(b.Score, a.Score) })
	return matches[:max(0, min(limit, len(matches)))], len(matches) > 0 && matches[0].Score > 0.06
}
