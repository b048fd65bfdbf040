package skills

import (
	"cmp"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// plugin is a set of skills that a host installs together, and lists as plugin:skill.
type plugin struct {
	name  string
	dir   string
	paths []string // the folders of its skills, or single skills; each exists
}

// declarations are the plugins that one folder's manifests and marketplaces describe.
type declarations struct {
	reading // what is wrong with those files
	plugins []plugin
}

// pluginIndex reads each folder's declarations once. Its paths are real ones.
type pluginIndex struct {
	root  string
	given string // the root as the paths of skills spell it
	byDir map[string]*declarations
}

// owners returns the plugins that ship a SKILL.md. One that names the skill's own folder comes first.
func (x *pluginIndex) owners(skill source) (owners []plugin) {
	if x.root == "" {
		return nil
	}
	// A plugin may hold a link to the skill, and a link may lead into a plugin.
	spellings := []string{skill.real}
	if relative, err := filepath.Rel(x.given, skill.path); err == nil && filepath.IsLocal(relative) {
		spellings = append(spellings, filepath.Join(x.root, relative))
	}
	for _, file := range slices.Compact(spellings) {
		closest := map[string]int{}
		var found []plugin
		for _, candidate := range x.above(file) {
			for _, claimed := range candidate.paths {
				if realpath.Contains(claimed, file) {
					closest[candidate.name] = max(closest[candidate.name], len(claimed))
					found = append(found, candidate)
				}
			}
		}
		slices.SortStableFunc(found, func(a, b plugin) int { return closest[b.name] - closest[a.name] })
		owners = append(owners, found...)
	}
	return owners
}

// above returns the plugins that are declared from the top of the project or repository down to a file.
func (x *pluginIndex) above(file string) (plugins []plugin) {
	for dir := filepath.Dir(file); ; dir = filepath.Dir(dir) {
		if x.byDir[dir] == nil {
			x.byDir[dir] = declaredIn(dir)
		}
		plugins = slices.Concat(x.byDir[dir].plugins, plugins)
		isOtherRepository := !realpath.Contains(x.root, dir) && exists(filepath.Join(dir, ".git"))
		if dir == x.root || dir == filepath.Dir(dir) || isOtherRepository {
			return plugins
		}
	}
}

func declaredIn(dir string) *declarations {
	d := &declarations{}
	manifests, marketplaces := declaringFiles(dir)
	for _, path := range marketplaces {
		d.readMarketplace(dir, path)
	}
	// A manifest is optional, so plugins/NAME/skills is a plugin too.
	isListed := slices.ContainsFunc(d.plugins, func(listed plugin) bool { return listed.dir == dir })
	isImplied := folderName(filepath.Dir(dir)) == "plugins" && exists(filepath.Join(dir, "skills"))
	if len(manifests) > 0 || isImplied && !isListed {
		d.plugins = append(d.plugins, d.readPlugin(dir, folderName(dir)))
	}
	return d
}

// declaringFiles lists a folder's plugin manifests and marketplaces, with those of Claude Code first.
func declaringFiles(dir string) (manifests, marketplaces []string) {
	entries, _ := os.ReadDir(dir) // the search for skills reports a folder that cannot be read
	var places []string
	for _, entry := range entries {
		switch name := entry.Name(); {
		case name == ".claude-plugin":
			places = slices.Insert(places, 0, name)
		case isManifestFolder(name):
			places = append(places, name)
		case name == ".github":
			places = append(places, ".github/plugin")
		case name == ".agents":
			places = append(places, ".agents/plugins")
		case name == "plugin.json", name == "gemini-extension.json":
			manifests = append(manifests, filepath.Join(dir, name))
		case name == "marketplace.json":
			marketplaces = append(marketplaces, filepath.Join(dir, name))
		}
	}
	within := func(name string) (paths []string) {
		for _, place := range places {
			if path := filepath.Join(dir, place, name); exists(path) {
				paths = append(paths, path)
			}
		}
		return paths
	}
	return append(within("plugin.json"), manifests...), append(within("marketplace.json"), marketplaces...)
}

// isManifestFolder recognises .claude-plugin, .codex-plugin, .plugin and the like.
func isManifestFolder(name string) bool {
	return name == ".plugin" || strings.HasPrefix(name, ".") && strings.HasSuffix(name, "-plugin")
}

// readPlugin joins the manifests that a plugin has for several hosts. The first to give a name decides it.
func (d *declarations) readPlugin(dir, defaultName string) plugin {
	read := plugin{dir: dir}
	if usual := filepath.Join(dir, "skills"); exists(usual) {
		read.paths = []string{usual}
	}
	manifests, _ := declaringFiles(dir)
	for _, path := range manifests {
		if root := d.readDeclaration(dir, path); root != nil {
			read.name = cmp.Or(read.name, textOf(root.Get("name")))
			read.paths = append(read.paths, d.skillPaths(dir, root.Get("skills"))...)
		}
	}
	if lone := filepath.Join(dir, "SKILL.md"); len(read.paths) == 0 && exists(lone) {
		read.paths = []string{lone}
	}
	read.name = cmp.Or(read.name, defaultName)
	return read
}

// readDeclaration returns nil for a file that cannot be parsed. Many other programs have a plugin.json,
// so one that lies alone, with no skills beside it, is no concern.
func (d *declarations) readDeclaration(dir, path string) *document.Node {
	root, err := document.Read(path)
	if err != nil {
		if filepath.Dir(path) != dir || exists(filepath.Join(dir, "skills")) {
			d.warnOfUnreadable(err)
		}
		return nil
	}
	return root
}

// skillPaths reads the "skills" of a manifest or of a marketplace's entry: one path, or a list.
func (d *declarations) skillPaths(dir string, written *document.Node) (paths []string) {
	for _, item := range written.Entries() {
		if path := d.localPath(dir, item.At, cmp.Or(textOf(item), textOf(item.Get("path")))); path != "" {
			paths = append(paths, path)
		}
	}
	return paths
}

// localPath returns "" for a path that no host would follow, and says why.
func (d *declarations) localPath(dir string, at problem.Position, written string) string {
	path := filepath.Join(dir, written)
	switch {
	case !filepath.IsLocal(filepath.FromSlash(written)):
		d.skip(at, "skipped: %q is not a path within the folder that declares it", written)
	case !exists(path):
		d.skip(at, "skipped: %q does not exist", written)
	default:
		return path
	}
	return ""
}

func textOf(node *document.Node) string {
	if node == nil || node.Kind != document.String {
		return ""
	}
	return phrase.OneLine(node.Text)
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
