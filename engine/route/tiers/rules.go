package tiers

import (
	"regexp"
	"slices"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/skills"
)

// rule is a Rule that is ready to match.
type rule struct {
	skill            string
	keywords, unless []string // folded
	patterns         []*regexp.Regexp
}

// rulesOver returns the rules whose skills are on offer.
func rulesOver(config *Config, offered []skills.Listing) ([]rule, error) {
	if config == nil || !config.on(route.Rules) {
		return nil, nil
	}
	written := slices.DeleteFunc(slices.Clone(config.Rules), func(r Rule) bool {
		return r.Skill != skills.NoSkill && !has(offered, r.Skill)
	})
	for _, listing := range offered {
		if config.Triggers && len(listing.Keywords)+len(listing.Patterns) > 0 {
			own := Rule{Skill: listing.Name, Keywords: listing.Keywords}
			for _, pattern := range listing.Patterns {
				own.Patterns = append(own.Patterns, Pattern(pattern))
			}
			written = append(written, own)
		}
	}
	rules := make([]rule, len(written))
	for i, r := range written {
		rules[i] = rule{skill: r.Skill, keywords: foldAll(r.Keywords), unless: foldAll(r.Unless)}
		for _, pattern := range r.Patterns {
			compiled, err := regexp.Compile(string(pattern))
			if err != nil {
				return nil, err
			}
			rules[i].patterns = append(rules[i].patterns, compiled)
		}
	}
	return rules, nil
}

func foldAll(words []string) []string {
	folded := make([]string, len(words))
	for i, word := range words {
		folded[i] = fold(word)
	}
	return folded
}

// match returns, sorted, the answers of the rules that match. A hidden skill's rules do not exist.
func match(rules []rule, input string, hidden []string) (matched []string) {
	if len(rules) == 0 {
		return nil
	}
	text := fold(input)
	inText := func(keyword string) bool { return holds(text, keyword) }
	matches := func(pattern *regexp.Regexp) bool { return pattern.MatchString(input) }
	for _, r := range rules {
		if (slices.ContainsFunc(r.keywords, inText) || slices.ContainsFunc(r.patterns, matches)) &&
			!slices.ContainsFunc(r.unless, inText) && !slices.Contains(hidden, r.skill) {
			matched = append(matched, r.skill)
		}
	}
	slices.Sort(matched)
	return slices.Compact(matched)
}
