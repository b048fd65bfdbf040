package golden

import (
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// takePlainFiles takes the files that the survey met and that can only be this project's cases.
// A project that names its case files has chosen them, so there they are only reported.
func (l *loader) takePlainFiles() {
	s := l.search
	if !s.Survey || s.Chosen {
		return
	}
	for _, file := range s.unread() {
		if !s.isExcluded(file.path) && l.isPlainFile(file.path) {
			s.take(file.path)
		}
	}
}

// isPlainFile holds for a file outside the skills with a case file's name or in a golden folder, if it tests one of
// the skills. A routing.cases.yaml must be read even when it is broken, or a typing mistake would drop its cases.
func (l *loader) isPlainFile(path string) bool {
	name, folder := strings.ToLower(filepath.Base(path)), filepath.Dir(realpath.Absolute(path))
	plain := skills.IsCaseFile(name) && !isExecutionTests(name) || strings.EqualFold(filepath.Base(folder), "golden")
	if _, inSkill := l.search.folders.owner(path); inSkill || !plain || !hasCaseExtension(name) ||
		l.search.liesBelow(path, isIllustrationFolder) {
		return false
	}
	onlyOurs := strings.Contains(name, ".cases.")
	root := peek(path)
	if root == nil {
		return onlyOurs || skills.IsCaseFile(name) && evalWord().MatchString(filepath.Base(folder))
	}
	found, known := recognise(path, root)
	l.labels.enter(path)
	switch {
	case isOwnOutput(root):
		return false
	case onlyOurs && folder == realpath.Absolute(l.search.Dir):
		return known || found == nil || !found.isForeign()
	case !known:
		return false
	case isPerSkill(root):
		_, err := l.subject(path, declaredSkill(root))
		return err == nil
	default:
		return found != nil && slices.ContainsFunc(found.rows, l.labelsASkill)
	}
}

// labelsASkill tells a case from a program's test data, which may also have input and expect.
func (l *loader) labelsASkill(row *document.Node) bool {
	return slices.ContainsFunc([]string{"expect", "expect_all", "not"}, func(key string) bool {
		return len(l.skillsNamed(row.Get(key))) > 0
	})
}

// isIllustrationFolder reports whether a folder holds samples, templates or built copies of cases.
func isIllustrationFolder(name string) bool {
	name = strings.TrimSuffix(strings.ToLower(name), "s")
	return slices.Contains([]string{"fixture", "file", "testdata", "example", "sample", "template", "doc", "dist"}, name)
}
