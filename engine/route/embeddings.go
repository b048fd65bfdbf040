package route

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/skills"
)

// semanticVersion is reported with the model served. Raise it when the ranking or the default threshold changes.
const semanticVersion = "semantic-2"

// FormerThreshold was the default of every catalogue in semantic-1.
const FormerThreshold = 1

// HadFormerThreshold reports whether a decision's Served is from when FormerThreshold was the default.
func HadFormerThreshold(served string) bool { return strings.HasSuffix(served, " (semantic-1)") }

// Embeddings routes by the vectors of an embeddings model, alone or fused with builtin's scores.
type Embeddings struct {
	embedder *Embedder
	listings []skills.Listing
	own      *madeOnce[*vectorIndex]
	others   *recent[*vectorIndex]
	bar      float64 // zero takes each catalogue's own
}

// NewEmbeddings learns the listings when it first needs them.
func NewEmbeddings(embedder *Embedder, listings []skills.Listing) *Embeddings {
	return &Embeddings{
		embedder: embedder, listings: listings,
		own: &madeOnce[*vectorIndex]{}, others: &recent[*vectorIndex]{},
	}
}

// WithBar returns a router that fires from this confidence. Zero is the default, which follows from the catalogue.
func (r *Embeddings) WithBar(bar float64) *Embeddings {
	other := *r
	other.bar = bar
	return &other
}

// DefaultBar is the confidence from which it fires on its own listings, unless it was given another.
func (r *Embeddings) DefaultBar(ctx context.Context) (float64, error) {
	index, err := r.indexFor(ctx, Request{})
	if err != nil {
		return 0, err
	}
	return index.meanings.Threshold(), nil
}

// Prepare embeds the catalogue and the requests in batches. What fails here is asked for
// again by the request that needs it, which then has the error.
func (r *Embeddings) Prepare(ctx context.Context, requests []Request) {
	if len(requests) == 0 {
		return
	}
	if _, err := r.indexFor(ctx, Request{}); err == nil {
		r.Keep(requests...)
		_, _ = r.embedder.vectors(ctx, r.textsFor(requests))
	}
}

// Keep has the vectors of these requests remembered, and stored if there is a store. No others are.
func (r *Embeddings) Keep(requests ...Request) { r.embedder.keep(r.textsFor(requests)) }

// Estimate guesses the calls and input tokens that Prepare would take. It asks nothing.
func (r *Embeddings) Estimate(requests []Request) (calls, tokens int) {
	if len(requests) == 0 || r.embedder.offline {
		return 0, 0
	}
	_, catalogue := r.embedder.known(r.embedder.catalogueTexts(r.listings))
	_, inputs := r.embedder.known(r.textsFor(requests))
	for _, batch := range slices.Concat([][]string{probeTexts()}, model.Batches(catalogue), model.Batches(inputs)) {
		calls, tokens = calls+1, tokens+r.embedder.caller.EstimateTokens(model.Question{Texts: batch})
	}
	return calls, tokens
}

func (r *Embeddings) textsFor(requests []Request) (texts []string) {
	for _, request := range requests {
		texts = append(texts, prefixed(r.embedder.settings.QueryPrefix, readings(request))...)
		texts = append(texts, r.embedder.catalogueTexts(request.Skills)...)
	}
	return texts
}

// readings are a request's text and, for as long as each points back, the user's turns before it.
func readings(request Request) []string {
	texts := []string{request.Input}
	for _, turn := range slices.Backward(request.History) {
		if turn.Role == "user" && lexical.PointsBack(texts[len(texts)-1]) {
			texts = append(texts, turn.Content)
		}
	}
	return slices.DeleteFunc(texts, blank) // endpoints refuse an empty text
}

func (r *Embeddings) indexFor(ctx context.Context, request Request) (*vectorIndex, error) {
	index, listings := r.own, r.listings
	if len(request.Skills) > 0 {
		index, listings = r.others.of(request.Skills), request.Skills
	}
	return index.get(ctx, func() (*vectorIndex, error) { return r.embedder.learn(ctx, listings) })
}

// Rank returns at most depth candidates, whether or not any fits. Its cost goes to the next decision of Route.
func (r *Embeddings) Rank(ctx context.Context, request Request, depth int) ([]Candidate, error) {
	decision, err := r.decide(ctx, request, depth)
	return decision.Candidates, err
}

// Route fires the best candidate if it fits well enough.
func (r *Embeddings) Route(ctx context.Context, request Request) (Decision, error) {
	decision, err := r.decide(ctx, request, RankDepth)
	r.embedder.moveCostTo(&decision)
	roundScores(decision.Candidates)
	return decision, err
}

func (r *Embeddings) decide(ctx context.Context, request Request, depth int) (decision Decision, err error) {
	index, err := r.indexFor(ctx, request)
	if err != nil || len(index.listings) == 0 {
		return decision, err
	}
	var best []match
	decision.Steady = lexical.EveryBar()
	for _, text := range readings(request) {
		query := r.embedder.settings.QueryPrefix + text
		vectors, err := r.embedder.vectors(ctx, []string{query})
		if err != nil {
			return Decision{}, err
		}
		decision.Served = cmp.Or(vectors[query].Served, r.embedder.name) + " (" + semanticVersion + ")"
		if matches := index.matches(text, vectors[query].Values); best == nil || matches[0].confidence > best[0].confidence {
			best = matches
		}
		if settle(best, cmp.Or(r.bar, index.meanings.Threshold()), &decision.Steady) {
			decision.Fired = []string{best[0].Skill}
			break
		}
	}
	for _, m := range best[:max(min(depth, len(best)), 0)] {
		decision.Candidates = append(decision.Candidates, m.Candidate)
	}
	return decision, nil
}
