package project

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const repository = "skilldrill/skilldrill"

// CIUses lists what InitCI can write. "all" is every use on GitHub.
func CIUses() []string { return []string{"skill-change", "drift", "drill", "release", "all", "gitlab"} }

// CheckCIUses refuses an unknown use.
func CheckCIUses(uses []string) error {
	for _, use := range uses {
		if !slices.Contains(CIUses(), use) {
			return fmt.Errorf("--ci: unknown use %q%s", use, problem.Suggest(use, CIUses()))
		}
	}
	return nil
}

// CIFiles is what InitCI did.
type CIFiles struct {
	Written, Kept []string
	Next          []string // what the user must still do
}

// pipeline fills the templates. Dir and ReleaseArgs are quoted for YAML.
type pipeline struct {
	Action, Package, Dir, ReleaseArgs string
	Keys                              []string
	Drills                            bool
}

// InitCI writes CI files at the top of the project's repository, and replaces nothing.
// release is the tag of the skilldrill that they use, or "" for the newest.
func (p *Project) InitCI(uses []string, release string) (files CIFiles, err error) {
	root, dir, err := repositoryOf(p.Dir)
	if err != nil {
		return files, err
	}
	values := pipeline{
		Action: repository + "@main", Package: "github.com/" + repository + "/cmd/skilldrill@latest",
		Dir: strconv.Quote(dir), ReleaseArgs: strconv.Quote("--cache none"), Keys: p.keyVariables(), Drills: p.executesSkills(),
	}
	if release != "" {
		values.Action, values.Package = repository+"@"+release, strings.TrimSuffix(values.Package, "latest")+release
	}
	if strings.Contains(dir+p.Release.Model, "${{") {
		return files, errors.New("the project's folder or release model holds ${{, which GitHub would evaluate")
	}
	if p.Release.Model != "" && !slices.Contains(p.DefaultModels, p.Release.Model) {
		values.ReleaseArgs = strconv.Quote(phrase.Command(slices.Concat([]string{"--cache", "none"}, p.releaseModelFlags())...))
	}
	for _, use := range CIUses() {
		if use == "all" || !slices.Contains(uses, use) && (use == "gitlab" || !slices.Contains(uses, "all")) {
			continue
		}
		path := filepath.Join(root, ".github", "workflows", "skilldrill-"+use+".yml")
		if use == "gitlab" {
			path = filepath.Join(root, ".gitlab", "skilldrill.yml")
		}
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			files.Kept = append(files.Kept, path)
			continue
		}
		var text bytes.Buffer
		if err := template.Must(template.New("").Delims("<%", "%>").ParseFS(starter, "starter/ci/*")).ExecuteTemplate(&text, use+".yml", values); err != nil {
			return files, err
		}
		if err := textfile.Replace(path, text.Bytes()); err != nil {
			return files, err
		}
		files.Written, files.Next = append(files.Written, path), append(files.Next, p.needsOf(use, values)...)
	}
	slices.Sort(files.Next)
	files.Next = slices.Compact(files.Next)
	return files, nil
}

// releaseModelFlags names the release model beside the usual ones, which the baseline may hold.
func (p *Project) releaseModelFlags() (flags []string) {
	models, _ := p.Models() // a run reports the mistakes
	for _, model := range models {
		if model.Name != p.Release.Model {
			flags = append(flags, "--model", model.Name)
		}
	}
	return append(flags, "--model", p.Release.Model)
}

func (p *Project) needsOf(use string, values pipeline) (needs []string) {
	need := func(when bool, text string) {
		if when {
			needs = append(needs, text)
		}
	}
	need(use != "drill" && len(p.entries) > 0 && len(values.Keys) > 0, "give the repository these secrets: "+strings.Join(values.Keys, ", "))
	need(use == "drift" && p.Baseline == "", "the drift check needs a baseline: run with --save-baseline baseline.json, and name it in "+FileName)
	need(use == "drill" && !values.Drills, "the drill needs a workflow or a skill with an executor, and the project has none yet")
	need(use == "release" && p.Release.Model == "", "the release gate needs release.model in "+FileName)
	need(use == "gitlab", "add this to .gitlab-ci.yml: include: {local: .gitlab/skilldrill.yml}")
	return needs
}

// keyVariables names the variables that hold the models' keys. With no model yet, it is the one that the starter suggests.
func (p *Project) keyVariables() (names []string) {
	every := *p
	every.DefaultModels = slices.Concat(p.ModelNames(), p.DefaultModels)
	models, _ := every.Models() // a run reports the mistakes
	if !slices.ContainsFunc(models, func(m Model) bool { return !m.Builtin() }) {
		return []string{openAIKeyEnv}
	}
	for _, model := range models {
		if variableName.MatchString(model.KeyEnv) {
			names = append(names, model.KeyEnv)
		}
		names = append(names, slices.DeleteFunc(slices.Clone(p.entries[model.Name].Env), func(name string) bool { return !variableName.MatchString(name) })...)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

func (p *Project) executesSkills() bool {
	library, _ := p.LoadLibrary() // a run reports the mistakes
	return p.HasServers() || slices.ContainsFunc(library.Catalogue.Names(), func(name string) bool {
		skill := library.Find(name)
		return skill != nil && slices.ContainsFunc(skill.Parts(), func(part *workflow.Skill) bool { return !part.RoutedOnly() })
	})
}

// repositoryOf finds the top of the repository that holds a folder, and the folder's path from there.
// A folder in no repository is its own top.
func repositoryOf(dir string) (root, within string, err error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", "", err
	}
	root = dir
	for top := absolute; len(existing(top, ".git")) == 0; {
		if filepath.Dir(top) == top {
			return dir, ".", nil
		}
		within = filepath.Join(filepath.Base(top), within)
		top, root = filepath.Dir(top), filepath.Join(root, "..")
	}
	return root, filepath.ToSlash(filepath.Clean(within)), nil
}
