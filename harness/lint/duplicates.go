package lint

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

func duplicateRules() []Rule {
	return []Rule{
		{
			ID: "duplicate-case", Severity: Warning, check: checkDuplicates,
			Finds: "A case with the request and the expectations of another", Fix: "remove one; it counts twice, and --repeat is the way to ask again",
		},
		{
			ID: "contradictory-cases", Severity: Error, check: checkContradictions,
			Finds: "Two cases with one request, which no answer satisfies together", Fix: "correct one, or list every acceptable skill in one case",
		},
	}
}

// requestOf ignores how the text is wrapped and how its accents are encoded.
func requestOf(c *golden.Case) string {
	request := c.Request()
	request.Input = strings.Join(strings.Fields(norm.NFC.String(request.Input)), " ")
	return request.Key()
}

func checkDuplicates(s *subject, r report) {
	first := map[string]problem.Position{}
	for _, c := range s.Cases {
		at := c.Source
		c.ID, c.Input, c.Tags, c.Critical, c.Pass, c.Source = "", requestOf(&c), nil, false, nil, problem.Position{}
		key, _ := json.Marshal(c) // records store cases in the same way
		if earlier, seen := first[string(key)]; seen {
			r(Finding{Position: at, Skills: c.Named(), Message: fmt.Sprintf("this case repeats the one at %s", earlier)})
		} else {
			first[string(key)] = at
		}
	}
}

func checkContradictions(s *subject, r report) {
	// One request may be a negative of every skill, so only those that expect something are compared with the rest.
	expecting := map[string][]*golden.Case{}
	requests := make([]string, len(s.Cases))
	for i := range s.Cases {
		c := &s.Cases[i]
		requests[i] = requestOf(c)
		same := func(other *golden.Case) bool { return slices.Equal(other.Expect, c.Expect) }
		if len(c.Expect) > 0 && !slices.ContainsFunc(expecting[requests[i]], same) {
			expecting[requests[i]] = append(expecting[requests[i]], c)
		}
	}
	reported := map[[2]*golden.Case]bool{}
	for i := range s.Cases {
		c := &s.Cases[i]
		for _, other := range expecting[requests[i]] {
			if other != c && s.areInstalledTogether(c, other) && s.rulesOut(c, other.Expect) {
				if reported[[2]*golden.Case{c, other}] = true; !reported[[2]*golden.Case{other, c}] {
					r(Finding{
						Position: c.Source, Skills: slices.Concat(c.Named(), other.Named()),
						Message: fmt.Sprintf("this case %s, but the same request at %s %s", demandOf(c), other.Source, demandOf(other)),
					})
				}
				break
			}
		}
	}
}

// areInstalledTogether is false for two cases that are about different plugins, each of which may be tested alone.
func (s *subject) areInstalledTogether(a, b *golden.Case) bool {
	pluginsOf := func(c *golden.Case) (plugins []string) {
		for _, name := range c.Named() {
			if skill := s.Catalogue.Find(name); skill != nil {
				plugins = append(plugins, skill.Plugin)
			}
		}
		return plugins
	}
	first, second := pluginsOf(a), pluginsOf(b)
	return len(first) == 0 || len(second) == 0 ||
		slices.ContainsFunc(first, func(plugin string) bool { return slices.Contains(second, plugin) })
}

// rulesOut reports whether a case fails on each of the answers. A neutral helper may fire beside anything.
func (s *subject) rulesOut(c *golden.Case, answers []string) bool {
	isNeutral := func(name string) bool { return slices.Contains(s.project.Neutral, name) }
	return !slices.ContainsFunc(answers, func(answer string) bool {
		return !slices.Contains(c.Not, answer) &&
			(len(c.Expect) == 0 || slices.Contains(c.Expect, answer) || isNeutral(answer) || slices.ContainsFunc(c.Expect, isNeutral))
	})
}

func demandOf(c *golden.Case) string {
	var demands []string
	if c.ExpectsNothing() {
		return "expects " + skills.NoSkill
	} else if len(c.Expect) > 0 {
		demands = append(demands, "expects "+strings.Join(c.Expect, " or "))
	}
	if len(c.Not) > 0 {
		demands = append(demands, "forbids "+strings.Join(c.Not, ", "))
	}
	return strings.Join(demands, " and ")
}
