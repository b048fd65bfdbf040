package skills

import (
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// source is a file that defines skills.
type source struct {
	path   string
	real   string // absolute, with no symlinks
	format format
	root   *document.Node // nil for Markdown, which is recognised without being read
	nested bool           // within another skill's folder
}

// namedSource recognises a file that the user named, so it has to be in one of the formats.
func namedSource(path string) (source, error) {
	if extension(path) == ".md" {
		return source{path: path, format: markdownFormat}, nil
	}
	notSkills := problem.New(problem.Position{Path: path}, "not a skill file; expected %s", expectedFormats)
	root, err := document.Read(path)
	if err != nil && isDocumentFile(path) {
		return source{}, err
	}
	if err != nil {
		return source{}, problem.Of(notSkills, err)
	}
	found := source{path: path, format: likelyFormatOf(root), root: root}
	if found.format == unknownFormat {
		notSkills.At, notSkills.Kind = root.At, problem.WrongFile
		notSkills.Message += misspeltListKey(root)
		return source{}, notSkills
	}
	return found, nil
}

// misspeltListKey returns a clause about a key that was probably meant to hold the skills, or "".
func misspeltListKey(root *document.Node) string {
	for _, field := range root.Fields {
		if meant := problem.Misspelling(field.Key, []string{"skills", "tools"}); meant != "" && isList(field.Value) {
			return `; did you mean "` + meant + `" for "` + field.Key + `"?`
		}
	}
	return ""
}

func (s source) read() reading {
	var r reading
	switch s.format {
	case markdownFormat:
		r.readMarkdown(s.path)
	case manifestFormat:
		dir := ""
		if isManifestFile(s.path) {
			dir = filepath.Dir(s.path)
		}
		r.readManifest(s.root, dir)
	case toolsFormat:
		r.readTools(s.root)
	default:
		r.readList(s.root, s.format)
	}
	for i := range r.definitions {
		r.definitions[i].nested = s.nested
	}
	return r
}
