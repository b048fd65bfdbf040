package workflow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// RoutedOnly reports whether the skill has nothing to execute, as a SKILL.md has not.
func (s *Skill) RoutedOnly() bool {
	return s.Manifest == nil || s.body == nil && s.Executor == nil && len(s.mistakes) == 0
}

// IsFile reports whether the skill is a workflow file.
func (s *Skill) IsFile() bool { return s.body != nil }

// IsComposite reports whether the skill is made of steps, even if they do not compile.
func (s *Skill) IsComposite() bool {
	return s.body != nil || s.Executor != nil && s.Executor.Kind == executor.Workflow
}

// Content identifies all of one version: its listing, definition, files and code, but not the skills
// that its steps run. It is the same in every checkout.
func (s *Skill) Content() string { return s.content() }

// Anchor is the absolute path of the folder from which the skill's relative paths start.
func (s *Skill) Anchor() string {
	source := s.Source
	if s.Manifest != nil {
		source = s.Manifest.Source
	}
	anchor, _ := filepath.Abs(cmp.Or(s.Dir, filepath.Dir(source.Path)))
	return anchor
}

// ContentFiles lists the files behind Content, relative to Anchor and sorted. What the skill itself writes is not among them.
func (s *Skill) ContentFiles() []string {
	paths, anchor := s.Files(), s.Anchor()
	code, written := s.Executor.Sources()
	resolved, _ := filepath.EvalSymlinks(anchor)
	for _, path := range code {
		relative, err := filepath.Rel(anchor, path)
		if direct, _ := filepath.Rel(resolved, path); direct != "" && len(direct) < len(relative) { // Go packages come with their links resolved
			relative = direct
		}
		if info, missing := os.Stat(path); err == nil && missing == nil && info.Mode().IsRegular() {
			paths = append(paths, filepath.ToSlash(relative))
		}
	}
	slices.Sort(paths)
	return slices.DeleteFunc(slices.Compact(paths), func(path string) bool {
		return slices.ContainsFunc(written, func(output string) bool {
			within, _ := filepath.Rel(output, filepath.Join(anchor, path))
			holdsSkill, _ := filepath.Rel(output, anchor)
			return filepath.IsLocal(within) && !filepath.IsLocal(holdsSkill)
		})
	})
}

func (s *Skill) hashContent() string {
	hash, anchor := sha256.New(), s.Anchor()
	_, _ = fmt.Fprintln(hash, s.Hash(), s.Version)
	if !s.RoutedOnly() {
		_, _ = fmt.Fprintln(hash, s.Manifest.Digest)
	}
	for _, path := range s.ContentFiles() {
		file := sha256.New()
		_ = textfile.CopyContent(file, filepath.Join(anchor, path)) // running the skill reports what cannot be read
		_, _ = fmt.Fprintf(hash, "%s\x00%x", path, file.Sum(nil))
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
