package record

import (
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
)

// Embeds reports whether the model routes by vectors.
func (m Model) Embeds() bool { return m.Endpoint != nil && m.Endpoint.API == model.Embeddings }

// Embeds reports whether the model routed by vectors.
func (m BaselineModel) Embeds() bool { return Model{Endpoint: m.Endpoint}.Embeds() }

// Chats reports whether it is a language model, which answers prompts too.
func (m Model) Chats() bool { return m.Endpoint != nil && !m.Embeds() }

// Ranks reports whether it routes by scores. Such a router has a threshold, gives one answer however
// often a run asks, and answers no prompt.
func (m Model) Ranks() bool { return m.Builtin() || m.Embeds() }

// AddVectors adds to the count of where a model's vectors came from.
func (e *End) AddVectors(model string, more route.VectorUse) {
	if e.Vectors == nil {
		e.Vectors = map[string]route.VectorUse{}
	}
	sum := e.Vectors[model]
	e.Vectors[model] = route.VectorUse{
		Embedded: sum.Embedded + more.Embedded, Reused: sum.Reused + more.Reused, Calls: sum.Calls + more.Calls, Tokens: sum.Tokens + more.Tokens,
		Unchecked: sum.Unchecked || more.Unchecked, Stale: sum.Stale || more.Stale,
	}
}
