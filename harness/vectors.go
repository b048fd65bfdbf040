package harness

import (
	"fmt"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

func notesOnVectors(uses map[string]route.VectorUse, models []target.Definition) (notes []string) {
	for _, name := range slices.Sorted(maps.Keys(uses)) {
		use, check := uses[name], "the endpoint still gives the same ones for the probe texts"
		if slices.ContainsFunc(models, func(m target.Definition) bool { return m.Ranker != nil && m.Ranker.Name == name }) {
			notes = append(notes, fmt.Sprintf("%s drew up shortlists, and took %s and %d tokens in all.", name, phrase.Plural(use.Calls, "call"), use.Tokens))
		}
		if use.Stale {
			notes = append(notes, name+": the endpoint no longer gives the vectors in the cache, so the model behind its name has changed. They were dropped.")
		}
		if use.Unchecked {
			check = "offline, nothing shows that the endpoint still gives them"
		}
		if use.Reused > 0 {
			notes = append(notes, fmt.Sprintf("%s: %d of %d vectors were reused from the cache; %s.", name, use.Reused, use.Reused+use.Embedded, check))
		}
	}
	return notes
}
