package lint

import "slices"

// Rule is one thing that lint looks for.
type Rule struct {
	ID       string   `json:"id"`
	Severity Severity `json:"severity"`
	Off      bool     `json:"off_by_default"`
	Finds    string   `json:"finds"`
	Fix      string   `json:"fix"`

	check func(*subject, report)
}

// Rules lists every rule, family by family.
func Rules() []Rule {
	return slices.Concat(loadRules(), markdownRules(), linkRules(), hostRules(), descriptionRules(), collisionRules(),
		parameterRules(), keywordRules(), contractRules(), coverageRules(), duplicateRules(), budgetRules())
}

// RuleIDs lists the names by which rules are switched.
func RuleIDs() (ids []string) {
	for _, rule := range Rules() {
		ids = append(ids, rule.ID)
	}
	return ids
}
