package lint

import (
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/budget"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

func budgetRules() []Rule {
	return []Rule{{
		ID: "host-budget", Severity: Warning, check: checkBudget,
		Finds: "A catalogue, or one plugin, that does not fit a host's list of skills",
		Fix:   "shorten descriptions or offer fewer skills; lint.budget or --budget names your host, or none",
	}}
}

func checkBudget(s *subject, r report) {
	var all []*skills.Skill
	for _, skill := range s.Catalogue.Skills {
		// With no host named, only SKILL.md files count, since hosts list nothing else.
		if len(skill.Written) > 0 && (s.chosen.host != "" || skill.Written[0].Markdown) {
			all = append(all, skill)
		}
	}
	for _, installed := range byPlugin(all) {
		losses := s.lossesOf(installed)
		if len(losses) == 0 {
			continue
		}
		at, what := s.whole(), phrase.Plural(len(installed), "skill")
		if first := installed[0]; first.Plugin != "" {
			what += " in the plugin " + first.Plugin
			if s.Owns(first) {
				at = first.Source
			}
		}
		r(Finding{Position: at, Message: fmt.Sprintf("of %s, %s", what, strings.Join(losses, "; "))})
	}
}

// lossesOf tries the budget that the user named, or else that of each host.
func (s *subject) lossesOf(installed []*skills.Skill) (losses []string) {
	listings := make([]skills.Listing, 0, len(installed))
	for _, skill := range installed {
		listings = append(listings, skill.Listing)
	}
	var remarks []string
	try := func(name string, room budget.Budget) {
		if loss := lossOf(budget.Fit(listings, room), room); loss != "" {
			losses = append(losses, name+" "+loss)
		}
		if host, _ := hosts.Find(room.Host); host.List.NamesByDefault && !room.NamesOnly {
			remarks = append(remarks, fmt.Sprintf("by default %s shows no descriptions at all, as in the preset %s%s",
				host.Title, host.Name, budget.NamesSuffix))
		}
	}
	if s.chosen.host != "" {
		try("the budget "+s.chosen.host, s.chosen.room)
	} else {
		for _, host := range hosts.All() {
			if host.List != (hosts.List{}) {
				try(string(host.Name), budget.Of(host, 0))
			}
		}
	}
	if len(losses) == 0 {
		return nil
	}
	return append(losses, remarks...)
}

func lossOf(fitted budget.Fitted, room budget.Budget) string {
	var losses, cut, bare []string
	for _, one := range fitted.Cut {
		if one.Kept > 0 {
			cut = append(cut, one.Skill)
		} else if !room.NamesOnly { // no edit would change that
			bare = append(bare, one.Skill)
		}
	}
	if len(fitted.Hidden) > 0 {
		losses = append(losses, fmt.Sprintf("hides %d (%s)", len(fitted.Hidden), phrase.List(fitted.Hidden, 1)))
	}
	if len(bare) > 0 {
		losses = append(losses, fmt.Sprintf("lists %d by name only (%s)", len(bare), phrase.List(bare, 1)))
	}
	if len(cut) > 0 {
		losses = append(losses, fmt.Sprintf("cuts %s (%s)", phrase.Plural(len(cut), "description"), phrase.List(cut, 1)))
	}
	return strings.Join(losses, " and ")
}
