package drill

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/gateway"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/stub"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// sideRoute is for what an agent asks of its model's API besides replies, such as a count of tokens.
// It has no protocol, so no fault hits it.
const sideRoute = "model (other)"

// backends are what a program or an agent calls during its drills.
type backends struct {
	request    Request
	stubs      *stub.Stubs
	own        *ownServer  // nil without --backend
	containers *containers // nil in process
	protocols  sync.Map    // of each route that was called, by its name
}

func (plan *Plan) openBackends(ctx context.Context, stubs *stub.Stubs) (*backends, error) {
	b, drills := &backends{request: plan.request, stubs: stubs}, plan.Run.Drills
	drills.Factor = 1
	if address := plan.request.Exec.Backend; address != nil {
		b.own = newOwnServer(address, stubs)
		drills.Notes = append(drills.Notes,
			"Every write really reached "+address.String()+", and nothing was undone between runs.")
	} else if stubs.Empty() {
		drills.Notes = append(drills.Notes, "No stubs are declared, so the stub answers any path, "+
			"takes any request but GET or HEAD as an effect, and honours Idempotency-Key.")
	}
	if err := b.checkRoute(plan.request.Exec.Route); err != nil {
		return nil, fmt.Errorf("--route %w", err)
	}
	if plan.request.DryRun {
		return b, nil
	}
	if err := plan.connect(ctx); err != nil || plan.containers == nil {
		return b, err
	}
	b.containers = plan.containers
	return b, b.containers.start(ctx, stubs, nil)
}

// checkRoute can check only a name: a path may belong to a route that is declared by its skill.
// The tools of the user's own server are not known beforehand.
func (b *backends) checkRoute(route string) error {
	var names []string
	for _, known := range b.stubs.Routes() {
		names = append(names, known.Name)
	}
	if b.request.drillsAgent() && !b.stubs.HasModel() {
		names = append(names, stub.ModelRoute)
	}
	if route == "" || strings.Contains(route, "/") || slices.Contains(names, route) || b.own != nil {
		return nil
	}
	return fmt.Errorf("%q is no route and no path%s", route, problem.Suggest(route, names))
}

// listen starts the one proxy of a run. With a gateway, requests under its secret path go there.
func (b *backends) listen(
	ctx context.Context, leased *lease, aimed []faults.Fault, gate *url.URL,
) (*faults.Proxy, error) {
	backend, err := leased.upstreamOf(ctx, b.stubs, "", aimed)
	if err != nil {
		return nil, err
	}
	handler, route := backend.Handler, b.stubs.Route
	if b.own != nil {
		handler, route = b.own, b.own.route
	}
	if gate != nil {
		handler, route = withGateway(gate, handler, route)
	}
	noted := func(r *http.Request, body []byte) faults.Route {
		found := route(r, body)
		b.protocols.Store(found.Name, found.Protocol)
		return found
	}
	return faults.Listen(faults.Options{
		Backend: handler, Container: backend.container, Route: noted, Faults: aimed, Seed: b.request.Seed,
	})
}

type routeFunc = func(*http.Request, []byte) faults.Route

func withGateway(gate *url.URL, others http.Handler, routeOfOthers routeFunc) (http.Handler, routeFunc) {
	model := faults.Forward(&url.URL{Scheme: gate.Scheme, Host: gate.Host})
	handler := func(w http.ResponseWriter, r *http.Request) {
		if strings.HasPrefix(r.URL.Path, gate.Path) {
			model.ServeHTTP(w, r)
		} else {
			others.ServeHTTP(w, r)
		}
	}
	return http.HandlerFunc(handler), func(r *http.Request, body []byte) faults.Route {
		switch {
		case !strings.HasPrefix(r.URL.Path, gate.Path):
			return routeOfOthers(r, body)
		case gateway.AsksModel(r):
			return faults.Route{Name: stub.ModelRoute, Protocol: faults.Model}
		default:
			return faults.Route{Name: sideRoute}
		}
	}
}

func (b *backends) protocolOf(route string) faults.Protocol {
	stored, _ := b.protocols.Load(route)
	protocol, _ := stored.(faults.Protocol)
	return protocol
}
