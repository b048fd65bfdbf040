package record

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Inputs are hashes of all that decides a run's trials. Two records may be joined only if theirs are equal.
type Inputs struct {
	Skills  string `json:"skills"`
	Cases   string `json:"cases"` // before any sharding
	Models  string `json:"models"`
	Scoring string `json:"scoring"`
}

// HashInputs fingerprints a run whose cases are not yet sharded. Where files lie does not matter.
func HashInputs(run *Run) Inputs {
	cases := slices.Clone(run.Cases)
	slices.SortFunc(cases, func(a, b golden.Case) int { return strings.Compare(a.ID, b.ID) })
	for i := range cases {
		cases[i].Source = problem.Position{}
	}
	models := slices.Clone(run.Models)
	slices.SortFunc(models, func(a, b Model) int { return strings.Compare(a.Name, b.Name) })
	for i := range models {
		models[i].Prices = nil
	}
	scoring := []any{run.Repeat, run.Neutral}
	if run.TaskSettings != "" {
		scoring = append(scoring, run.TaskSettings, run.Live)
	}
	if len(run.LiveSkills) > 0 {
		scoring = append(scoring, run.LiveSkills)
	}
	return Inputs{
		Skills: HashOf(run.Listings()), Cases: HashOf(cases), Models: HashOf(models),
		Scoring: HashOf(scoring),
	}
}

// HashOf fingerprints plain data.
func HashOf[T any](values []T) string {
	hash := sha256.New()
	encoder := json.NewEncoder(hash)
	for i := range values {
		_ = encoder.Encode(&values[i]) // plain data, into a hash
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}

// Difference names what differs between two sets of inputs, or is "" when nothing does.
func (a Inputs) Difference(b Inputs) string {
	var names []string
	for _, part := range []struct {
		name    string
		differs bool
	}{
		{"skills", a.Skills != b.Skills},
		{"cases", a.Cases != b.Cases},
		{"models, endpoints, settings or system prompt", a.Models != b.Models},
		{"repeats, neutral skills or task settings", a.Scoring != b.Scoring},
	} {
		if part.differs {
			names = append(names, part.name)
		}
	}
	return strings.Join(names, " and the ")
}
