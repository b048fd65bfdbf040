package drill

import (
	"context"
	"net/http"
	"slices"
	"sync"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/container"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/harness/project"
)

// mostStopped bounds the drills that kill, pause or restart a container at one time.
const mostStopped = 4

// ContainerError says that --containers cannot be carried out here, through no mistake in the project.
type ContainerError struct{ error }

func (e ContainerError) Unwrap() error { return e.error }

// upstream is what answers behind a proxy.
type upstream struct {
	http.Handler
	container faults.Container // nil unless the drill has it to itself
}

// containers keeps the containers of a run. Drills share one of each image, unless they stop it.
type containers struct {
	docker  *container.Docker
	program container.Program
	images  []*image // the stubs', then the project's own
	slots   chan struct{}
}

type image struct {
	skills []string
	start  func(context.Context) (*container.Container, error)
	shared *container.Container

	mu   sync.Mutex
	idle []*container.Container
}

func (h *containers) start(ctx context.Context, stubs *stub.Stubs, backends []project.Backend) (err error) {
	h.images = []*image{{start: func(ctx context.Context) (*container.Container, error) {
		return h.docker.StartStubs(ctx, stubs, h.program)
	}}}
	for _, own := range backends {
		h.images = append(h.images, &image{skills: own.Skills, start: func(ctx context.Context) (*container.Container, error) {
			return h.docker.Start(ctx, container.Backend{Image: own.Image, Port: own.Port, Env: own.Env, Command: own.Command})
		}})
	}
	for _, each := range h.images {
		if each.shared, err = each.start(ctx); err != nil {
			return ContainerError{err}
		}
	}
	return nil
}

// mayKeepState reports whether a project's own image answers, where one step's call may change what another gets.
func (h *containers) mayKeepState() bool { return h != nil && len(h.images) > 1 }

func needContainer(all []faults.Fault) bool {
	return slices.ContainsFunc(all, func(f faults.Fault) bool { return f.Kind.NeedsContainer })
}

// lease is the containers that one drill has to itself.
type lease struct {
	containers *containers // nil in process
	returns    []func()
}

func (l *lease) upstreamOf(ctx context.Context, stubs *stub.Stubs, skill string, aimed []faults.Fault) (upstream, error) {
	if l.containers == nil {
		return upstream{Handler: stubs}, nil
	}
	own := slices.IndexFunc(l.containers.images, func(each *image) bool { return slices.Contains(each.skills, skill) })
	wanted := l.containers.images[max(own, 0)]
	backend := upstream{Handler: wanted.shared}
	if needContainer(aimed) {
		taken, err := l.take(ctx, wanted, slices.ContainsFunc(aimed, func(f faults.Fault) bool { return f.Kind.Name == "kill" }))
		if err != nil {
			return upstream{}, err
		}
		backend = upstream{Handler: taken, container: taken}
	}
	if own < 0 {
		backend.Handler = withoutKey(backend.Handler)
	}
	return backend, nil
}

func (l *lease) take(ctx context.Context, wanted *image, kills bool) (taken *container.Container, err error) {
	if len(l.returns) == 0 {
		l.containers.slots <- struct{}{} // whoever holds one gives it back promptly once the run is interrupted
		l.returns = append(l.returns, func() { <-l.containers.slots })
	}
	if taken = wanted.pop(); taken == nil {
		if taken, err = wanted.start(ctx); err != nil {
			return nil, err
		}
	}
	l.returns = append(l.returns, func() {
		if !kills || taken.Restart(ctx) == nil { // one that stays down is removed with the rest
			wanted.push(taken)
		}
	})
	return taken, nil
}

func (l *lease) end() {
	for _, giveBack := range slices.Backward(l.returns) {
		giveBack()
	}
}

func (i *image) pop() (taken *container.Container) {
	i.mu.Lock()
	defer i.mu.Unlock()
	if last := len(i.idle) - 1; last >= 0 {
		taken, i.idle = i.idle[last], i.idle[:last]
	}
	return taken
}

func (i *image) push(returned *container.Container) {
	i.mu.Lock()
	defer i.mu.Unlock()
	i.idle = append(i.idle, returned)
}

// withoutKey leaves keys to each drill's own proxy. Shared stubs would replay one drill's reply to another.
func withoutKey(stubs http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r.Header.Del("Idempotency-Key")
		stubs.ServeHTTP(w, r)
	})
}
