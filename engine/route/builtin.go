package route

import (
	"context"
	"math"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// BuiltinName is the model name of the offline router.
const BuiltinName = "builtin"

// BuiltinVersion is reported as the model served. Raise it when the ranking changes, so that
// a run works out the answers of an older baseline again.
const BuiltinVersion = "lexical-3"

// RankDepth is how many candidates a ranking router gives.
const RankDepth = 10

// Builtin routes offline and deterministically by matching words. It does not predict a language model.
type Builtin struct {
	index *lexical.Index
	bar   float64
}

// NewBuiltin learns the listings.
func NewBuiltin(listings []skills.Listing) *Builtin {
	return &Builtin{index: lexical.Train(Offered(listings)), bar: lexical.DefaultBar}
}

// WithBar returns a router that fires from another confidence than lexical.DefaultBar.
func (b *Builtin) WithBar(bar float64) *Builtin { return &Builtin{index: b.index, bar: bar} }

// AllSkills is the limit at which Rank gives every skill's score.
const AllSkills = math.MaxInt

// Rank returns the unrounded scores of up to limit skills, and the confidence in the best.
func (b *Builtin) Rank(request Request, limit int) lexical.Ranking {
	index := b.index
	if len(request.Skills) > 0 {
		index = lexical.Train(Offered(request.Skills))
	}
	var earlier []string
	for _, turn := range request.History {
		if turn.Role == "user" {
			earlier = append(earlier, turn.Content)
		}
	}
	return index.RankAfter(earlier, request.Input, limit, b.bar)
}

// Route fires the best candidate if it fits well enough. It never fails.
func (b *Builtin) Route(_ context.Context, request Request) (Decision, error) {
	ranking := b.Rank(request, RankDepth)
	decision := Decision{Served: BuiltinVersion, Candidates: make([]Candidate, len(ranking.Matches))}
	for i, match := range ranking.Matches {
		decision.Candidates[i] = Candidate{Skill: match.Skill, Score: math.Round(match.Score*1000) / 1000}
	}
	if ranking.Fits {
		decision.Fired = []string{ranking.Matches[0].Skill}
	}
	return decision, nil
}
