package golden

import (
	"os"
	"slices"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// Sources say where the cases of a run come from.
type Sources struct {
	// Paths are files, folders and globs.
	Paths []string
	// Mappings read the files that they cover, however those are reached.
	Mappings []*Mapping
	// Discover adds the files of every mapping, and the case files beside each skill.
	Discover bool
	// Survey looks through Dir for any evals.json, and for other files that look like cases.
	Survey bool
	// Chosen is set when the project names its case files, so that the survey adds none but evals.json.
	Chosen bool
	// Judged is set when a judge is named, so that an evals.json holds agent cases.
	Judged bool
	// Dir is the project's folder.
	Dir     string
	Exclude glob.Exclusions
}

// Load reads case files and folders of them; see Sources.Load.
func Load(catalogue *skills.Catalogue, paths ...string) (*Suite, error) {
	return Sources{Paths: paths}.Load(catalogue)
}

// Load reads the cases, and checks every label against the catalogue.
// A folder that holds skills is searched only for the case files beside them, and a file that is
// reached twice loads once. The error is a problem.List of every mistake; the suite is never nil,
// and holds the cases that have none.
func (s Sources) Load(catalogue *skills.Catalogue) (*Suite, error) {
	l := newLoader(newLabels(catalogue), newSearch(s, catalogue))
	l.search.find(catalogue)
	l.takePlainFiles()
	for _, file := range l.search.files {
		if !l.search.mapped[l.search.real.Of(file)] {
			l.file(file)
		}
	}
	for i, mapping := range s.Mappings {
		untaken := func(path string) bool { return !l.search.taken[l.search.real.Of(path)] }
		files := slices.DeleteFunc(l.search.covered[i], untaken)
		if len(files) > 0 && !mapping.broken {
			l.mapFiles(mapping, files, s.Discover)
		}
	}
	for _, files := range groupShapes(l.unknown) {
		l.problems.Addf(problem.Position{Path: files[0].path},
			"cannot be read%s: %s", problem.AndMore(len(files)-1), l.suggestMapping(files))
	}
	l.foundEvals()
	if l.tooMany {
		l.problems.Addf(problem.Position{Path: l.Cases[mostCases-1].Source.Path},
			"more than the limit of %d cases in one run; run some of the files at a time with --cases", mostCases)
	}
	l.separateIDs()
	l.reportPassedOver()
	return new(l.Suite), append(l.problems, l.search.problems...).Err()
}

// cover lists the files of a mapping. They are taken only under Discover, and otherwise wait to be named.
func (s *search) cover(mapping *Mapping) []string {
	own := newSearch(s.Sources, &skills.Catalogue{})
	for _, pattern := range mapping.Paths {
		paths, err := glob.Expand(pattern)
		if err != nil {
			own.problems.Addf(mapping.at, "%s: %v", pattern, err)
		}
		for _, path := range paths {
			found := []foundFile{{path: path}}
			if info, err := os.Stat(path); err == nil && info.IsDir() {
				found, _ = own.walk(path, outsideSkills, map[string]bool{})
				found = slices.DeleteFunc(found, func(file foundFile) bool { return !hasCaseExtension(file.path) })
			}
			for _, file := range found {
				own.take(file.path)
			}
		}
	}
	if len(own.files)+len(own.problems) == 0 && !mapping.broken {
		own.problems.Addf(mapping.at, "this mapping matches no row: its path holds no file, or only excluded ones")
	}
	for _, path := range own.files {
		if s.mapped[s.real.Of(path)] = true; s.Discover {
			s.take(path)
		}
	}
	if s.Discover {
		s.problems, s.candidates = append(s.problems, own.problems...), append(s.candidates, own.candidates...)
	}
	return own.files
}
