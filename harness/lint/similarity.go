package lint

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// The search for one skill's nearest reads so many entries of the index, and then compares so many skills in full.
// Both are fixed, so the time grows in step with the catalogue.
const entriesRead, finalists = 1000, 4

// pair is a skill and the one whose description is most like its own.
type pair struct {
	first, second *skills.Skill
	similarity    float64 // from 0 to 1
}

// wordIndex weighs each word of a description by how rare it is in the catalogue.
type wordIndex struct {
	words   [][]int // of each skill, sorted
	holders [][]int // of each word, sorted
	weights []float64
	lengths []float64

	scores []float64 // scratch, zero between searches
}

// nearestPairs gives each pair once, and leaves out those that are too far apart for any rule.
func nearestPairs(offered []*skills.Skill) (pairs []pair) {
	index := newWordIndex(offered)
	seen := map[[2]int]bool{}
	for i := range offered {
		other, similarity := index.nearest(i)
		if key := [2]int{min(i, other), max(i, other)}; similarity >= lookAlike && !seen[key] {
			seen[key] = true
			pairs = append(pairs, pair{offered[i], offered[other], similarity})
		}
	}
	return pairs
}

func newWordIndex(offered []*skills.Skill) *wordIndex {
	x := &wordIndex{words: make([][]int, len(offered)), lengths: make([]float64, len(offered)), scores: make([]float64, len(offered))}
	byWord, byStem, stemmer := map[string]int{}, map[string]int{}, snowballstem.NewEnv("")
	number := func(word string) int {
		if id, known := byWord[word]; known {
			return id
		}
		stemmer.SetCurrent(word)
		english.Stem(stemmer)
		id, known := byStem[stemmer.Current()]
		if !known {
			id, x.holders = len(x.holders), append(x.holders, nil)
		}
		byWord[word], byStem[stemmer.Current()] = id, id
		return id
	}
	for i, skill := range offered {
		// In lower case, so that NUnit and xUnit stay whole.
		for _, word := range lexical.Topics(strings.ToLower(skill.Description)) {
			x.words[i] = append(x.words[i], number(word))
		}
		slices.Sort(x.words[i])
		x.words[i] = slices.Compact(x.words[i])
		for _, word := range x.words[i] {
			x.holders[word] = append(x.holders[word], i)
		}
	}
	// Among a handful of skills, a word that two share is not yet a common one.
	const smallest = 50
	for _, holders := range x.holders {
		rarity := math.Log(1 + float64(max(len(offered), smallest))/float64(len(holders)))
		x.weights = append(x.weights, rarity*rarity)
	}
	for i, words := range x.words {
		for _, word := range words {
			x.lengths[i] += x.weights[word]
		}
		x.lengths[i] = math.Sqrt(x.lengths[i])
	}
	return x
}

// nearest looks first among the skills that share the rarest words.
func (x *wordIndex) nearest(skill int) (nearest int, similarity float64) {
	rarestFirst := slices.Clone(x.words[skill])
	slices.SortStableFunc(rarestFirst, func(a, b int) int { return cmp.Compare(len(x.holders[a]), len(x.holders[b])) })
	var met []int
	left := entriesRead
	for _, word := range rarestFirst {
		holders := x.holders[word]
		holders = holders[:min(len(holders), left)]
		left -= len(holders)
		for _, other := range holders {
			if other == skill {
				continue
			} else if x.scores[other] == 0 {
				met = append(met, other)
			}
			x.scores[other] += x.weights[word] / x.lengths[other]
		}
	}
	for range min(finalists, len(met)) {
		best := slices.MaxFunc(met, func(a, b int) int { return cmp.Compare(x.scores[a], x.scores[b]) })
		if exact := x.cosine(skill, best); exact > similarity {
			nearest, similarity = best, exact
		}
		x.scores[best] = 0
	}
	for _, other := range met {
		x.scores[other] = 0
	}
	return nearest, similarity
}

func (x *wordIndex) cosine(a, b int) (shared float64) {
	for _, word := range x.words[a] {
		if _, found := slices.BinarySearch(x.words[b], word); found {
			shared += x.weights[word]
		}
	}
	return min(shared/(x.lengths[a]*x.lengths[b]), 1)
}
