// Package tiers stands around any router: it hides skills from a user, answers by rule, draws up a
// shortlist, and tells a model how to choose among look-alikes. Whatever is in doubt stays hidden.
package tiers

import (
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Config is a model's tiers, as the project file and the record have them. What manifests declare
// under routing applies even to a nil Config.
type Config struct {
	At         problem.Position `json:"-"`
	Visibility []Visibility     `json:"visibility,omitempty"`
	Weights    []Weight         `json:"weights,omitempty"`
	Rules      []Rule           `json:"rules,omitempty"`
	Triggers   bool             `json:"triggers,omitempty"` // the manifests' triggers are rules too
	Shortlist  *Shortlist       `json:"shortlist,omitempty"`
	Priority   bool             `json:"priority,omitempty"` // a model is shown priority_level
	LookAlikes []LookAlike      `json:"look_alikes,omitempty"`
	Without    []Switch         `json:"without,omitempty"` // off, wherever they are declared
}

// Selector picks the skills that have any of the names, in which * is a wildcard, or any of the tags.
type Selector struct {
	Skills []string `json:"skills,omitempty"`
	Tags   []string `json:"tags,omitempty"`
}

// Visibility hides skills unless its condition holds.
type Visibility struct {
	At problem.Position `json:"-"`
	Selector
	VisibleIf skills.Condition `json:"visible_if"`
}

// Weight is a weight for some skills.
type Weight struct {
	At problem.Position `json:"-"`
	Selector
	When   skills.Condition `json:"when,omitempty"`
	Weight float64          `json:"weight"`
}

// Rule answers a request that holds any keyword or matches any pattern, and holds no word of Unless.
type Rule struct {
	At       problem.Position `json:"-"`
	Skill    string           `json:"skill"` // or no_skill
	Keywords []string         `json:"keywords,omitempty"`
	Patterns []Pattern        `json:"patterns,omitempty"`
	Unless   []string         `json:"unless,omitempty"`
}

// Shortlist offers the router only the skills that a ranker puts first.
type Shortlist struct {
	At   problem.Position `json:"-"`
	Size int              `json:"size"`
	By   string           `json:"by,omitempty"` // a model's name; empty is builtin
}

// LookAlike is a note on telling skills apart.
type LookAlike struct {
	At     problem.Position `json:"-"`
	Skills []string         `json:"skills"`
	Note   string           `json:"note"`
}

// Pattern is a regular expression.
type Pattern string

// UnmarshalText accepts a pattern that compiles.
func (p *Pattern) UnmarshalText(text []byte) error {
	*p = Pattern(text)
	_, err := regexp.Compile(string(text))
	return err
}

// Switch names a tier that can be switched off.
type Switch route.Tier

// UnmarshalText accepts every tier but the model.
func (s *Switch) UnmarshalText(text []byte) error {
	known := []string{string(route.LookAlikes), string(route.Priority), string(route.Rules), string(route.Shortlist), string(route.Visibility), string(route.Weights)}
	if *s = Switch(text); !slices.Contains(known, string(text)) {
		return fmt.Errorf("unknown tier %q%s", text, problem.Suggest(string(text), known))
	}
	return nil
}

func (c *Config) on(tier route.Tier) bool {
	return c == nil || !slices.Contains(c.Without, Switch(tier))
}

// Shortlisted returns the shortlist, or nil if there is none or it is switched off.
func (c *Config) Shortlisted() *Shortlist {
	if c == nil || !c.on(route.Shortlist) {
		return nil
	}
	return c.Shortlist
}

// Reads reports whether the tiers act on a field of a skill, named as in a manifest.
func (c *Config) Reads(field string) bool {
	switch field {
	case "routing", "steps":
		return true
	case "keywords", "patterns":
		return c != nil && c.Triggers && c.on(route.Rules) || field == "keywords" && c.Shortlisted() != nil
	case "priority_level":
		return c != nil && c.Priority && c.on(route.Priority) || c.Shortlisted() != nil
	default:
		return field == "examples" && c.Shortlisted() != nil
	}
}

func (s Selector) picks(listing skills.Listing) bool {
	return slices.ContainsFunc(s.Tags, func(tag string) bool { return slices.Contains(listing.Routing.Tags, tag) }) ||
		slices.ContainsFunc(s.Skills, func(name string) bool {
			return matchesName(name, listing.Name) || matchesName(name, listing.ShortName())
		})
}

// matchesName lets * cross a slash, which path.Match alone would not, and so would leave a skill showing.
func matchesName(pattern, name string) bool {
	matched, _ := path.Match(unslash(pattern), unslash(name)) // a malformed pattern picks nothing, which Check reports
	return matched || pattern == name
}

func unslash(name string) string { return strings.ReplaceAll(name, "/", "\x00") }
