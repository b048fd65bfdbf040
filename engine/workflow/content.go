package workflow

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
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

// Content identifies all of one version: its listing, definition, files, code and differing copies for other hosts,
// but not the skills that its steps run. It is the same in every checkout.
func (s *Skill) Content() string { return s.content().whole }

// Unlisted identifies the part of Content that no listing shows: its instructions, executor and other files.
func (s *Skill) Unlisted() string { return s.content().unlisted }

type contentHashes struct{ whole, unlisted string }

// EarlierContent is what Content was before it covered SharedCode and DifferingCopies.
// Stages and tasks that were stored back then name their versions by it.
func (s *Skill) EarlierContent() string {
	return s.hashOf(s.disk.describe(s.Anchor(), s.filesWith(nil)), nil, "")
}

// Anchor is the absolute path of the folder from which the skill's relative paths start.
func (s *Skill) Anchor() string {
	source := s.Source
	if s.Manifest != nil {
		source = s.Manifest.Source
	}
	anchor, _ := filepath.Abs(cmp.Or(s.Dir, filepath.Dir(source.Path)))
	return anchor
}

// ContentFiles lists the skill's files and code, relative to Anchor and sorted. What it writes is not among them.
func (s *Skill) ContentFiles() []string { return s.filesWith(s.SharedCode()) }

func (s *Skill) filesWith(shared []string) []string {
	paths, anchor := append(s.Files(), shared...), s.Anchor()
	code, written := s.Executor.Sources()
	for _, path := range code {
		relative, err := filepath.Rel(anchor, path)
		// Go packages come with their links resolved.
		if direct, _ := filepath.Rel(realpath.Of(anchor), path); direct != "" && len(direct) < len(relative) {
			relative = direct
		}
		if err == nil && isFile(path) {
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

// DifferingCopies returns those of the skill's Copies whose files are not the same as its own.
// The others add nothing, so installing a skill for one more host leaves its Content as it is.
func (s *Skill) DifferingCopies() []string {
	if len(s.Copies) == 0 {
		return nil
	}
	own := s.disk.describe(s.Dir, s.Files())
	return slices.DeleteFunc(slices.Clone(s.Copies), func(dir string) bool { return s.disk.describeCopy(dir) == own })
}

// LooseHash identifies the Executor's LooseSources, or is "" if there are none. They cannot be kept,
// so a kept version has the hash that they had then.
func (s *Skill) LooseHash() string {
	if s.Kept {
		return s.KeptLoose
	}
	var sums []string
	for _, path := range s.Executor.LooseSources() {
		sums = append(sums, fmt.Sprintf("%s\x00%x", filepath.Base(path), s.disk.sums.get(path, checksum)))
	}
	if len(sums) == 0 {
		return ""
	}
	return hash.Of(sums)
}

func (s *Skill) hashContent() contentHashes {
	anchor, loose := s.Anchor(), s.LooseHash()
	unlisted, holdsListing := []string{loose}, map[string]bool{}
	for _, written := range s.Written {
		path, _ := filepath.Abs(written.Node.At.Path)
		holdsListing[path] = true
		unlisted = append(unlisted, strings.ReplaceAll(string(written.Body), "\r\n", "\n"))
		for _, key := range []string{"executor", "steps"} {
			if node := written.Node.Get(key); node != nil {
				unlisted = append(unlisted, string(node.JSON()))
			}
		}
	}
	var files strings.Builder
	for _, file := range s.ContentFiles() {
		described := s.disk.describe(anchor, []string{file})
		if files.WriteString(described); !holdsListing[filepath.Join(anchor, file)] {
			unlisted = append(unlisted, fmt.Sprintf("%x", described))
		}
	}
	return contentHashes{s.hashOf(files.String(), s.DifferingCopies(), loose), hash.Of(unlisted)}
}

func (s *Skill) hashOf(files string, copies []string, loose string) string {
	sum := sha256.New()
	_, _ = fmt.Fprintln(sum, s.Hash(), s.Version)
	if !s.RoutedOnly() {
		_, _ = fmt.Fprintln(sum, s.Manifest.Digest)
	}
	_, _ = fmt.Fprint(sum, files, loose)
	var described []string
	for _, dir := range copies {
		described = append(described, s.disk.describeCopy(dir))
	}
	for _, one := range slices.Sorted(slices.Values(described)) {
		_, _ = fmt.Fprint(sum, "\x00copy\x00", one)
	}
	return hex.EncodeToString(sum.Sum(nil)[:8])
}

// diskCache lets the skills of a library read the code that they share once.
type diskCache struct {
	code    memo[[]string]            // by declared path
	sums    memo[[]byte]              // by file
	imports memo[[]string]            // by file
	stems   memo[map[string][]string] // by folder
}

// describe gives the name and checksum of each file.
func (d *diskCache) describe(dir string, files []string) string {
	var text strings.Builder
	for _, file := range files {
		var sum []byte
		if path := filepath.Join(dir, file); strings.HasPrefix(file, "../") {
			sum = d.sums.get(path, checksum)
		} else {
			sum = checksum(path)
		}
		fmt.Fprintf(&text, "%s\x00%x", file, sum)
	}
	return text.String()
}

func (d *diskCache) describeCopy(dir string) string { return d.describe(dir, skills.FilesIn(dir)) }

func checksum(path string) []byte {
	sum := sha256.New()
	_ = textfile.CopyContent(sum, path) // running the skill reports what cannot be read
	return sum.Sum(nil)
}

// memo computes the value for each key once. It is safe for concurrent use.
type memo[T any] struct{ known sync.Map }

func (m *memo[T]) get(key string, compute func(string) T) T {
	once, found := m.known.Load(key)
	if !found {
		once, _ = m.known.LoadOrStore(key, sync.OnceValue(func() T { return compute(key) }))
	}
	return once.(func() T)()
}
