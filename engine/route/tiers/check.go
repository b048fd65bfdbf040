package tiers

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Check finds the mistakes in the tiers. A name or tag that picks no skill is one, since a misspelt
// one would leave its skill showing.
func (c *Config) Check(listings []skills.Listing) problem.List {
	if c == nil {
		return nil
	}
	k := checker{listings: listings}
	for _, listing := range listings {
		k.names, k.tags = append(k.names, listing.Name), append(k.tags, listing.Routing.Tags...)
	}
	for _, v := range c.Visibility {
		if k.selector(v.At, v.Selector); v.VisibleIf == "" {
			k.problems.Addf(v.At, "visibility needs a visible_if condition")
		}
	}
	for _, w := range c.Weights {
		k.selector(w.At, w.Selector)
		skills.Weight{At: w.At, Weight: w.Weight}.Check(&k.problems)
	}
	for _, rule := range c.Rules {
		k.rule(rule)
	}
	if s := c.Shortlist; s != nil && s.Size < 1 {
		k.problems.Addf(s.At, "a shortlist needs a size of 1 or more, not %d", s.Size)
	}
	for _, alike := range c.LookAlikes {
		if len(alike.Skills) < 2 || strings.TrimSpace(alike.Note) == "" {
			k.problems.Addf(alike.At, "look-alikes need two skills or more, and a note")
		}
		for _, name := range alike.Skills {
			k.skill(alike.At, name)
		}
	}
	return k.problems
}

type checker struct {
	listings    []skills.Listing
	names, tags []string
	problems    problem.List
}

func (k *checker) skill(at problem.Position, name string) {
	if !slices.Contains(k.names, name) {
		k.problems.Addf(at, "unknown skill %q%s", name, problem.Suggest(name, k.names))
	}
}

func (k *checker) selector(at problem.Position, s Selector) {
	if len(s.Skills)+len(s.Tags) == 0 {
		k.problems.Addf(at, "say which skills this is for, with skills or tags")
	}
	for _, name := range s.Skills {
		if !slices.ContainsFunc(k.listings, Selector{Skills: []string{name}}.picks) {
			k.skill(at, name)
		}
	}
	for _, tag := range s.Tags {
		if !slices.Contains(k.tags, tag) {
			k.problems.Addf(at, "no skill has %q among its routing.tags%s", tag, problem.Suggest(tag, slices.Compact(slices.Sorted(slices.Values(k.tags)))))
		}
	}
}

func (k *checker) rule(rule Rule) {
	if rule.Skill != skills.NoSkill {
		k.skill(rule.At, rule.Skill)
	}
	if len(rule.Keywords)+len(rule.Patterns) == 0 {
		k.problems.Addf(rule.At, "a rule needs keywords or patterns")
	}
	if slices.ContainsFunc(slices.Concat(rule.Keywords, rule.Unless), func(word string) bool { return fold(word) == "" }) {
		k.problems.Addf(rule.At, "a keyword cannot be blank")
	}
	for _, pattern := range rule.Patterns {
		if compiled, err := regexp.Compile(string(pattern)); err == nil && compiled.MatchString("") && compiled.MatchString("\x00") {
			k.problems.Addf(rule.At, "the pattern %q matches every request", pattern)
		}
	}
}

// Changes describes each tier that is configured differently now.
func Changes(was, now *Config) []string {
	before, after := was.parts(), now.parts()
	names := slices.AppendSeq(slices.Collect(maps.Keys(before)), maps.Keys(after))
	slices.Sort(names)
	var changes []string
	for _, name := range slices.Compact(names) {
		if before[name] != after[name] {
			changes = append(changes, fmt.Sprintf("tiers.%s: %s -> %s", name, cmp.Or(before[name], "unset"), cmp.Or(after[name], "unset")))
		}
	}
	return changes
}

// parts returns each key of the configuration as JSON.
func (c *Config) parts() map[string]string {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(c) // plain data, into memory
	var raw map[string]json.RawMessage
	_ = json.Unmarshal(encoded.Bytes(), &raw)
	parts := map[string]string{}
	for name, value := range raw {
		parts[name] = string(value)
	}
	return parts
}
