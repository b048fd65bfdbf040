package route

import (
	"context"
	"math"

	"github.com/skilldrill/skilldrill/engine/model"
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
	index  *lexical.Index
	others *recent[*lexical.Index]
	bar    float64
}

// NewBuiltin learns the listings.
func NewBuiltin(listings []skills.Listing) *Builtin {
	return NewBuiltinWith(lexical.Memory{}, listings)
}

// NewBuiltinWith is NewBuiltin for one of many catalogues, which share a memory of the texts that they read.
func NewBuiltinWith(memory lexical.Memory, listings []skills.Listing) *Builtin {
	return &Builtin{index: memory.Train(Offered(listings)), others: &recent[*lexical.Index]{}, bar: lexical.DefaultBar}
}

// WithBar returns a router that fires from another confidence than lexical.DefaultBar.
func (b *Builtin) WithBar(bar float64) *Builtin {
	return &Builtin{index: b.index, others: b.others, bar: bar}
}

// Rank returns the unrounded scores of up to depth skills.
func (b *Builtin) Rank(ctx context.Context, request Request, depth int) ([]Candidate, error) {
	return b.decide(ctx, request, depth).Candidates, nil
}

// Route fires the best candidate if it fits well enough. It never fails.
func (b *Builtin) Route(ctx context.Context, request Request) (Decision, error) {
	decision := b.decide(ctx, request, RankDepth)
	roundScores(decision.Candidates)
	return decision, nil
}

func (b *Builtin) decide(ctx context.Context, request Request, depth int) Decision {
	index := b.index
	if len(request.Skills) > 0 {
		train := func() (*lexical.Index, error) { return lexical.Train(Offered(request.Skills)), nil }
		index, _ = b.others.of(request.Skills).get(context.WithoutCancel(ctx), train) // so nothing can fail
	}
	var earlier []string
	for _, turn := range request.History {
		if turn.Role == model.User {
			earlier = append(earlier, turn.Content)
		}
	}
	ranking := index.RankAfter(earlier, request.Input, depth, b.bar)
	decision := Decision{Served: BuiltinVersion, Candidates: make([]Candidate, len(ranking.Matches))}
	decision.Steady = ranking.Steady
	for i, match := range ranking.Matches {
		decision.Candidates[i] = Candidate(match)
	}
	if ranking.Fits {
		decision.Fired = []string{ranking.Matches[0].Skill}
	}
	return decision
}

func roundScores(candidates []Candidate) {
	for i := range candidates {
		candidates[i].Score = math.Round(candidates[i].Score*1000) / 1000
	}
}
