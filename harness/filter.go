package harness

import (
	"errors"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Filter selects cases. A case must match one value of each list that has any; * is a wildcard.
type Filter struct {
	Skills, Tags, IDs, Kinds []string
	// Executed keeps only the skill and workflow cases.
	Executed bool
}

type criterion struct {
	flag, noun string
	patterns   []string
	valuesOf   func(*golden.Case) []string
}

// matches lets a wildcard such as pdf-* pass over a plugin's prefix. A plain name has been resolved before.
func (c criterion) matches(pattern, value string) bool {
	wild, _ := path.Match(pattern, value)
	if !wild && c.flag == "--skill" && strings.Contains(pattern, "*") {
		wild, _ = path.Match("*:"+pattern, value)
	}
	return wild || pattern == value
}

func (f Filter) criteria() []criterion {
	return slices.DeleteFunc([]criterion{
		{"--skill", "skill with cases", f.Skills, (*golden.Case).Named},
		{"--kind", "kind of case here", f.Kinds, func(c *golden.Case) []string { return []string{string(c.Kind())} }},
		{"--tag", "tag", f.Tags, func(c *golden.Case) []string { return c.Tags }},
		{"--id", "case", f.IDs, func(c *golden.Case) []string { return []string{c.ID} }},
	}, func(c criterion) bool { return len(c.patterns) == 0 })
}

func (f Filter) String() string {
	var parts []string
	if f.Executed {
		parts = append(parts, "skill and workflow cases")
	}
	for _, c := range f.criteria() {
		parts = append(parts, c.flag+" "+strings.Join(c.patterns, ","))
	}
	return strings.Join(parts, " ")
}

// Apply refuses a value that matches nothing, even beside others that do: it is a typo.
func (f Filter) Apply(all []golden.Case) ([]golden.Case, error) {
	if f.Executed {
		all = slices.DeleteFunc(slices.Clone(all), func(c golden.Case) bool { return c.Routes() })
	}
	if len(all) == 0 {
		return nil, errors.New("there are no skill or workflow cases")
	}
	selected := all
	var problems problem.List
	for _, c := range f.criteria() {
		matched := map[string]bool{}
		for i := range all {
			for _, value := range c.valuesOf(&all[i]) {
				matched[value] = false
			}
		}
		values := slices.Sorted(maps.Keys(matched))
		for _, pattern := range c.patterns {
			found := false
			for _, value := range values {
				if c.matches(pattern, value) {
					matched[value], found = true, true
				}
			}
			if !found {
				problems.Addf(problem.Position{}, "%s %q matches no %s%s", c.flag, pattern, c.noun, problem.Suggest(pattern, values))
			}
		}
		selected = slices.DeleteFunc(slices.Clone(selected), func(one golden.Case) bool {
			return !slices.ContainsFunc(c.valuesOf(&one), func(value string) bool { return matched[value] })
		})
	}
	if len(selected) == 0 && len(problems) == 0 {
		problems.Addf(problem.Position{}, "no case matches all of %s", f)
	}
	return selected, problems.Err()
}
