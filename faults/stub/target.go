package stub

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
)

// The names of routes that are no skill's. A declared route with no skill is "METHOD /path".
const (
	ModelRoute     = "model"
	AnyRoute       = "any"       // every request, when the stubs are Empty
	UnmatchedRoute = "unmatched" // a request that gets a 404
)

// MCPPath is where the MCP server is.
const MCPPath = "/mcp"

// target is what a request is for.
type target struct {
	address
	protocol faults.Protocol
	route    *route          // nil if none is declared
	call     mcpwire.Request // for MCP
}

func (s *Stubs) targetOf(r *http.Request, body []byte) target {
	t := target{address: address{skill: r.Header.Get(executor.SkillHeader), method: r.Method, path: r.URL.Path}, protocol: faults.HTTP}
	if t.path == MCPPath && s.find(address{method: t.method, path: t.path}) == nil {
		t.protocol, t.call = faults.MCP, mcpwire.Read(body)
		t.skill = cmp.Or(t.skill, t.call.Params.Name)
	}
	if t.route = s.find(t.address); t.route == nil && t.skill == "" && s.HasModel() && isModelPath(t.path) {
		t.protocol = faults.Model
	}
	return t
}

// Route tells a faults.Proxy what a request is for. A route's name is that of the skill which
// sent the request, or else that of the declared route.
func (s *Stubs) Route(r *http.Request, body []byte) faults.Route {
	if s.Empty() {
		return faults.Route{Name: AnyRoute, Protocol: faults.HTTP, Effect: r.Method != http.MethodGet && r.Method != http.MethodHead, HonoursKey: true}
	}
	t := s.targetOf(r, body)
	skill, known := s.skills[t.skill]
	switch {
	case t.protocol == faults.Model:
		return faults.Route{Name: ModelRoute, Protocol: faults.Model}
	case t.route == nil && !known:
		return faults.Route{Name: UnmatchedRoute, Protocol: t.protocol}
	case t.route == nil:
		return faults.Route{Name: skill.Name, Protocol: t.protocol, Effect: skill.Write}
	default:
		return s.describe(t.route, skill, t.protocol)
	}
}

// describe returns a declared route as a caller, which may be unknown, uses it.
func (s *Stubs) describe(r *route, caller Skill, protocol faults.Protocol) faults.Route {
	described := faults.Route{
		Name: cmp.Or(caller.Name, r.skill, r.String()), Protocol: protocol,
		Effect: caller.Write || s.skills[r.skill].Write, HonoursKey: r.honoursKey,
	}
	if r.effect != nil {
		described.Effect = *r.effect
	}
	return described
}

// Routes lists, by name, the routes that the stubs answer. A skill's protocol is given as HTTP,
// though it is served by MCP too; of its several routes, the first is described.
func (s *Stubs) Routes() []faults.Route {
	if s.Empty() {
		return []faults.Route{{Name: AnyRoute, Protocol: faults.HTTP, Effect: true, HonoursKey: true}}
	}
	byName := map[string]faults.Route{}
	if s.HasModel() {
		byName[ModelRoute] = faults.Route{Name: ModelRoute, Protocol: faults.Model}
	}
	for name, skill := range s.skills {
		if skill.Reply != nil {
			byName[name] = faults.Route{Name: name, Protocol: faults.HTTP, Effect: skill.Write}
		}
	}
	for _, r := range slices.Backward(s.routes) {
		described := s.describe(r, Skill{}, faults.HTTP)
		byName[described.Name] = described
	}
	return slices.SortedFunc(maps.Values(byName), func(a, b faults.Route) int { return strings.Compare(a.Name, b.Name) })
}
