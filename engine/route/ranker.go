package route

import "context"

// Ranker is a router that can order a catalogue, and so can draw up a shortlist for another.
type Ranker interface {
	// Rank returns at most depth candidates, best first, whether or not any fits well enough to fire.
	Rank(ctx context.Context, request Request, depth int) ([]Candidate, error)
}
