package route

import (
	"context"
	"reflect"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/skills"
)

// mostRecent bounds a router's memory. Users fall into few kinds, but shortlists are many.
const mostRecent = 32

// recent holds a value for each of the latest catalogues that requests brought along, so that
// a router learns each only once. It is safe for concurrent use.
type recent[T any] struct {
	mu     sync.Mutex
	values map[*[]skills.Listing]*madeOnce[T]
}

func (r *recent[T]) of(listings []skills.Listing) *madeOnce[T] {
	sameName := func(a, b skills.Listing) bool { return a.Name == b.Name }
	r.mu.Lock()
	defer r.mu.Unlock()
	for known, value := range r.values {
		if slices.EqualFunc(*known, listings, sameName) && reflect.DeepEqual(*known, listings) {
			return value
		}
	}
	if r.values == nil || len(r.values) >= mostRecent {
		r.values = map[*[]skills.Listing]*madeOnce[T]{}
	}
	r.values[&listings] = &madeOnce[T]{}
	return r.values[&listings]
}

// madeOnce is a value that is made once, by one caller at a time. A failure is not kept.
type madeOnce[T any] struct {
	start sync.Once
	turn  chan struct{}
	done  bool
	value T
}

func (r *madeOnce[T]) get(ctx context.Context, build func() (T, error)) (none T, err error) {
	r.start.Do(func() { r.turn = make(chan struct{}, 1) })
	select {
	case r.turn <- struct{}{}:
		defer func() { <-r.turn }()
	case <-ctx.Done():
		return none, ctx.Err()
	}
	if !r.done {
		r.value, err = build()
		r.done = err == nil
	}
	return r.value, err
}
