package skills

import (
	"bytes"
	"cmp"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// readMarkdown reads a SKILL.md. It accepts what hosts accept; the naming rules are not checked.
func (r *reading) readMarkdown(path string) {
	skill := &Skill{Source: problem.Position{Path: path, Line: 1}}
	if isSkillMarkdown(path) {
		skill.Dir = filepath.Dir(path)
	}
	front, err := readFrontMatter(path)
	if err != nil {
		r.problems.Add(skill.Source, err)
		// Without the skill, every case that names it would be reported too.
		if skill.Name = cmp.Or(guessName(front.lines), folderName(skill.Dir)); skill.Name != "" {
			r.add(definition{Skill: skill, format: markdownFormat, incomplete: true}, nil)
		}
		return
	}
	var written struct {
		Name        string   `json:"name"`
		Version     string   `json:"version"`
		Description string   `json:"description"`
		WhenToUse   []string `json:"when_to_use"`
		Hidden      bool     `json:"disable-model-invocation"`
	}
	r.decodeLenient(front.fields, &written)
	r.warnOfMisspeltKeys(front.fields, "description", "when_to_use", "disable-model-invocation", "version")
	r.warnings = append(r.warnings, front.lostText()...)
	if version := front.fields.Get("metadata").Get("version"); version != nil {
		written.Version = cmp.Or(written.Version, version.Text)
	}
	if author := front.fields.Get("metadata").Get("author"); given(author) != nil {
		skill.Author = phrase.OneLine(cmp.Or(author.Get("name"), author).Text)
	}
	skill.Listing = Listing{
		Name:        strings.TrimSpace(written.Name),
		Version:     strings.TrimSpace(written.Version),
		Description: phrase.OneLine(written.Description + " " + strings.Join(written.WhenToUse, " ")),
		Hidden:      written.Hidden,
	}
	if skill.Dir != "" {
		file := hosts.File{
			FileName: filepath.Base(path), LateFence: front.start.Line > 2, FirstLine: firstLine(front.body),
			Name: skill.Name, Description: phrase.OneLine(written.Description),
			WhenToUse: phrase.OneLine(strings.Join(written.WhenToUse, " ")),
			Switches:  r.switchesOf(front.fields, skill.Dir),
		}
		if written.Hidden {
			file.Switches = append(file.Switches, hosts.DisableModelInvocation)
		}
		skill.HostCopies = []HostCopy{{File: file, Path: path}}
	}
	if skill.Name == "" && skill.Dir != "" && !front.fields.Get("name").IsCollection() {
		skill.Name = folderName(skill.Dir)
		r.warnings.Addf(skill.Source, `there is no "name", so the folder's name %q is used`, skill.Name)
	}
	skill.Written = []Written{front.written()}
	content := digest(bytes.TrimSpace(front.body))
	r.add(definition{Skill: skill, format: markdownFormat, content: content}, front.fields)
}

// lostText finds valid YAML that keeps less of a description than its author wrote.
func (f frontMatter) lostText() problem.List {
	var warnings problem.List
	for i, field := range f.fields.Fields {
		if i > 0 && isProseKey(f.fields.Fields[i-1].Key) && strings.Contains(field.Key, " ") {
			warnings.Addf(field.At, "%q is read as a key; indent the line if it continues %s", field.Key, f.fields.Fields[i-1].Key)
		}
		if !isProseKey(field.Key) || field.Value.Kind != document.String || field.Value.Text == "" {
			continue
		}
		_, rest, _ := strings.Cut(f.line(field.Value.At), field.Value.Text+" #")
		if word, _, _ := strings.Cut(rest, " "); word != "" {
			warnings.Addf(field.At, "%s ends at %q, which starts a YAML comment; put the text in quotes", field.Key, "#"+word)
		}
	}
	return warnings
}

func folderName(dir string) string {
	if dir == "" {
		return ""
	}
	return filepath.Base(realpath.Absolute(dir))
}
