package route

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/skills"
)

// Request is all that a router may know of what a user wants.
type Request struct {
	Input string
	Context
}

// Context is what surrounds a request's text.
type Context struct {
	History []model.Turn   `json:"history,omitempty"` // the conversation before it, oldest first
	Profile map[string]any `json:"profile,omitempty"` // of the user
	// Skills, if there are any, are offered in place of the router's own catalogue.
	Skills []skills.Listing `json:"skills,omitempty"`
}

// Hash identifies a context. It is empty for none.
func (c Context) Hash() string {
	if len(c.History)+len(c.Profile)+len(c.Skills) == 0 {
		return ""
	}
	c.Skills = slices.Clone(c.Skills)
	for i := range c.Skills {
		c.Skills[i].Hosts = nil // as in a listing's own hash
	}
	encoded, _ := json.Marshal(c) // it was read from JSON or YAML
	sum := sha256.Sum256(encoded)
	return hex.EncodeToString(sum[:8])
}

// Key tells requests apart, and is the text itself for one with no context.
func (r Request) Key() string {
	if hash := r.Hash(); hash != "" {
		return r.Input + "\x00" + hash
	}
	return r.Input
}
