// Package starter writes the files that a project begins with, and its CI workflows. It replaces nothing,
// starts none of the project's programs, and writes no case that could pass in place of the user's own.
package starter

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

//go:embed templates
var templates embed.FS

const (
	sampleCases = "golden/orders.yaml"
	blankCases  = "golden/cases.yaml"
)

// Outcome is what was done, and what the user should know.
type Outcome struct {
	Written, Kept []string // paths
	Found         []string // what the folder holds
	Warnings      []string
	Next          []string // what is left to do, in order
}

// Exists reports whether a folder has a project file.
func Exists(dir string) bool { return project.FileIn(dir) != "" }

// Init writes a project file. A folder with no skill anywhere gets samples too, and any other is described.
func Init(dir string, getenv func(string) string) (out Outcome, err error) {
	if Exists(dir) {
		return out, fmt.Errorf("a project file exists already in %s; `skilldrill list` shows what it reads", dir)
	}
	if err := out.write(filepath.Join(dir, project.FileName), templateText(project.FileName)); err != nil {
		return out, err
	}
	p, err := project.Open(project.Flags{Config: dir}, getenv)
	if err != nil {
		return out, err
	}
	defer p.Close()
	if !p.HasSkillPaths() {
		if unread := skillFilesIn(dir); len(unread) > 0 {
			out.describeUnread(p, unread)
			return out, nil
		}
		for _, name := range []string{"skills/order-summary/SKILL.md", "skills/order-lookup/SKILL.md", sampleCases} {
			if err := out.write(filepath.Join(dir, name), templateText(name)); err != nil {
				return out, err
			}
		}
		out.Next = []string{command(p, "run")}
		return out, nil
	}
	files := p.LoadOffline()
	names := files.Catalogue.Names()
	if len(names) > 0 && len(firmlyLabelled(files.Cases)) == 0 && len(unmapped(files)) == 0 {
		blank := strings.ReplaceAll(templateText("cases.yaml.tmpl"), "SKILL", strconv.Quote(names[0]))
		if err := out.write(filepath.Join(dir, blankCases), blank); err != nil {
			return out, err
		}
	}
	out.describe(p, files)
	return out, nil
}

// skillFilesIn lists the files below a folder that define a skill, whether or not a run would read them.
func skillFilesIn(dir string) (paths []string) {
	_ = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return nil //nolint:nilerr // a folder that cannot be read shows no skill
		}
		switch strings.ToLower(entry.Name()) {
		case ".git":
			if entry.IsDir() {
				return filepath.SkipDir
			}
		case "skill.md", "skill.yaml", "skill.yml":
			paths = append(paths, path)
		}
		return nil
	})
	catalogue, _ := skills.Load(dir) // it finds the lists of tools and the manifests; its mistakes are no skills
	for _, skill := range catalogue.Skills {
		paths = append(paths, skill.Source.Path)
	}
	return sortedSet(paths)
}

// write leaves a file that exists as it is.
func (out *Outcome) write(path, text string) error {
	if exists(path) {
		out.Kept = append(out.Kept, path)
		return nil
	}
	if err := textfile.Replace(path, []byte(text)); err != nil {
		return err
	}
	out.Written = append(out.Written, path)
	return nil
}

func templateText(name string) string {
	text, _ := templates.ReadFile("templates/" + name) // embedded above
	return string(text)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return !errors.Is(err, fs.ErrNotExist)
}
