package skills

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// usualPlaces are searched first and in this order, which also decides among copies of one skill.
func usualPlaces(root string) (paths []string) {
	for _, place := range []string{
		"skills", ".claude/skills", ".agents/skills", ".github/skills",
		"skills.yaml", "skills.yml", "skills.json", "SKILL.md",
	} {
		paths = append(paths, filepath.Join(root, place))
	}
	return paths
}

// repository is what a walk of a whole project finds. It goes by names, and opens no file.
type repository struct {
	root       string
	skillFiles []skillFile
	pluginDirs []string // the folders that may declare plugins
}

type skillFile struct {
	path string
	// aside is the folder above it that holds tests, samples or other people's code, or "".
	aside string
}

func surveyRepository(root string) *repository {
	r := &repository{root: root, pluginDirs: []string{root}}
	r.visit(".", "")
	return r
}

// visit takes a folder's path from the root, so that what the root itself is called makes no difference.
func (r *repository) visit(relative, aside string) {
	dir, name, parent := filepath.Join(r.root, relative), filepath.Base(relative), filepath.Base(filepath.Dir(relative))
	entries, _ := os.ReadDir(dir) // a host could not read it either
	switch {
	case relative == "." || aside != "":
	case parent == "plugins":
		r.pluginDirs = append(r.pluginDirs, dir)
	case isAsideFolder(name) && parent != "skills", slices.ContainsFunc(entries, marksOtherProject):
		aside = dir
	case isManifestFolder(name) || isHostFolder(parent): // its manifest is that of a folder above
	case slices.ContainsFunc(entries, marksPlugin):
		r.pluginDirs = append(r.pluginDirs, dir)
	}
	for _, entry := range entries {
		switch {
		case isIgnored(entry.Name()):
		case entry.IsDir():
			r.visit(filepath.Join(relative, entry.Name()), aside)
		case isSkillMarkdown(entry.Name()):
			r.skillFiles = append(r.skillFiles, skillFile{path: filepath.Join(dir, entry.Name()), aside: aside})
		}
	}
}

func marksPlugin(entry os.DirEntry) bool {
	name := entry.Name()
	return isManifestFolder(name) || name == "plugin.json" || name == "gemini-extension.json"
}

// marksOtherProject recognises a checkout, a Python environment or a skilldrill project within this one.
func marksOtherProject(entry os.DirEntry) bool {
	return entry.Name() == ".git" || entry.Name() == "pyvenv.cfg" || slices.Contains(ProjectFiles(), entry.Name())
}

func isAsideFolder(name string) bool {
	return isFixtureFolder(name) || slices.Contains([]string{
		"test", "tests", "__tests__", "evals", "example", "examples", "samples", "template", "templates",
		"vendor", "third_party", "build", "dist", "out", "target", ".cache",
	}, strings.ToLower(name))
}

func isFixtureFolder(name string) bool {
	name = strings.Trim(strings.ToLower(name), "_")
	return name == "testdata" || strings.HasSuffix(name, "fixtures")
}

// isHostFolder holds for .claude, .cursor and the folder of any host that is yet to come.
func isHostFolder(name string) bool {
	return strings.HasPrefix(name, ".") && name != "." && name != ".." && !isIgnored(name)
}

// places returns the paths in which hosts find skills. The reading says what is wrong with the plugins' files.
func (r *repository) places() (paths []string, said reading) {
	paths = usualPlaces(r.root)
	for _, dir := range r.pluginDirs {
		declared := declaredIn(dir)
		said.absorb(declared.reading)
		for _, one := range declared.plugins {
			paths = append(paths, one.paths...)
		}
	}
	var ofHosts []string
	entries, _ := os.ReadDir(r.root) // as in visit
	for _, entry := range entries {
		dir := filepath.Join(r.root, entry.Name())
		if isHostFolder(entry.Name()) {
			ofHosts = append(ofHosts, filepath.Join(dir, "skills"))
		} else if isTopLevelSkill(dir) {
			paths = append(paths, dir)
		}
	}
	var kept []string
	for _, path := range slices.Concat(paths, ofHosts) {
		if !slices.Contains(kept, path) && Holds(path) {
			kept = append(kept, path)
		}
	}
	return kept, said
}

// isTopLevelSkill holds for a folder such as pdf/ with its SKILL.md, but not for template/ or a page of the docs.
func isTopLevelSkill(dir string) bool {
	name := filepath.Base(dir)
	entries, _ := os.ReadDir(dir) // a file has none
	i := slices.IndexFunc(entries, func(entry os.DirEntry) bool { return isSkillMarkdown(entry.Name()) })
	if i < 0 || isIgnored(name) {
		return false
	}
	path := filepath.Join(dir, entries[i].Name())
	if isAsideFolder(name) {
		front, _ := readFrontMatter(path) // one that cannot be read has no name
		return guessName(front.lines) == name
	}
	return !isHelperPage(path)
}

// isHelperPage holds for a SKILL.md that makes no attempt at a name or a description.
func isHelperPage(path string) bool {
	front, _ := readFrontMatter(path) // its lines are there even when they cannot be parsed
	return exists(path) && !mentionsKey([]byte(strings.ToLower(strings.Join(front.lines, "\n"))), "name", "description")
}
