package starter

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"text/template"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const repository = "skilldrill/skilldrill"

// The uses, each of which has a template of its name.
const (
	skillChange = "skill-change"
	drift       = "drift"
	drill       = "drill"
	release     = "release"
	gitlab      = "gitlab"
	allOnGitHub = "all"
)

// CIUses lists what InitCI can write. "all" is every use on GitHub.
func CIUses() []string { return []string{skillChange, drift, drill, release, allOnGitHub, gitlab} }

// usesBase reports whether a use compares a change with its base, and so needs no baseline file.
func usesBase(use string) bool { return use == skillChange || use == gitlab }

// CheckCIUses refuses an unknown use.
func CheckCIUses(uses []string) error {
	for _, use := range uses {
		if !slices.Contains(CIUses(), use) {
			return fmt.Errorf("--ci: unknown use %q%s", use, problem.Suggest(use, CIUses()))
		}
	}
	return nil
}

// pipeline fills the templates. Dir and ReleaseArgs are quoted for YAML.
type pipeline struct {
	Action, Package, Dir, ReleaseArgs string
	// Run is for the step that runs cases, and Listing for any other that reads the catalogue.
	Run, Listing []envEntry
	Drills       bool
}

// InitCI writes CI files at the top of the project's repository. tag is the release of skilldrill
// that they use, or "" for the newest.
func InitCI(ctx context.Context, p *project.Project, uses []string, tag string) (out Outcome, err error) {
	root, dir, err := repositoryOf(p.Dir)
	if err != nil {
		return out, err
	}
	if strings.Contains(dir+p.Release.Model, "${{") {
		return out, errors.New("the project's folder or release model holds ${{, which GitHub would evaluate")
	}
	out.fetchShared(ctx, p)
	files := p.LoadOffline()
	values := newPipeline(p, dir, tag)
	values.Drills = hasBackends(p, files)
	workflows := template.Must(template.New("").Delims("<%", "%>").ParseFS(templates, "templates/ci/*"))
	var needed []string
	for _, use := range CIUses() {
		if use == allOnGitHub || !slices.Contains(uses, use) && (use == gitlab || !slices.Contains(uses, allOnGitHub)) {
			continue
		}
		secrets := secretsOf(use, p, files)
		values.Run, values.Listing = envOf(use, secrets), envOf(use, listingSecrets(p))
		var text strings.Builder
		if err := workflows.ExecuteTemplate(&text, use+".yml", values); err != nil {
			return out, err
		}
		path := filepath.Join(root, ".github", "workflows", "skilldrill-"+use+".yml")
		if use == gitlab {
			path = filepath.Join(root, ".gitlab", "skilldrill.yml")
			out.Next = append(out.Next, "add this to .gitlab-ci.yml: include: {local: .gitlab/skilldrill.yml}")
		} else {
			out.warnOfUnpassed(path, secrets)
		}
		if use == skillChange && !exists(path) {
			out.Next = append(out.Next, "create the label skilldrill-accept, which accepts dropped cases or loosened gates")
		}
		if err := out.write(path, text.String()); err != nil {
			return out, err
		}
		needed = append(needed, secretsToGive(use, secrets)...)
		for _, gap := range gapsOf(use, p, files) {
			if !slices.Contains(out.Warnings, gap) {
				out.Warnings = append(out.Warnings, gap)
			}
		}
	}
	if len(needed) > 0 {
		out.Next = append(out.Next, "give the repository these secrets: "+strings.Join(sortedSet(needed), ", "))
	}
	return out, nil
}

func newPipeline(p *project.Project, dir, tag string) pipeline {
	ref, version := "main", "latest"
	if tag != "" {
		ref, version = tag, tag
	}
	args := []string{"--cache", "none"}
	if p.Release.Model != "" && !slices.Contains(p.DefaultModels, p.Release.Model) {
		for _, name := range releaseModels(p) {
			args = append(args, "--model", name)
		}
	}
	return pipeline{
		Action: repository + "@" + ref, Package: "github.com/" + repository + "/cmd/skilldrill@" + version,
		Dir: strconv.Quote(dir), ReleaseArgs: strconv.Quote(phrase.Command(args...)),
	}
}

// releaseModels names the release model beside the usual ones, which the baseline may hold.
func releaseModels(p *project.Project) (names []string) {
	models, _ := p.Models() // gapsOf reports the mistakes
	for _, model := range models {
		if model.Name != p.Release.Model {
			names = append(names, model.Name)
		}
	}
	if p.Release.Model != "" {
		names = append(names, p.Release.Model)
	}
	return names
}

// fetchShared pins the shared skills, since CI refuses to, and fetches them, since they may need secrets.
func (out *Outcome) fetchShared(ctx context.Context, p *project.Project) {
	if !p.HasSharedSkills() {
		return
	}
	ctx = project.WithNotices(ctx, func(line string) { out.Next = append(out.Next, line) })
	if err := p.FetchShared(ctx); err != nil {
		out.Warnings = append(out.Warnings, "the secrets of the shared skills are unknown: "+err.Error())
	}
	out.Next = append(out.Next, "if a repository of shared_skills is private, give git a key for it in an earlier step")
}

// repositoryOf finds the top of the repository that holds a folder, and the folder's path from there.
// A folder in no repository is its own top.
func repositoryOf(dir string) (root, within string, err error) {
	absolute, err := filepath.Abs(dir)
	if err != nil {
		return "", "", err
	}
	root = dir
	for top := absolute; !exists(filepath.Join(top, ".git")); {
		if filepath.Dir(top) == top {
			return dir, ".", nil
		}
		within = filepath.Join(filepath.Base(top), within)
		top, root = filepath.Dir(top), filepath.Join(root, "..")
	}
	return root, filepath.ToSlash(filepath.Clean(within)), nil
}
