package golden

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// surveyDepth is how many folders deep a project is searched for files that look like cases.
const surveyDepth = 6

// caseWord matches the names of files and folders that are worth a look inside.
var caseWord = lazy.Regexp(
	`(?i)eval|trigger|case|golden|test|routing|prompt|quer(y|ies)|scenario|dataset|benchmark`)

// evalWord matches the names of files and folders that are mentioned whatever they hold.
var evalWord = lazy.Regexp(`(?i)^(evals?|evaluations|golden)$|^(evals?|trigger[-_]\w+)\.`)

// survey notes the files outside the skills that may hold cases. Reading them later tells which do.
// hinted is set below a folder with a name such as tests.
func (s *search) survey(dir string, depth int, hinted bool) {
	entries, _ := os.ReadDir(dir) // nobody asked for this folder, so one that cannot be read is no mistake
	if depth > 0 && slices.ContainsFunc(entries, func(e os.DirEntry) bool { return isProjectFile(e.Name()) }) {
		return // its cases are another project's
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(dir, name)
		switch {
		case depth == 0 && entry.IsDir() && strings.HasPrefix(name, "."):
			s.survey(filepath.Join(path, "evals"), 2, true) // as in .claude/evals
		case isClutter(name) || name == "vendor" || isProjectFile(name):
		case entry.IsDir(), isCaseFolder(name) && depth == 0 && isFolder(path, entry): // only such a link is followed
			if _, isSkill := s.folders.names[s.real.Of(path)]; !isSkill && depth < surveyDepth {
				s.survey(path, depth+1, hinted || caseWord().MatchString(name))
			}
		case isEvalsName(name) && !s.amongSamples(path):
			s.takeEvals(path)
		case hasCaseExtension(name) && (depth == 0 || hinted || caseWord().MatchString(name)):
			certain := skills.IsCaseFile(name) || evalWord().MatchString(name) ||
				evalWord().MatchString(filepath.Base(dir)) && depth > 0
			s.candidates = append(s.candidates, candidate{path: path, certain: certain && !isExecutionTests(name)})
		case hasCaseExtension(name) && depth == 1:
			s.candidates = append(s.candidates, candidate{path: path, unlikely: true})
		}
	}
}

func isProjectFile(name string) bool { return slices.Contains(skills.ProjectFiles(), name) }

// amongSamples reports whether the file lies below a folder of the project such as fixtures.
func (s *search) amongSamples(path string) bool { return s.liesBelow(path, isSampleFolder) }

// liesBelow reports whether the name of some folder between the project's and the file passes the test.
func (s *search) liesBelow(path string, test func(name string) bool) bool {
	relative, err := filepath.Rel(realpath.Absolute(s.Dir), realpath.Absolute(path))
	return err == nil && slices.ContainsFunc(foldersAbove(relative), test)
}
