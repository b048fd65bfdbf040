package skills

import (
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// nameByPlugin gives each plugin's skills the names that hosts give them, which keeps two plugins' namesakes apart.
// Where the project's folder is itself the only plugin, the prefix would add nothing.
func (r *reading) nameByPlugin(root string, keepShort []string) {
	r.joinHostCopiesToPlugins()
	names, isRoot := map[string]bool{}, false
	for _, defined := range r.definitions {
		if defined.Plugin != "" {
			names[defined.Plugin], isRoot = true, isRoot || defined.PluginDir == root
		}
	}
	if isRoot && len(names) == 1 {
		return
	}
	// Stubs, workflows and stored tasks call a skill with a manifest by the manifest's name.
	shippedBy, keepShort := map[string][]string{}, slices.Clone(keepShort)
	for _, defined := range r.definitions {
		if defined.Plugin != "" && defined.format == manifestFormat {
			keepShort = append(keepShort, defined.Name)
		}
		if defined.Plugin != "" && !slices.Contains(shippedBy[defined.Name], defined.Plugin) {
			shippedBy[defined.Name] = append(shippedBy[defined.Name], defined.Plugin)
		}
	}
	for _, defined := range r.definitions {
		staysShort := len(shippedBy[defined.Name]) == 1 && slices.Contains(keepShort, defined.Name)
		if defined.Plugin != "" && !staysShort {
			defined.Listing = defined.InPlugin(defined.Plugin)
		}
	}
}

// joinHostCopiesToPlugins finds the definitions outside any plugin that belong to a plugin's skill all the same:
// a copy, which has its description or its body, and its manifest or its entry in a registry.
func (r *reading) joinHostCopiesToPlugins() {
	shipped := map[string][]definition{}
	for _, defined := range r.definitions {
		if defined.Plugin != "" {
			shipped[defined.Name] = append(shipped[defined.Name], defined)
		}
	}
	for _, defined := range r.definitions {
		namesakes := shipped[defined.Name]
		if defined.Plugin != "" || len(namesakes) == 0 {
			continue
		}
		i := slices.IndexFunc(namesakes, func(other definition) bool {
			if defined.format == manifestFormat && defined.Dir != "" {
				return realpath.Of(defined.Dir) == realpath.Of(other.Dir)
			}
			return defined.format == registryFormat || defined.Description == other.Description
		})
		if i < 0 && len(namesakes) == 1 && defined.content == namesakes[0].content {
			i = 0
		}
		if i >= 0 {
			defined.Plugin, defined.PluginDir = namesakes[i].Plugin, namesakes[i].PluginDir
		} else if defined.format == markdownFormat {
			r.warnings.Addf(defined.Source,
				"skill %q differs from the one of the same name at %s, so they load as two skills",
				defined.Name, namesakes[0].Source)
		}
	}
}

// isHostCopyOf holds for two SKILL.md files of one name that are kept for different hosts, or for a host and a plugin.
func (d definition) isHostCopyOf(other definition) bool {
	if d.format != markdownFormat || other.format != markdownFormat {
		return false
	}
	mine, theirs := skillsFolderOf(d.Source.Path), skillsFolderOf(other.Source.Path)
	forHost := func(folder string) bool { return isHostFolder(filepath.Base(filepath.Dir(folder))) }
	return mine != theirs && (forHost(mine) || forHost(theirs) || d.Plugin != "")
}

// skillsFolderOf returns the nearest folder above a file that is called skills, or "".
func skillsFolderOf(path string) string {
	for dir := filepath.Dir(path); dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if filepath.Base(dir) == "skills" {
			return dir
		}
	}
	return ""
}

// passOverCopy warns where a router would see the copy differently, since an edit to it would go untested.
func (r *reading) passOverCopy(unused, used definition) {
	if unused.Dir != "" && unused.Dir != used.Dir {
		used.Copies = append(used.Copies, unused.Dir)
	}
	at := problem.Position{Path: unused.Source.Path}
	switch {
	case unused.Description != used.Description:
		r.skip(at, "this copy of %q has another description than %s, which is the one tested", used.Name, used.Source.Path)
	case unused.Hidden != used.Hidden:
		r.skip(at, "only one of this copy of %q and %s, which is the one tested, is hidden from routing",
			used.Name, used.Source.Path)
	case unused.content != used.content && unused.format == markdownFormat && used.Manifest == nil:
		r.passedOver.Addf(at, "a copy of %s with another body, which no case runs", used.Source.Path)
	case unused.Source.Path != used.Source.Path:
		r.passedOver.Addf(at, "a copy of %s", used.Source.Path)
	}
}

// passOverVersion warns where the two lie in different skills folders, and so may not be versions at all.
func (r *reading) passOverVersion(lower definition, highest *Skill) {
	const message = "version %s of %q is not offered, since %s has version %s"
	say := r.passedOver.Addf
	apart := skillsFolderOf(lower.Source.Path) != skillsFolderOf(highest.Source.Path)
	if lower.format == markdownFormat && apart && lower.Description != highest.Description {
		say = r.skip
	}
	say(lower.Source, message, lower.Version, lower.Name, highest.Source.Path, highest.Version)
}
