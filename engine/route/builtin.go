package route

import (
	"context"
	"math"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// BuiltinName is the model name of the offline router.
const BuiltinName = "builtin"

// builtinVersion is reported as the model served. Raise it when the ranking changes, so that
// a comparison with an older baseline says why cases moved.
const builtinVersion = "lexical-1"

// RankDepth is how many candidates a ranking router gives.
const RankDepth = 10

// Builtin routes offline and deterministically by matching words. It does not predict a language model.
type Builtin struct{ index *lexical.Index }

// NewBuiltin learns the listings.
func NewBuiltin(listings []skills.Listing) *Builtin {
	return &Builtin{index: lexical.Train(Offered(listings))}
}

// Route fires the best candidate if it fits well enough. It never fails.
func (b *Builtin) Route(_ context.Context, request Request) (Decision, error) {
	if len(request.Skills) > 0 {
		b = NewBuiltin(request.Skills)
	}
	matches, fits := b.index.Rank(request.Input, RankDepth)
	decision := Decision{Served: builtinVersion, Candidates: make([]Candidate, len(matches))}
	for i, match := range matches {
		decision.Candidates[i] = Candidate{Skill: match.Skill, Score: math.Round(match.Score*1000) / 1000}
	}
	if fits {
		decision.Fired = []string{matches[0].Skill}
	}
	return decision, nil
}
