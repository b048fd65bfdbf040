package route

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/engine/admission"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/providers"
)

const batchesInFlight = 8 // the limiter may allow fewer

// Vector is what a model made of a text.
type Vector struct {
	Values []float32
	Served string
}

// VectorStore keeps one model's vectors between runs. An Embedder makes one call to it at a time.
type VectorStore interface {
	Get(text string) (Vector, bool)
	Put(vectors map[string]Vector) error
	// Clear drops every vector, and reports whether there were any.
	Clear() (bool, error)
}

// VectorUse counts distinct texts by where their vectors came from.
type VectorUse struct {
	Embedded int `json:"embedded"`
	Reused   int `json:"reused"`
	Calls    int `json:"calls"`
	Tokens   int `json:"tokens"`
	// Unchecked is set when nothing showed that the endpoint still gives the stored vectors.
	Unchecked bool `json:"unchecked,omitempty"`
	// Stale is set when it gave others, so that the stored ones were dropped.
	Stale bool `json:"stale,omitempty"`
}

var errNoVector = errors.New("no recorded vector, and --offline asks no model; the texts or settings may have changed since the recording")

// Embedder gets vectors from one endpoint, for any number of routers. It is safe for concurrent use.
type Embedder struct {
	caller   *model.Caller
	name     string
	settings model.Embedding
	offline  bool
	probing  madeOnce[[]Vector]

	mu       sync.Mutex
	store    VectorStore // nil asks afresh
	storeErr error
	kept     map[string]Vector // without values until they are known
	size     int
	use      VectorUse
	spent    Decision
}

// NewEmbedder asks nothing yet. The store may be nil; offline, it is the only source.
func NewEmbedder(endpoint Endpoint, store VectorStore, offline bool) (*Embedder, error) {
	client, err := providers.NewClient(endpoint.Config, nil, endpoint.Key, endpoint.Timeout)
	if err != nil {
		return nil, err
	}
	return &Embedder{
		caller: &model.Caller{Client: client, Limiter: endpoint.Limiter, Meter: endpoint.Meter},
		name:   endpoint.Config.ID, settings: endpoint.Config.Embedding, store: store, offline: offline, kept: map[string]Vector{},
	}, nil
}

// Use says where the vectors came from. Its error is the first of storing them.
func (e *Embedder) Use() (VectorUse, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.use, e.storeErr
}

// moveCostTo gives a decision the attempts and tokens since it was last called, and the time of the last call.
// A batch serves many requests, so whichever is decided next carries its cost.
func (e *Embedder) moveCostTo(d *Decision) {
	e.mu.Lock()
	defer e.mu.Unlock()
	d.Attempts, d.Tokens, d.LatencyMS = e.spent.Attempts, e.spent.Tokens, e.spent.LatencyMS
	e.spent = Decision{}
}

// keep has the vectors of these texts remembered and stored. Those of others, which may be private, are used once.
func (e *Embedder) keep(texts []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, text := range texts {
		if _, kept := e.kept[text]; !kept {
			e.kept[text] = Vector{}
		}
	}
}

// vectors returns all that it could get, even with an error.
func (e *Embedder) vectors(ctx context.Context, texts []string) (map[string]Vector, error) {
	if _, err := e.probes(ctx); err != nil {
		return nil, err
	}
	found, missing := e.known(texts)
	fresh, err := e.ask(ctx, missing, e.remember)
	maps.Copy(found, fresh)
	return found, err
}

func (e *Embedder) known(texts []string) (found map[string]Vector, missing []string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	found, seen := map[string]Vector{}, map[string]bool{}
	for _, text := range texts {
		if seen[text] {
			continue
		}
		seen[text] = true
		if vector := e.kept[text]; vector.Values != nil {
			found[text] = vector
		} else if vector, ok := e.stored(text); ok {
			found[text], e.kept[text] = vector, vector
			e.use.Reused++
		} else {
			missing = append(missing, text)
		}
	}
	return found, missing
}

func (e *Embedder) stored(text string) (Vector, bool) {
	if e.store == nil {
		return Vector{}, false
	}
	vector, ok := e.store.Get(text)
	return vector, ok && (e.size == 0 || len(vector.Values) == e.size)
}

// remember stores a batch at once, so that a kill does not lose what was paid for.
func (e *Embedder) remember(batch map[string]Vector) {
	e.use.Embedded += len(batch)
	maps.DeleteFunc(batch, func(text string, _ Vector) bool { _, keep := e.kept[text]; return !keep })
	maps.Copy(e.kept, batch)
	if e.store != nil && e.storeErr == nil {
		e.storeErr = e.store.Put(batch)
	}
}

// ask embeds texts in batches, and hands each to arrived under the lock.
func (e *Embedder) ask(ctx context.Context, texts []string, arrived func(map[string]Vector)) (map[string]Vector, error) {
	if e.offline && len(texts) > 0 {
		return nil, errNoVector
	}
	all := map[string]Vector{}
	var group errgroup.Group
	group.SetLimit(batchesInFlight)
	for _, batch := range model.Batches(texts) {
		group.Go(func() error {
			return e.askBatch(ctx, batch, func(vectors map[string]Vector) {
				maps.Copy(all, vectors)
				arrived(vectors)
			})
		})
	}
	return all, group.Wait()
}

// askBatch halves a batch that is turned down, so that a stricter server or one bad text costs no other text its vector.
func (e *Embedder) askBatch(ctx context.Context, texts []string, arrived func(map[string]Vector)) error {
	outcome, err := e.caller.Call(ctx, model.Question{Texts: texts})
	e.mu.Lock()
	e.spent.Attempts, e.spent.LatencyMS = e.spent.Attempts+outcome.Attempts, milliseconds(outcome.Latency)
	e.spent.Tokens.Input += outcome.Usage.Input
	e.use.Calls, e.use.Tokens = e.use.Calls+outcome.Attempts, e.use.Tokens+outcome.Usage.Input
	if err == nil {
		err = e.accept(texts, outcome.Reply, arrived)
	}
	e.mu.Unlock()
	if half := len(texts) / 2; half > 0 && turnedDown(err) {
		if err = e.askBatch(ctx, texts[:half], arrived); err == nil || turnedDown(err) {
			return cmp.Or(e.askBatch(ctx, texts[half:], arrived), err)
		}
	}
	return err
}

func (e *Embedder) accept(texts []string, reply model.Reply, arrived func(map[string]Vector)) error {
	size := len(reply.Vectors[0])
	if e.size = cmp.Or(e.size, size); size != e.size {
		return model.Failf(model.Misconfigured, "the endpoint gave vectors of %d values, and now of %d", e.size, size)
	}
	batch := make(map[string]Vector, len(texts))
	for i, text := range texts {
		batch[text] = Vector{Values: reply.Vectors[i], Served: reply.Served}
	}
	arrived(batch)
	return nil
}

// turnedDown reports whether the same request would fail again, though another may not.
func turnedDown(err error) bool {
	_, gaveUp := errors.AsType[*admission.GaveUpError](err)
	failure, failed := errors.AsType[*model.Failure](err)
	return failed && !gaveUp && (failure.Kind == model.Refused || failure.Kind == model.TooLarge)
}
