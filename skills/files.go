package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

var caseFileName = lazy.Regexp(`(?i)^(?:` +
	`(?:.+\.)?cases\.(?:ya?ml|jsonl?|ndjson|[ct]sv)` +
	`|(?:trigger[-_](?:evals?|eval[-_]set|set|queries|tests)|eval[-_](?:set|queries))\.json` +
	`|trigger[-_]tests\.ya?ml|test_cases\.json` +
	`)$`)

// IsCaseFile reports whether a file of this name, beside a skill, holds its cases.
func IsCaseFile(name string) bool { return caseFileName().MatchString(name) }

// ProjectFiles are the names of the file that makes a folder a skilldrill project.
func ProjectFiles() []string { return []string{"skilldrill.yaml", "skilldrill.yml"} }

// Files lists the files in a skill's folder, which may hold its prompt or its code, relative to it and with slashes.
// Dot files, caches and its cases are left out, as is what cannot be read: running the skill reports that.
func (s *Skill) Files() (paths []string) {
	if s.Dir == "" {
		return nil
	}
	folder, isProject := os.DirFS(s.Dir), s.ownsProject()
	_ = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil //nolint:nilerr // see above
		}
		clutter := isClutter(path, entry) || isProject && !strings.Contains(path, "/") && !belongsToSkill(entry.Name())
		if entry.IsDir() && clutter {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, path); !clutter && err == nil && info.Mode().IsRegular() {
			paths = append(paths, path)
		}
		return nil
	})
	return paths
}

// FilesIn is Files for the folder of one of a skill's Copies.
func FilesIn(dir string) []string { return (&Skill{Dir: dir}).Files() }

func isClutter(path string, entry fs.DirEntry) bool {
	name := entry.Name()
	return strings.HasPrefix(name, ".") || name == "__pycache__" || name == "node_modules" || path == "evals" ||
		!entry.IsDir() && IsCaseFile(name)
}

// ownsProject holds for a lone SKILL.md at the top of a project, whose neighbours are baselines and reports.
func (s *Skill) ownsProject() bool {
	isInDir := func(name string) bool { return exists(filepath.Join(s.Dir, name)) }
	return s.Manifest == nil && slices.ContainsFunc(ProjectFiles(), isInDir)
}

func belongsToSkill(name string) bool {
	return strings.EqualFold(filepath.Ext(name), ".md") || slices.Contains([]string{"scripts", "references", "assets"}, name)
}

// FilesDigest identifies the skill's Files.
func (s *Skill) FilesDigest() string {
	if s.Dir == "" {
		return ""
	}
	hash := sha256.New()
	for _, path := range s.Files() {
		_, _ = io.WriteString(hash, path+"\x00")
		_ = textfile.CopyContent(hash, filepath.Join(s.Dir, path)) // running the skill reports what cannot be read
	}
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
