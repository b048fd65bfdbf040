package project

import (
	"cmp"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// Inventory is what a project's files hold, and what was passed over.
type Inventory struct {
	Skills     []FoundSkill `json:"skills"`
	Cases      int          `json:"cases"`
	PassedOver []PassedOver `json:"passed_over"`
	// OtherPluginCases counts the cases that --plugin left out.
	OtherPluginCases int `json:"-"`
}

// FoundSkill is a skill with the file that defines it.
type FoundSkill struct {
	Name   string `json:"name"`
	Path   string `json:"path"`
	Hidden bool   `json:"-"`
}

// PassedOver is a file that was not read, or not all of it.
type PassedOver struct {
	Path string `json:"path"`
	Why  string `json:"why"`
}

// Inventory starts no server and fetches nothing. Its error holds every mistake in the files, and the
// inventory all that could be read in spite of them.
func (p *Project) Inventory() (*Inventory, error) {
	thorough := *p
	thorough.thorough = true
	files := thorough.LoadOffline()
	inventory := &Inventory{Skills: []FoundSkill{}, Cases: len(files.Cases), PassedOver: []PassedOver{}}
	inventory.OtherPluginCases = files.OtherPluginCases
	for _, skill := range files.Catalogue.Skills {
		found := FoundSkill{Name: skill.Name, Path: skill.Source.Path, Hidden: skill.Hidden}
		inventory.Skills = append(inventory.Skills, found)
	}
	passed := slices.Clone(files.PassedOver)
	for _, source := range files.Unread {
		passed.Addf(problem.Position{Path: p.File}, "%s are read only by a run", source)
	}
	for _, mistake := range files.Errors { // the error has each of them; here a file is named once
		isSaid := slices.ContainsFunc(passed, func(one problem.Problem) bool { return one.At.Path == mistake.At.Path })
		if mistake.At.Path != "" && !isSaid {
			passed = append(passed, mistake)
		}
	}
	for _, one := range passed {
		inventory.PassedOver = append(inventory.PassedOver, PassedOver{Path: one.At.Path, Why: one.Message})
	}
	slices.SortFunc(inventory.PassedOver, func(a, b PassedOver) int {
		return cmp.Or(strings.Compare(a.Path, b.Path), strings.Compare(a.Why, b.Why))
	})
	inventory.PassedOver = slices.Compact(inventory.PassedOver)
	return inventory, files.Errors.Err()
}
