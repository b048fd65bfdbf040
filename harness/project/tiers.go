package project

import (
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/route/tiers"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// isBuiltin reports whether an entry is the offline router under a name of its own, as for other tiers.
func (e modelEntry) isBuiltin() bool { return e.Model == route.BuiltinName && e.BaseURL == "" }

// addTiers gives each model the tiers of its entry, and the model that draws up its shortlist.
func (p *Project) addTiers(models []Model, problems *problem.List) {
	for i := range models {
		m := &models[i]
		m.Tiers = p.entries[m.Name].Tiers
		list := m.Tiers.Shortlisted()
		if list == nil || list.By == "" || list.By == route.BuiltinName || p.entries[list.By].isBuiltin() {
			continue
		}
		switch entry, defined := p.entries[list.By]; {
		case !defined:
			problems.Addf(list.At, "unknown model %q%s", list.By, problem.Suggest(list.By, p.ModelNames()))
		case entry.API != model.Embeddings:
			problems.Addf(list.At, "%s does not rank skills; a shortlist is by builtin or by an embeddings model", list.By)
		case m.Builtin():
			problems.Addf(list.At, "%s calls no endpoint, so its shortlist cannot be by %s", m.Name, list.By)
		default:
			m.Ranking = new(p.rankingModel(list.By, problems))
			m.Ranker = new(m.Ranking.Model)
		}
	}
}

// rankingModel is reached as its entry says: flags are for the models under test.
func (p *Project) rankingModel(name string, problems *problem.List) Model {
	plain := *p
	plain.flags.BaseURL, plain.flags.APIKeyEnv = "", ""
	return plain.languageModel(name, p.entries[name], problems)
}

// CheckTiers finds the names in the models' tiers that no skill of the library or of a case has.
func CheckTiers(models []Model, library *workflow.Library, cases []golden.Case) error {
	if !slices.ContainsFunc(models, func(m Model) bool { return m.Tiers != nil }) {
		return nil
	}
	listings := library.Catalogue.Listings()
	for i := range cases {
		listings = append(listings, cases[i].Request().Skills...)
	}
	problems := resolveTierNames(models, library.Catalogue)
	for _, m := range models {
		for _, found := range m.Tiers.Check(listings) {
			if !slices.Contains(problems, found) { // entries may share their tiers through an anchor
				problems = append(problems, found)
			}
		}
	}
	return problems.Err()
}

// lookAlikeWarnings are not errors, since a shared skill may name one that this project lacks.
func lookAlikeWarnings(catalogue *skills.Catalogue) (warnings problem.List) {
	for _, skill := range catalogue.Skills {
		for _, other := range slices.Sorted(maps.Keys(skill.Routing.LookAlikes)) {
			if name, err := skills.ResolveAmong(catalogue.Listings(), other); err != nil {
				warnings.Addf(skill.Source, "the note on a look-alike is never shown: %v", err)
			} else if catalogue.Find(name) == nil {
				warnings.Addf(skill.Source, "the look-alike %q is no skill here, so its note is never shown%s", other, problem.Suggest(other, catalogue.Names()))
			}
		}
	}
	return warnings
}

// ListingsFor returns the catalogue as the models' routers get it. Without tiers it holds nothing that
// only they read, and so has the hash that it always had.
func ListingsFor(library *workflow.Library, models ...Model) (listings []skills.Listing, tiered bool) {
	listings = library.Catalogue.Listings()
	if tiers.Declared(listings) || slices.ContainsFunc(models, func(m Model) bool { return m.Tiers != nil }) {
		return library.TieredListings(), true
	}
	return listings, false
}

// mostOffered is how many of so many skills one request can offer the model.
func (m *Model) mostOffered(skills int) int {
	if list := m.Tiers.Shortlisted(); list != nil {
		return min(skills, list.Size)
	}
	return skills
}

// TiersOf returns the tiers of a model's entry, or nil.
func (p *Project) TiersOf(model string) *tiers.Config { return p.entries[model].Tiers }
