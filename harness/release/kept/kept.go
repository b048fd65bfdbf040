// Package kept stores a version of a skill so that it stays runnable whatever becomes of the project's files.
package kept

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/hash"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	formatVersion = 1
	indexName     = "kept.json"
	filesName     = "files"
	copiesName    = ".copies" // among the files; it has a folder for each host's copy that differs
	mostBytes     = 64 << 20
)

// Shelf is a folder of copies.
type Shelf struct {
	Dir     string
	Project string // the folder that the originals' paths are relative to
	Scratch string // where the copies of programs are set up to run
}

// Key names one version of one skill.
type Key struct {
	Name    string `json:"name"`
	Version string `json:"version,omitempty"`
	Content string `json:"content"`
}

// KeyOf returns a skill's key.
func KeyOf(skill *workflow.Skill) Key { return Key{skill.Name, skill.Version, skill.Content()} }

// Label is the version, or the start of the content's hash for a skill that has none.
func (k Key) Label() string {
	if k.Version != "" {
		return k.Version
	}
	return k.Content[:min(len(k.Content), 8)]
}

func (k Key) String() string { return k.Name + "@" + k.Label() }

// index describes a copy. Files keep their places relative to each other, so relative paths still hold.
type index struct {
	FormatVersion int            `json:"format_version"`
	Listing       skills.Listing `json:"listing"`
	Root          string         `json:"root"`   // of the originals, from the project
	Anchor        string         `json:"anchor"` // the skill's folder, from the root
	OwnsFolder    bool           `json:"owns_folder,omitempty"`
	Definition    string         `json:"definition,omitempty"` // the file to load, from the anchor; empty when there is nothing to execute
	Workflow      bool           `json:"workflow,omitempty"`
	Program       bool           `json:"program,omitempty"`
	OwnModules    bool           `json:"own_modules,omitempty"` // vendored Go code is in the copy; without this, it is the project's
	// Whole is set if the key covers shared code and hosts' copies. Without it, it is a Skill.EarlierContent.
	Whole      bool     `json:"whole,omitempty"`
	SharedCode []string `json:"shared_code,omitempty"` // from the anchor
	LooseHash  string   `json:"loose_hash,omitempty"`

	origin string // the absolute path of the original anchor, once a program is set up to run
}

var unsafeInName = lazy.Regexp(`^\.|[^\pL\pN_.-]`)

// Path is the folder of a copy.
func (s Shelf) Path(key Key) string {
	name := key.Content
	if key.Version != "" {
		name = key.Version + "_" + name
	}
	return filepath.Join(s.Dir, unsafeInName().ReplaceAllString(key.Name, "_"), unsafeInName().ReplaceAllString(name, "_"))
}

// Copies maps each file that Save would read to where it would go.
func (s Shelf) Copies(skill *workflow.Skill) map[string]string {
	_, copies := s.layOut(skill, s.Path(KeyOf(skill)))
	return copies
}

func (s Shelf) layOut(skill *workflow.Skill, dir string) (index, map[string]string) {
	described := index{FormatVersion: formatVersion, Listing: skill.Listing, OwnsFolder: skill.Dir != "", Workflow: skill.IsFile(), Program: skill.Executor.IsProgram()}
	described.OwnModules, described.Whole, described.LooseHash = described.Program, true, skill.LooseHash()
	anchor, files := skill.Anchor(), skill.ContentFiles()
	described.SharedCode = slices.DeleteFunc(slices.Clone(skill.SharedCode()), func(file string) bool {
		_, isContent := slices.BinarySearch(files, file)
		return !isContent
	})
	if !skill.RoutedOnly() {
		described.Definition = filepath.Base(skill.Manifest.Source.Path)
		files = append(files, described.Definition)
	}
	root := anchor
	project, _ := filepath.Abs(s.Project)
	if described.Program && holds(project, anchor) { // so that all of the project is within reach of its relative paths
		root = project
	}
	for slices.ContainsFunc(files, func(file string) bool { return !holds(root, filepath.Join(anchor, file)) }) && root != filepath.Dir(root) {
		root = filepath.Dir(root)
	}
	described.Root, described.Anchor = relative(project, root), relative(root, anchor)
	copies := map[string]string{}
	for _, file := range files {
		copies[filepath.Join(anchor, file)] = filepath.Join(dir, filesName, described.Anchor, file)
	}
	for _, hostCopy := range skill.DifferingCopies() {
		from, _ := filepath.Abs(hostCopy)
		for _, file := range skills.FilesIn(hostCopy) {
			copies[filepath.Join(from, file)] = filepath.Join(placeOfCopy(dir, skill, hostCopy), file)
		}
	}
	return described, copies
}

