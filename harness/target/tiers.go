package target

import (
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// MaxThreshold is far above any confidence that a router gives.
const MaxThreshold = 100

// addThreshold gives a target that ranks the threshold of its entry, and refuses such keys on others.
func (c *Config) addThreshold(t *Target, problems *problem.List) {
	entry := c.Entries[t.Name]
	if t.Kind != embeddingsKind().name && (entry.QueryPrefix+entry.PassagePrefix != "" || entry.Fuse != nil) {
		t.complain(problems, "query_prefix, passage_prefix and fuse need `api: embeddings`")
	}
	switch {
	case entry.Threshold == nil:
	case !t.Ranks:
		t.complain(problems, "only builtin and embeddings models have a threshold")
	case *entry.Threshold > 0 && *entry.Threshold <= MaxThreshold:
		t.Threshold = *entry.Threshold
	default:
		t.complain(problems, "threshold must be above 0 and at most %d, not %v; the default is 1", MaxThreshold, *entry.Threshold)
	}
}

// addTiers gives a target the tiers of its entry, and the model that draws up its shortlist.
func (c *Config) addTiers(t *Target, problems *problem.List) {
	t.Tiers = c.Entries[t.Name].Tiers
	list := t.Tiers.Shortlisted()
	if list == nil || list.By == "" || isBuiltin(list.By, c.Entries[list.By]) {
		return
	}
	switch entry, defined := c.Entries[list.By]; {
	case !defined:
		problems.Addf(list.At, "unknown model %q%s", list.By, problem.Suggest(list.By, c.Known()))
	case entry.api() != model.Embeddings:
		problems.Addf(list.At, "%s does not rank skills; a shortlist is by builtin or by an embeddings model", list.By)
	case t.Free:
		problems.Addf(list.At, "%s calls no endpoint, so its shortlist cannot be by %s", t.Name, list.By)
	default:
		withoutFlags := *c // they are for the models under test
		withoutFlags.Flags.BaseURL, withoutFlags.Flags.APIKeyEnv = "", ""
		t.ranker = withoutFlags.define(embeddingsKind(), list.By, problems)
		t.Ranker, t.Variables = &t.ranker.Definition, append(t.Variables, t.ranker.Variables...)
	}
}

func hasTiers(t *Target) bool { return t.Tiers != nil }

// CheckTiers finds the names in the targets' tiers that no skill of the library or of a case has.
func CheckTiers(targets []*Target, library *workflow.Library, cases []golden.Case) error {
	if !slices.ContainsFunc(targets, hasTiers) {
		return nil
	}
	listings := library.Catalogue.Listings()
	for i := range cases {
		listings = append(listings, cases[i].Request().Skills...)
	}
	var problems problem.List
	for _, t := range targets {
		if hasTiers(t) {
			problems = slices.Concat(problems, resolveNames(t.Tiers, library.Catalogue))
			problems = slices.Concat(problems, t.Tiers.Check(listings))
		}
	}
	return problems.Err()
}

// resolveNames replaces the short names in rules and look-alikes with the catalogue's names.
func resolveNames(config *tiers.Config, catalogue *skills.Catalogue) (problems problem.List) {
	for i, rule := range config.Rules {
		name, err := catalogue.Resolve(rule.Skill)
		config.Rules[i].Skill = name
		problems.Add(rule.At, err)
	}
	for _, alike := range config.LookAlikes {
		problems.Add(alike.At, catalogue.ResolveAll(alike.Skills))
	}
	return problems
}

// Listings returns the catalogue as the targets get it. Patterns and steps are in it only where tiers read them.
func Listings(library *workflow.Library, targets ...*Target) []skills.Listing {
	listings := library.Catalogue.Listings()
	if tiers.Declared(listings) || slices.ContainsFunc(targets, hasTiers) {
		return library.TieredListings()
	}
	return listings
}
