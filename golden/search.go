package golden

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// place is where a file lies in relation to the nearest skill.
type place int

const (
	outsideSkills place = iota
	skillRoot
	skillCaseFolder
	skillOtherFolder
)

func (p place) below(folder string) place {
	switch {
	case p == skillRoot && isCaseFolder(folder), p == skillCaseFolder && !isSampleFolder(folder):
		return skillCaseFolder
	case p == outsideSkills:
		return outsideSkills
	default:
		return skillOtherFolder
	}
}

type foundFile struct {
	path   string
	place  place
	nested bool // in a skill below the folder where the walk began
}

// search turns paths into case files, and remembers what it left out.
type search struct {
	Sources
	folders              skillFolders
	files                []string
	evals                []string        // each evals.json that was found and not named
	covered              [][]string      // the files of each mapping
	taken, named, mapped map[string]bool // by real path
	real                 realpath.Cache
	candidates           []candidate
	warnings             problem.List
	problems             problem.List
}

func newSearch(sources Sources, catalogue *skills.Catalogue) *search {
	folders := foldersOf(catalogue)
	return &search{
		Sources: sources, folders: folders, real: folders.real,
		taken: map[string]bool{}, named: map[string]bool{}, mapped: map[string]bool{},
	}
}

func (s *search) find(catalogue *skills.Catalogue) {
	for _, mapping := range s.Mappings {
		s.covered = append(s.covered, s.cover(mapping))
	}
	for _, pattern := range s.Paths {
		paths, err := glob.Expand(pattern)
		s.problems.Add(problem.Position{Path: pattern}, err)
		for _, path := range paths {
			s.path(path)
		}
	}
	ofNamed := len(s.problems)
	for _, skill := range catalogue.Skills {
		if s.Discover && skill.CaseDir() != "" {
			s.takeBesideCopies(skill)
		}
	}
	// Nobody named the skills' folders, so one that cannot be read stops no run.
	s.problems, s.warnings = s.problems[:ofNamed:ofNamed], append(s.warnings, s.problems[ofNamed:]...)
	if s.Survey {
		s.survey(s.Dir, 0, false)
	}
}

// path adds a file or folder that the user named.
func (s *search) path(path string) {
	info, err := os.Stat(path)
	if err != nil {
		s.problems = append(s.problems, problem.OfFile(path, err))
		return
	}
	if !info.IsDir() {
		s.named[s.real.Of(path)] = true
		s.take(path)
		return
	}
	start := outsideSkills
	if _, isSkill := s.folders.skillIn(path); isSkill {
		start = skillRoot
	}
	found, holdsSkills := s.walk(path, start, map[string]bool{})
	take := s.takeAll
	if holdsSkills {
		take = s.takeBeside
	}
	if take(found) == 0 {
		s.warnings.Addf(problem.Position{Path: path}, "holds no case files")
	}
}

// walk lists the files below dir in the order of their names. Links never bring it to a folder twice.
func (s *search) walk(dir string, at place, visited map[string]bool) (found []foundFile, holdsSkills bool) {
	resolved := s.real.Of(dir)
	if visited[resolved] {
		return nil, false
	}
	visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.problems = append(s.problems, problem.OfFile(dir, err))
	}
	holdsSkills = at == skillRoot
	for _, entry := range entries {
		path := filepath.Join(dir, entry.Name())
		if isClutter(entry.Name()) && !s.folders.liesBelow(path) {
			continue
		}
		if !isFolder(path, entry) {
			found = append(found, foundFile{path: path, place: at})
			continue
		}
		below := at.below(entry.Name())
		if _, isSkill := s.folders.skillIn(path); isSkill {
			below = skillRoot
		}
		if below == skillOtherFolder && !entry.IsDir() {
			continue // a skill's link to its data may lead anywhere
		}
		if !entry.IsDir() && realpath.Contains(s.real.Of(path), resolved) {
			continue // a link to a folder above is a loop, and would bring in all that lies beside the cases
		}
		inside, skillsInside := s.walk(path, below, visited)
		for _, file := range inside {
			file.nested = file.nested || below == skillRoot
			found = append(found, file)
		}
		holdsSkills = holdsSkills || skillsInside
	}
	return found, holdsSkills
}

func isFolder(path string, entry fs.DirEntry) bool {
	if entry.Type()&fs.ModeSymlink == 0 {
		return entry.IsDir()
	}
	target, err := os.Stat(path)
	return err == nil && target.IsDir()
}

// takeAll takes from a folder of cases, where a file may have any name, and counts what it took.
func (s *search) takeAll(found []foundFile) (count int) {
	for _, file := range found {
		switch name := filepath.Base(file.path); {
		case isEvalsName(name):
			s.takeEvals(file.path)
			count++
		case hasCaseExtension(name):
			s.take(file.path)
			count++
		case !isProse(name):
			s.candidates = append(s.candidates, candidate{path: file.path, certain: true})
		}
	}
	return count
}

// takeBeside takes from among skills, where only its name tells a case file from a skill's data.
func (s *search) takeBeside(found []foundFile) (count int) {
	for _, file := range found {
		name := filepath.Base(file.path)
		amongCases := file.place == skillCaseFolder || file.place == outsideSkills && isCaseFolder(filepath.Base(filepath.Dir(file.path)))
		switch {
		case len(s.mapped) > 0 && s.mapped[s.real.Of(file.path)]:
			s.take(file.path)
			count++
		case isEvalsName(name) && file.place != skillOtherFolder:
			s.takeEvals(file.path)
			count++
		case skills.IsCaseFile(name) && (file.place == skillRoot || file.place == skillCaseFolder):
			s.named[s.real.Of(file.path)] = true // it has a case file's name, whatever its format
			s.take(file.path)
			count++
		case skills.IsCaseFile(name), isEvalsName(name), amongCases && hasCaseExtension(name):
			s.candidates = append(s.candidates, candidate{path: file.path, certain: true})
		case !hasCaseExtension(name) || s.amongSamples(file.path):
		case caseWord().MatchString(name) || evalWord().MatchString(filepath.Base(filepath.Dir(file.path))):
			s.candidates = append(s.candidates, candidate{path: file.path})
		case file.place == skillRoot && !isDefinitionName(name):
			s.candidates = append(s.candidates, candidate{path: file.path, unlikely: true})
		}
	}
	return count
}

func (s *search) take(path string) {
	if s.isExcluded(path) {
		s.candidates = append(s.candidates, candidate{path: path, certain: true})
	} else if resolved := s.real.Of(path); !s.taken[resolved] {
		s.taken[resolved] = true
		s.files = append(s.files, path)
	}
}

// isExcluded is false for a file that the user named in full.
func (s *search) isExcluded(path string) bool {
	return s.Exclude.Match(path) != "" && !slices.Contains(s.Paths, path)
}

// takeEvals keeps an evals.json that was found, for its weak cases.
func (s *search) takeEvals(path string) {
	if s.mapped[s.real.Of(path)] || s.isExcluded(path) {
		s.take(path)
	} else {
		s.evals = append(s.evals, path)
	}
}
