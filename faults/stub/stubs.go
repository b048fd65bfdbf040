// Package stub stands in for HTTP backends, a language model and an MCP server from replies declared in YAML.
//
// To put faults in front of them:
//
//	stubs = stubs.With(skills...)
//	proxy, err := faults.Listen(faults.Options{Backend: stubs, Route: stubs.Route, Faults: stubs.Faults()})
package stub

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Stubs are the declared backends. They do not change once loaded, so many servers can share them.
type Stubs struct {
	routes []*route
	model  []modelReply
	faults []faults.Fault
	skills map[string]Skill
	// written holds the declarations as JSON, by skill, with the model's under "".
	written map[string][]json.RawMessage
}

// Serves reports whether a route names the skill, or With gave it a reply.
func (s *Stubs) Serves(skill string) bool {
	return s.skills[skill].Reply != nil || skill != "" && slices.ContainsFunc(s.routes, func(r *route) bool { return r.skill == skill })
}

// Empty reports whether there is no route, no model and no supplied reply. Such stubs answer any
// path with 200 and JSON, as AnyRoute: anything but GET or HEAD is an effect, and keys are honoured.
func (s *Stubs) Empty() bool {
	for _, skill := range s.skills {
		if skill.Reply != nil {
			return false
		}
	}
	return len(s.routes) == 0 && !s.HasModel()
}

// Faults returns those declared under faults. The stubs do not inject them: a faults.Proxy does.
func (s *Stubs) Faults() []faults.Fault { return slices.Clone(s.faults) }

// Skills returns each skill that a route names, with the place of its first route.
func (s *Stubs) Skills() map[string]problem.Position {
	places := map[string]problem.Position{}
	for _, r := range slices.Backward(s.routes) {
		if r.skill != "" {
			places[r.skill] = r.at
		}
	}
	return places
}

// HasModel reports whether the model has any replies.
func (s *Stubs) HasModel() bool { return len(s.model) > 0 }

// Hash identifies the routes that name a skill, or for "" the model's replies, whatever their
// layout and comments. It is empty when there are none. For "*" it covers them all.
func (s *Stubs) Hash(skill string) string {
	if skill == "*" {
		var all strings.Builder
		for _, name := range slices.Sorted(maps.Keys(s.written)) {
			all.WriteString(s.Hash(name))
		}
		return all.String()
	}
	if len(s.written[skill]) == 0 {
		return ""
	}
	hash := sha256.New()
	for _, declaration := range s.written[skill] {
		hash.Write(declaration)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
