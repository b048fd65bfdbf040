package skills

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// zone is where a folder lies, which decides what its files may be.
type zone int

const (
	openZone    zone = iota // outside any skill: any format counts
	skillZone               // within a skill's folder: only nested skills count
	assetZone               // within a skill's references, fixtures and the like: nothing counts
	fixtureZone             // within a repository's or a plugin's tests: nothing counts
)

func (z zone) holdsSkills() bool { return z == openZone || z == skillZone }

type folder struct {
	path string // as the user would spell it
	real string // absolute, with no symlinks
	zone zone
}

// folderSearch finds the skill files under one folder.
type folderSearch struct {
	reading // what is wrong with the files that are not among the sources
	sources []source
	visited map[string]bool
	links   []folder
	exclude glob.Exclusions
	// stopsAtFirst ends the search as soon as it has a source or a problem.
	stopsAtFirst bool
}

func (s *folderSearch) foundAny() bool { return len(s.sources)+len(s.problems) > 0 }

func (s *folderSearch) search(path string) {
	s.visited = map[string]bool{}
	// Links wait until the real folders are done, so that a skill is known by its real path.
	s.links = []folder{{path: path, real: realpath.Of(path)}}
	for len(s.links) > 0 {
		next := s.links[0]
		s.links = s.links[1:]
		s.visit(next)
	}
}

func (s *folderSearch) visit(dir folder) {
	if s.visited[dir.real] || s.stopsAtFirst && s.foundAny() {
		return
	}
	s.visited[dir.real] = dir.zone.holdsSkills() // a link from elsewhere may still make it a skill
	entries, err := os.ReadDir(dir.path)
	if err != nil && dir.zone.holdsSkills() && s.exclude.Match(dir.path) == "" {
		s.problems = append(s.problems, problem.OfFile(dir.path, err))
	}
	files, folders, links := s.sortEntries(dir, entries)
	before := len(s.sources)
	isSkill := s.examineFiles(files, dir.zone)
	for i := before; i < len(s.sources); i++ {
		s.sources[i].real = realPathIn(dir, entries, s.sources[i].path)
	}
	for _, child := range folders {
		child.zone = zoneOf(child, dir.zone, isSkill)
		s.visit(child)
	}
	for _, link := range links {
		// A link to a folder above is a loop, and would lead out of the catalogue too.
		link.zone = zoneOf(link, dir.zone, isSkill)
		if link.zone.holdsSkills() && !realpath.Contains(link.real, dir.real) {
			s.links = append(s.links, link)
		}
	}
}

// realPathIn returns the real path of one of a folder's files. It asks the system only about a link.
func realPathIn(dir folder, entries []fs.DirEntry, path string) string {
	name := filepath.Base(path)
	i, _ := slices.BinarySearchFunc(entries, name, func(entry fs.DirEntry, name string) int {
		return strings.Compare(entry.Name(), name)
	})
	if entries[i].Type().IsRegular() {
		return filepath.Join(dir.real, name)
	}
	return realpath.Of(path)
}

func (s *folderSearch) sortEntries(dir folder, entries []fs.DirEntry) (files []string, folders, links []folder) {
	for _, entry := range entries {
		path := filepath.Join(dir.path, entry.Name())
		switch {
		case isIgnored(entry.Name()):
		case !entry.IsDir() && s.excludes(path):
		case entry.IsDir():
			folders = append(folders, folder{path: path, real: filepath.Join(dir.real, entry.Name())})
		case entry.Type().IsRegular():
			files = append(files, path)
		case entry.Type()&fs.ModeSymlink != 0:
			switch target, err := os.Stat(path); {
			case err == nil && target.IsDir():
				links = append(links, folder{path: path, real: realpath.Of(path)})
			case err == nil && target.Mode().IsRegular(), err != nil && (isSkillMarkdown(path) || isManifestFile(path)):
				files = append(files, path)
			case err != nil && dir.zone == openZone:
				s.skip(problem.Position{Path: path}, "this link is skipped: %s", problem.OfFile(path, err).Message)
			}
		}
	}
	return files, folders, links
}

func zoneOf(child folder, parent zone, parentIsSkill bool) zone {
	assetFolders := []string{"assets", "evals", "examples", "fixtures", "references", "resources", "scripts", "templates", "test", "testdata", "tests"}
	switch name := strings.ToLower(filepath.Base(child.path)); {
	case parent == openZone && !parentIsSkill && holdsFixtures(child.path):
		return fixtureZone
	case !parent.holdsSkills() || parent == openZone && !parentIsSkill:
		return parent
	case slices.Contains(assetFolders, name), isFixtureFolder(name):
		return assetZone
	default:
		return skillZone
	}
}

// holdsFixtures allows for a skill that is called "fixtures", and for a group of skills in skills/test.
func holdsFixtures(dir string) bool {
	name := strings.ToLower(filepath.Base(dir))
	isTests := (name == "test" || name == "tests") && exists(filepath.Join(filepath.Dir(dir), "skills"))
	if !isTests && !isFixtureFolder(name) {
		return false
	}
	entries, _ := os.ReadDir(dir) // the visit reports it
	return !slices.ContainsFunc(entries, func(entry fs.DirEntry) bool {
		return isSkillMarkdown(entry.Name()) || isManifestFile(entry.Name())
	})
}

// excludes notes each skill that the project leaves out. Excluded folders are still entered, to name those.
func (s *folderSearch) excludes(path string) bool {
	pattern := s.exclude.Match(path)
	if pattern != "" && (isSkillMarkdown(path) || isManifestFile(path)) {
		s.passOverExcluded(path, pattern)
	}
	return pattern != ""
}

func isIgnored(name string) bool {
	// .releases holds the kept copies of skills. macOS leaves a binary "._" twin of each file in archives.
	return name == ".git" || name == "node_modules" || name == ".skilldrill" || name == ".releases" ||
		strings.HasPrefix(name, "._")
}
