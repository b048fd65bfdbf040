package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Origin says where a label comes from, as long as no person has confirmed it. Such a label is weak.
type Origin string

// The origins.
const (
	ModelLabelled Origin = "model-labelled"
	// Observed is what production did, which may have been wrong.
	Observed Origin = "observed"
)

// File names the file in the project's folder where cases of this origin wait for review. Every run reads it.
func (o Origin) File() string {
	if o == Observed {
		return "observed.cases.yaml"
	}
	return "drafted.cases.yaml"
}

// origin is empty for a label that a person wrote or confirmed.
func (l *loader) origin(node *document.Node) Origin {
	if node == nil {
		return ""
	}
	const confirmed = "confirmed"
	written := strings.ToLower(strings.TrimSpace(node.Text))
	switch known := []string{string(ModelLabelled), string(Observed), confirmed}; {
	case !slices.Contains(known, written):
		l.problems.Addf(node.At, "origin must be model-labelled, observed or confirmed, not %s%s",
			node.JSON(), problem.Suggest(written, known))
	case written != confirmed:
		return Origin(written)
	}
	return ""
}
