package target

import (
	"cmp"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// Offering is how a language model is shown the skills, as flags give it. Nil is unset.
type Offering struct {
	Offer  *model.Offer
	Budget *budget.Budget
}

// chooseOffer lays the flags over an entry. A budget implies a list, unless another offer is named beside it.
func (c *Config) chooseOffer(config *model.Config, entry Entry, problems *problem.List) {
	own := Offering{Offer: entry.Offer}
	if entry.Budget != nil {
		own.Budget = new(readBudget(entry.Budget, problems))
	}
	for _, layer := range []struct {
		Offering
		at problem.Position
	}{{own, entry.At}, {c.Flags.Offering, problem.Position{}}} {
		if layer.Budget != nil {
			config.Offer, config.Budget = model.AsList, *layer.Budget
		}
		if config.Offer = *cmp.Or(layer.Offer, &config.Offer); config.Offer == model.AsList {
			continue
		}
		if config.Budget = (budget.Budget{}); layer.Budget != nil {
			problems.Addf(layer.at,
				"a listing budget is for the offer list, not %s; add --offer list, or remove the budget", config.Offer)
		}
	}
}

func readBudget(node *document.Node, problems *problem.List) budget.Budget {
	const largestContext = 100_000_000
	written := struct {
		Preset        string         `json:"preset"`
		ContextTokens int            `json:"context_tokens"`
		Characters    int            `json:"characters"`
		Description   int            `json:"description_characters"`
		Markup        int            `json:"markup_characters"`
		Overflow      hosts.Overflow `json:"overflow"`
	}{Preset: node.Text}
	if node.Kind == document.Map || node.Kind == document.List {
		*problems = append(*problems, document.Decode(node, &written)...)
	}
	if min(written.ContextTokens, written.Characters, written.Description, written.Markup) < 0 || written.ContextTokens > largestContext {
		problems.Addf(node.At, "listing_budget: no figure can be negative, and context_tokens is at most %d", largestContext)
	}
	if written.ContextTokens > 0 && written.Preset == "" {
		problems.Addf(node.At, "listing_budget: context_tokens scales a preset; name one, or give characters")
	}
	base, err := budget.Parse(cmp.Or(written.Preset, string(budget.None)), written.ContextTokens)
	if err != nil {
		problems.Addf(node.At, "listing_budget: %v", err)
	}
	if written.Preset == "" && written.Characters > 0 {
		base = budget.Plain(written.Characters)
	}
	if node.Get("characters") != nil {
		base.Characters, base.BuiltIn = written.Characters, 0 // the figure is the room for the project's skills
	}
	if node.Get("description_characters") != nil {
		base.Description = written.Description
	}
	if node.Get("markup_characters") != nil {
		base.Markup = written.Markup
	}
	if written.Overflow != "" {
		base.Overflow, base.BareNames = written.Overflow, 0
	}
	return base
}
