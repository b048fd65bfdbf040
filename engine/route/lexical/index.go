// Package lexical ranks skills by the words that they share with a request. It works offline, and
// gives the same scores on every run and processor.
//
// Text becomes stems, word pairs and short fragments, weighted by TF-IDF. Every skill gets a similarity between
// the request and its description. One with examples also gets the margin of a linear SVM against all other
// skills. combine turns the two into a ranking, and confidence decides whether the best skill fires.
package lexical

import (
	"cmp"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/skills"
)

// Match is one skill's standing for a request.
type Match struct {
	Skill string
	// Score orders the matches of one request, but for one that its priority or its name put first.
	// It is not a probability, and may be negative.
	Score float64
}

// Ranking is the answer to one request.
type Ranking struct {
	Matches []Match // best first and ties by name, given even when none fits
	// Confidence is the evidence for the best score, from 0 up, on the scale of DefaultBar.
	Confidence float64
	Fits       bool // the confidence is above 0 and reaches the bar
	Steady     Span // the bars that give this same ranking
}

// Index ranks a fixed set of skills. It is safe for concurrent use.
type Index struct {
	names         []string // sorted; a skill is known by its place here
	exampleCounts []int
	priorities    []int
	hasPriorities bool
	vocabulary    *vocabulary
	naming        names
	similarity    *model
	classifier    *model // nil when no skill has examples
	workspaces    sync.Pool
}

// Train builds an index from the names, descriptions, keywords and examples of the listings, whose
// order does not matter. Names must be unique.
func Train(listings []skills.Listing) *Index { return Memory{}.Train(listings) }

// Train is the package's Train for one of many catalogues. It gives the same scores.
func (m Memory) Train(listings []skills.Listing) *Index {
	listings = slices.SortedFunc(slices.Values(listings), func(a, b skills.Listing) int {
		return cmp.Compare(a.Name, b.Name)
	})
	hasExamples := slices.ContainsFunc(listings, func(l skills.Listing) bool { return len(l.Examples) > 0 })
	x := &Index{vocabulary: newVocabulary(hasExamples, m)}
	x.workspaces.New = func() any { return new(workspace) }
	described := describe(listings, x.vocabulary)
	if hasExamples {
		x.classifier = trainClassifier(listings, described, x.vocabulary)
	}
	x.similarity = trainSimilarity(described, len(x.vocabulary.ids.terms))
	x.naming = newNames(listings, x.vocabulary)
	for _, l := range listings {
		x.names = append(x.names, l.Name)
		x.exampleCounts = append(x.exampleCounts, len(l.Examples))
		x.priorities = append(x.priorities, l.Priority)
		x.hasPriorities = x.hasPriorities || l.Priority != 0
	}
	return x
}

// Rank returns up to limit skills, best first and ties by name, and whether the best one fits the
// request. The matches are given even when it does not.
func (x *Index) Rank(request string, limit int) (matches []Match, fits bool) {
	ranking := x.rank(request, limit, DefaultBar)
	return ranking.Matches, ranking.Fits
}

func (x *Index) rank(request string, limit int, bar float64) Ranking {
	if len(x.names) == 0 {
		return Ranking{}
	}
	w := x.workspaces.Get().(*workspace)
	defer x.workspaces.Put(w)
	x.vocabulary.read(w, request)
	w.similarities, w.margins = zeroed(w.similarities, len(x.names)), zeroed(w.margins, len(x.names))
	x.similarity.score(w, w.similarities)
	scores := w.similarities
	if x.classifier != nil {
		x.classifier.score(w, w.margins)
		w.scores = append(w.scores[:0], w.similarities...)
		scores = w.scores
		x.combine(scores, w.margins)
	}
	best := 0
	for skill, score := range scores {
		if score > scores[best] {
			best = skill
		}
	}
	confidence := func(skill int) float64 { return x.confidence(skill, w.similarities[skill], w.margins[skill]) }
	steady := EveryBar()
	fits := func(skill int) bool { return confidence(skill) > 0 && steady.Reaches(confidence(skill), bar) }
	ranking := Ranking{Matches: x.top(scores, limit), Confidence: confidence(best), Fits: fits(best)}
	chosen := best
	if named, evidence := x.named(request, best, ranking.Confidence); len(named) > 0 {
		chosen = slices.MaxFunc(named, func(a, b int) int { return cmp.Compare(scores[a], scores[b]) })
		ranking.Confidence, ranking.Fits = evidence, steady.Reaches(evidence, bar)
	} else if ranking.Fits && x.hasPriorities {
		chosen = x.preferred(best, scores, fits)
	}
	ranking.Matches = putFirst(ranking.Matches, Match{x.names[chosen], float64(scores[chosen])})
	ranking.Steady = steady
	return ranking
}

// combine puts skills with and without examples on one scale. Examples order the skills that have
// them, and that group as a whole stands where its best description puts it, or higher if the
// classifier is sure. Otherwise the skills with examples would take the others' requests.
// The scores come in as similarities.
func (x *Index) combine(scores, margins []float32) {
	var standing, leader float32
	for skill, count := range x.exampleCounts {
		if count > 0 {
			// The part of a margin that does not count against a description. Margins grow with the examples.
			doubt := 0.35 + product(0.22, crowding(count))
			if s := max(scores[skill], margins[skill]-doubt); s > standing {
				standing = s
			}
			// The fewer the examples, the more the description has to add.
			scores[skill] = margins[skill] + scores[skill]/float32(1+count)
			if scores[skill] > leader {
				leader = scores[skill]
			}
		}
	}
	for skill, count := range x.exampleCounts {
		if count > 0 {
			scores[skill] = standing - (leader - scores[skill])
		}
	}
}

// top keeps the best scores by insertion, which beats sorting them all when limit is small.
func (x *Index) top(scores []float32, limit int) []Match {
	limit = min(limit, len(scores))
	if limit <= 0 {
		return nil
	}
	leaders := make([]int, 0, limit)
	for skill, score := range scores {
		if len(leaders) < limit {
			leaders = append(leaders, skill)
		} else if score <= scores[leaders[limit-1]] {
			continue
		}
		place := len(leaders) - 1
		for ; place > 0 && scores[leaders[place-1]] < score; place-- {
			leaders[place] = leaders[place-1]
		}
		leaders[place] = skill
	}
	matches := make([]Match, limit)
	for i, skill := range leaders {
		matches[i] = Match{x.names[skill], float64(scores[skill])}
	}
	return matches
}
