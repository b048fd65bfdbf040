package runner

import (
	"cmp"
	"context"
	"errors"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/lexical"
	"github.com/skilldrill/skilldrill/harness/cache"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/skills"
)

func (l *lane) bar() float64 { return cmp.Or(l.model.Threshold, lexical.DefaultBar) }

// openEmbedder gives an embeddings model one source of vectors for all its catalogues.
func (l *lane) openEmbedder() (err error) {
	if !l.model.Embeds() {
		return nil
	}
	var store route.VectorStore
	if l.options.Cache != "" {
		if store, err = cache.OpenVectors(l.options.Cache, *l.model.Endpoint); err != nil {
			return err
		}
	}
	l.embedder, err = route.NewEmbedder(l.endpoint, store, l.options.Offline)
	return err
}

func (l *lane) byEmbeddings(listings []skills.Listing) *asker {
	router := route.NewEmbeddings(l.embedder, listings).WithBar(l.bar())
	return &asker{router: router, embeddings: router}
}

// vectorRouter is the asker's own embeddings router or that of its shortlist, or nil.
func (a *asker) vectorRouter() *route.Embeddings {
	if a.embeddings == nil && a.ranking != nil {
		return a.ranking.embeddings
	}
	return a.embeddings
}

// prepare embeds requests in batches, ahead of their trials.
func (a *asker) prepare(ctx context.Context, requests []route.Request) {
	if router := a.vectorRouter(); router != nil {
		router.Prepare(ctx, requests)
	}
}

// keepVector lets the vector of a task's request be stored.
func (a *asker) keepVector(text string) {
	if router := a.vectorRouter(); router != nil {
		router.Keep(route.Request{Input: text})
	}
}

func routingRequests(jobs []job) (requests []route.Request) {
	for _, j := range jobs {
		if j.Task == nil {
			requests = append(requests, j.Request())
		}
	}
	return requests
}

// endVectors notes where the lane's vectors came from. Its error is that of storing them.
func (l *lane) endVectors(end *record.End) (err error) {
	if l.ranking != nil {
		err = l.ranking.endVectors(end)
	}
	if l.embedder == nil {
		return err
	}
	use, storing := l.embedder.Use()
	end.AddVectors(l.model.Name, use)
	return errors.Join(err, storing)
}

// Dial is a router that ranks, within its tiers, whose threshold can be turned.
type Dial struct{ lane *lane }

// NewDial learns the listings, and embeds the requests if the model needs that.
func NewDial(ctx context.Context, model record.Model, listings []skills.Listing, options Options, requests []route.Request) (*Dial, error) {
	l, err := newLane(model, listings, options, newBudget(options.Caps))
	if err != nil {
		return nil, err
	}
	l.asker.prepare(ctx, requests)
	return &Dial{l}, l.endVectors(&record.End{})
}

// Route decides as a run with this threshold would.
func (d *Dial) Route(ctx context.Context, request route.Request, threshold float64) (route.Decision, error) {
	a := d.lane.asker
	if builtin, ok := a.router.(interface {
		WithBar(bar float64) *route.Builtin
	}); ok {
		return a.tiers.Route(ctx, builtin.WithBar(threshold), request)
	}
	return a.tiers.Route(ctx, a.embeddings.WithBar(threshold), request)
}

// Vectors says where an embeddings model's vectors came from.
func (d *Dial) Vectors() (map[string]route.VectorUse, error) {
	var end record.End
	err := d.lane.endVectors(&end)
	return end.Vectors, err
}
