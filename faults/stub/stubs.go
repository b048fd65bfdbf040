// Package stub plays HTTP backends and a language model from replies declared in YAML.
package stub

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Stubs are the declared backends. They do not change once loaded, so many servers can share them.
type Stubs struct {
	routes []*route
	model  []modelReply
	// written holds the declarations as JSON, by skill, with the model's under "".
	written map[string][]json.RawMessage
}

// Serves reports whether a route names the skill.
func (s *Stubs) Serves(skill string) bool {
	return skill != "" && slices.ContainsFunc(s.routes, func(r *route) bool { return r.skill == skill })
}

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
// layout and comments. It is empty when there are none.
func (s *Stubs) Hash(skill string) string {
	if len(s.written[skill]) == 0 {
		return ""
	}
	hash := sha256.New()
	for _, declaration := range s.written[skill] {
		hash.Write(declaration)
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
