package golden

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Beside returns the case files in each skill's own folder and its evals, tests or like
// sub-folders, to be given to Load. The warnings name what it passed over, such as evals.json.
func Beside(catalogue *skills.Catalogue) (files []string, warnings problem.List) {
	s := newSearch(catalogue)
	for _, skill := range catalogue.Skills {
		if skill.CaseDir() != "" {
			found, _ := s.walk(skill.CaseDir(), skillRoot, map[string]bool{})
			s.takeBeside(slices.DeleteFunc(found, func(file foundFile) bool { return file.nested }))
		}
	}
	return s.files, append(s.warnings(), s.problems...)
}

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
	folders      skillFolders
	files        []string
	taken, named map[string]bool // by real path
	unnamedEvals []string
	unrecognised []string
	barren       []string
	problems     problem.List
}

func newSearch(catalogue *skills.Catalogue) *search {
	return &search{folders: foldersOf(catalogue), taken: map[string]bool{}, named: map[string]bool{}}
}

// path adds a file or folder that the user named.
func (s *search) path(path string) {
	info, err := os.Stat(path)
	if err != nil {
		s.unreadable(path, err)
		return
	}
	if !info.IsDir() {
		s.named[realPath(path)] = true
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
		s.barren = append(s.barren, path)
	}
}

// walk lists the files below dir in the order of their names. Links never bring it to a folder twice.
func (s *search) walk(dir string, at place, visited map[string]bool) (found []foundFile, holdsSkills bool) {
	resolved := realPath(dir)
	if visited[resolved] {
		return nil, false
	}
	visited[resolved] = true
	entries, err := os.ReadDir(dir)
	if err != nil {
		s.unreadable(dir, err)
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
		if !entry.IsDir() && holds(realPath(path), resolved) {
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
			s.unnamedEvals = append(s.unnamedEvals, file.path)
		case hasCaseExtension(name):
			s.take(file.path)
			count++
		case !isProse(name):
			s.unrecognised = append(s.unrecognised, file.path)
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
		case isEvalsName(name):
			s.unnamedEvals = append(s.unnamedEvals, file.path)
		case skills.IsCaseFile(name) && (file.place == skillRoot || file.place == skillCaseFolder):
			s.take(file.path)
			count++
		case skills.IsCaseFile(name), amongCases && hasCaseExtension(name):
			s.unrecognised = append(s.unrecognised, file.path)
		}
	}
	return count
}

func (s *search) take(path string) {
	if resolved := realPath(path); !s.taken[resolved] {
		s.taken[resolved] = true
		s.files = append(s.files, path)
	}
}

func (s *search) unreadable(path string, err error) {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	s.problems.Addf(problem.Position{Path: path}, "%v", err)
}

// warnings has one line for each reason to pass files over, however many files there are.
func (s *search) warnings() (warnings problem.List) {
	for _, dir := range s.barren {
		warnings.Addf(problem.Position{Path: dir}, "holds no case files")
	}
	passedOver := func(paths []string, read map[string]bool, why string) {
		paths = slices.Compact(slices.Sorted(slices.Values(paths)))
		paths = slices.DeleteFunc(paths, func(path string) bool { return read[realPath(path)] })
		if len(paths) > 0 {
			warnings.Addf(problem.Position{Path: paths[0]}, "not read%s: %s", andMore(len(paths)-1), why)
		}
	}
	passedOver(s.unnamedEvals, s.named, "an evals.json has no routing labels; name the file itself to use its prompts as positives")
	passedOver(s.unrecognised, s.taken, "its name or place is not that of a case file; if it is one, name the file itself")
	return warnings
}

func andMore(others int) string {
	if others == 0 {
		return ""
	}
	return fmt.Sprintf(" (and %d more like it)", others)
}
