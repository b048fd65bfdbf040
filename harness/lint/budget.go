package lint

import (
	"fmt"
	"strings"

	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/budget"
)

func budgetRules() []Rule {
	return []Rule{{
		ID: "host-budget", Severity: Warning, check: checkBudget,
		Finds: "A catalogue that does not fit a host's list of skills",
		Fix:   "shorten descriptions or offer fewer skills; lint.budget or --budget names your host, or none",
	}}
}

// checkBudget, when no host is named, tries each on the SKILL.md files, which are all that those hosts list.
func checkBudget(s *subject, r report) {
	var listings []skills.Listing
	for _, skill := range s.offered {
		if s.chosen.host != "" || skill.Written[0].Markdown {
			listings = append(listings, skill.Listing)
		}
	}
	var losses []string
	try := func(host string, room budget.Budget) {
		if loss := lossOf(budget.Fit(listings, room)); loss != "" {
			losses = append(losses, host+" "+loss)
		}
	}
	if s.chosen.host != "" {
		try("the budget "+s.chosen.host, s.chosen.room)
	} else {
		for _, preset := range budget.Presets() {
			try(string(preset), preset.Budget(0))
		}
	}
	if len(losses) > 0 {
		r(Finding{Position: s.whole(), Message: fmt.Sprintf("of %s, %s", phrase.Plural(len(listings), "skill"), strings.Join(losses, "; "))})
	}
}

func lossOf(fitted budget.Fitted) string {
	var losses, cut []string
	for _, one := range fitted.Cut {
		cut = append(cut, one.Skill)
	}
	if len(fitted.Hidden) > 0 {
		losses = append(losses, fmt.Sprintf("hides %d (%s)", len(fitted.Hidden), phrase.List(fitted.Hidden, 1)))
	}
	if len(cut) > 0 {
		losses = append(losses, fmt.Sprintf("cuts %s (%s)", phrase.Plural(len(cut), "description"), phrase.List(cut, 1)))
	}
	return strings.Join(losses, " and ")
}