// placeOfCopy is where the version that is kept in dir has one of a skill's Copies, if that differed.
func placeOfCopy(dir string, skill *workflow.Skill, hostCopy string) string {
	hostCopy, _ = filepath.Abs(hostCopy)
	name := hostCopy
	if !skill.Kept {
		name = hash.Of([]string{relative(skill.Anchor(), hostCopy)})
	}
	return filepath.Join(dir, filesName, copiesName, filepath.Base(name))
}

// HostCopy returns the folder in which a version has what one of the project's skill's Copies held. It is ""
// if that copy did not differ from the skill, or was not kept.
func (s Shelf) HostCopy(key Key, own *workflow.Skill, hostCopy string) string {
	if place := placeOfCopy(s.Path(key), own, hostCopy); isFolder(place) {
		return place
	}
	return ""
}

// IsWhole reports whether a version was kept with its shared code and its hosts' copies.
func (s Shelf) IsWhole(key Key) bool {
	described, err := readIndex(s.Path(key))
	return err == nil && described.Whole
}

// Save copies a skill, unless a sound copy is there. The copy is read back before it counts.
func (s Shelf) Save(skill *workflow.Skill) error {
	key := KeyOf(skill)
	if _, err := s.Open(key); err == nil {
		return nil
	}
	draft := filepath.Join(filepath.Dir(s.Path(key)), "."+rand.Text())
	defer os.RemoveAll(draft)
	described, copies := s.layOut(skill, draft)
	var size int64
	for from, to := range copies {
		info, err := os.Stat(from)
		if err != nil {
			return err
		}
		if size += info.Size(); size > mostBytes {
			return fmt.Errorf("the files of %s pass the limit of %d MiB for a kept version, at %s; move large data out of its folder and declare it under read", key, mostBytes>>20, from)
		}
		if err := CopyFile(from, to); err != nil {
			return err
		}
	}
	text, err := json.MarshalIndent(described, "", "  ")
	if err = errors.Join(err, os.MkdirAll(draft, 0o755), os.WriteFile(filepath.Join(draft, indexName), append(text, '\n'), 0o644)); err != nil {
		return err
	}
	if _, _, err := read(draft, key); err != nil {
		return fmt.Errorf("%s cannot be kept, as its copy is not the same skill (%w); its code must not lie behind a symbolic link or an absolute path", key, err)
	}
	if _, _, damaged := read(s.Path(key), key); damaged == nil { // another process was faster
		return nil
	}
	return errors.Join(os.RemoveAll(s.Path(key)), os.Rename(draft, s.Path(key)))
}

// Prune removes every copy but the wanted ones.
func (s Shelf) Prune(wanted []Key) (err error) {
	stay := map[string]bool{}
	for _, key := range wanted {
		stay[s.Path(key)] = true
	}
	names, _ := os.ReadDir(s.Dir)
	for _, name := range names {
		folder := filepath.Join(s.Dir, name.Name())
		versions, _ := os.ReadDir(folder)
		for _, version := range versions {
			path := filepath.Join(folder, version.Name())
			if _, foreign := os.Stat(filepath.Join(path, indexName)); foreign == nil && !stay[path] {
				err = errors.Join(err, os.RemoveAll(path), os.RemoveAll(filepath.Join(s.Scratch, name.Name(), version.Name())))
			}
		}
		if name.IsDir() {
			_ = os.Remove(folder) // only if it is empty
		}
	}
	return err
}
