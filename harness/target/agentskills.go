package target

import (
	"bytes"
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// installed lists the variant's skills as a host is to find them. docs/hosts.md has the rules.
func (v *Variant) installed(name hosts.Name) (all []agent.Skill) {
	if known, found := v.installs.Load(name); found {
		return known.([]agent.Skill)
	}
	host, _ := hosts.Find(name)
	for _, listing := range v.Listings {
		var skill *workflow.Skill
		if v.Tasks.Library != nil {
			skill = v.Tasks.Library.Find(listing.Name)
		}
		one := agent.Skill{Name: listing.Name, Plugin: listing.Prefix, Description: listing.Description, Hidden: listing.Hidden}
		if skill == nil || useFiles(&one, skill.Skill, listing, host) {
			all = append(all, one)
		}
	}
	all = slices.Clip(all)
	v.installs.Store(name, all)
	return all
}

// useFiles gives an installed skill the files that the host would read. It reports false if the host would find none.
func useFiles(one *agent.Skill, skill *skills.Skill, listing skills.Listing, host hosts.Host) bool {
	file, reachable := skill.CopyFor(host)
	if file == nil || filepath.Dir(file.Path) == skill.Dir || skill.Kept {
		one.Dir, one.Files = skill.Dir, skill.Files()
	} else {
		one.Dir, one.Files = filepath.Dir(file.Path), skills.FilesIn(filepath.Dir(file.Path))
	}
	if file == nil {
		return true
	}
	one.Below, one.Description = file.Below, "" // its SKILL.md goes in as it is written
	if listing.Description != skill.Description {
		view := listing.For(host.Name)
		if view.Hidden && !skill.For(host.Name).Hidden { // the host would not load it with that description
			return false
		}
		one.Description = cmp.Or(view.Description, " ") // an empty one would leave the file as it is
	}
	return reachable || !skill.For(host.Name).Hidden
}

// firstNotOffered returns a chosen skill that a host's first request did not list, or "". The model guessed its name.
func firstNotOffered(name hosts.Name, installed []agent.Skill, chosen []string, opening []byte) string {
	host, isHost := hosts.Find(name)
	if !isHost {
		return ""
	}
	for _, wanted := range chosen {
		i := slices.IndexFunc(installed, func(skill agent.Skill) bool { return skill.Name == wanted })
		if i < 0 {
			return wanted
		}
		skill := installed[i]
		isShown := bytes.Contains(opening, []byte(strings.TrimPrefix(wanted, skill.Plugin+":"))) ||
			bytes.Contains(opening, []byte(skill.Folder()))
		// Gemini CLI also sends the names of the workspace's folders, among them those that lie too deep to be skills.
		if !isShown || name == hosts.GeminiCLI && len(skill.Below) > host.Depth {
			return wanted
		}
	}
	return ""
}
