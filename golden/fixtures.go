package golden

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// fixtures reads a workspace: one folder, or a list of files. Each of those is a path,
// or a map of its path in the workspace and its source or content.
func (l *loader) fixtures(node *document.Node, skill string) (fixtures []Fixture) {
	if node == nil {
		return nil
	} else if !node.IsCollection() {
		return []Fixture{{From: l.nearby(node), To: "."}}
	}
	for _, entry := range node.Entries() {
		if !entry.IsCollection() {
			fixtures = append(fixtures, Fixture{From: l.sourceOf(entry, skill), To: placeOf(entry.Text)})
			continue
		}
		var file struct {
			Path    string         `json:"path"`
			Source  *document.Node `json:"source"`
			Content *string        `json:"content"`
		}
		switch l.decode(entry, &file); {
		case !filepath.IsLocal(file.Path):
			l.problems.Addf(entry.At, "workspace: %q is not a path within the workspace", file.Path)
		case (file.Source == nil) == (file.Content == nil):
			l.problems.Addf(entry.At, "workspace: give %s either a source or a content", file.Path)
		case file.Source != nil:
			fixtures = append(fixtures, Fixture{From: l.sourceOf(file.Source, skill), To: placeOf(file.Path)})
		default:
			fixtures = append(fixtures, Fixture{Content: *file.Content, To: placeOf(file.Path)})
		}
	}
	return fixtures
}

// sourceOf also looks in the folder of the case's skill, from which other tools' files count their paths.
func (l *loader) sourceOf(written *document.Node, name string) string {
	exists := func(dir string) bool {
		_, err := os.Stat(filepath.Join(dir, written.Text))
		return dir != "" && !isBlank(written) && err == nil
	}
	if skill := l.labels.catalogue.Find(name); skill != nil && exists(skill.Dir) && !exists(filepath.Dir(written.At.Path)) {
		return realpath.Absolute(filepath.Join(skill.Dir, written.Text))
	}
	return l.nearby(written)
}

// placeOf is where a file goes in a workspace: at the path that names it, unless that leads outside.
func placeOf(path string) string {
	if !filepath.IsLocal(path) {
		return filepath.Base(path)
	}
	return filepath.ToSlash(filepath.Clean(path))
}

// FilesAtStart returns, by path, the text of each file that the case asks about and that its workspace starts with.
func (a *Assignment) FilesAtStart() map[string]string {
	files := map[string]string{}
	isAsked := func(path string) bool {
		return slices.ContainsFunc(a.Expect.Files, func(rule FileRule) bool { return rule.Path == path })
	}
	for _, fixture := range a.Fixtures {
		if fixture.From == "" && isAsked(fixture.To) {
			files[fixture.To] = fixture.Content
		} else if fixture.From != "" && len(a.Expect.Files) > 0 {
			_ = fixture.Walk(func(from, to string, _ fs.FileInfo) error { // loading has reported what cannot be read
				if isAsked(to) {
					text, _ := textfile.Read(from)
					files[to] = string(text)
				}
				return nil
			})
		}
	}
	return files
}
