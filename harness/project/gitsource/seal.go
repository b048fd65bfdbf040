package gitsource

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const sealVersion = 1

// seal says what a checkout held when it was made, so that an edit shows without git.
type seal struct {
	FormatVersion int               `json:"format_version"`
	Commit        string            `json:"commit"`
	Files         map[string]string `json:"files"`
	StrayLinks    []string          `json:"stray_links"` // left out, since they lead to nothing in the checkout
}

func sealPath(dir string) string { return filepath.Join(dir, record.StateDir, "seal.json") }

func writeSeal(dir, commit string) error {
	if err := os.RemoveAll(filepath.Dir(sealPath(dir))); err != nil { // the repository's own, if it committed one
		return err
	}
	stray, err := dropStrayLinks(dir)
	if err != nil {
		return err
	}
	files, err := fingerprints(dir)
	if err != nil {
		return err
	}
	text, err := json.Marshal(seal{sealVersion, commit, files, stray})
	if err != nil {
		return err
	}
	return textfile.Replace(sealPath(dir), text)
}

func dropStrayLinks(dir string) (stray []string, err error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	err = filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type()&fs.ModeSymlink != 0 {
			name, _ := filepath.Rel(dir, path)
			if _, err := root.Stat(name); err != nil {
				stray = append(stray, filepath.ToSlash(name))
			}
		}
		return err
	})
	for _, name := range stray {
		err = errors.Join(err, root.Remove(name))
	}
	return stray, err
}

// checkSeal refuses a checkout that is not what its commit holds. It repairs nothing, since the edit may be someone's work.
func checkSeal(dir, commit string) (*seal, error) {
	refuse := func(why string) error {
		return fmt.Errorf("the checkout is not commit %s: %s; delete %s to have it fetched again", Short(commit), why, dir)
	}
	var s seal
	text, err := os.ReadFile(sealPath(dir))
	if err != nil || json.Unmarshal(text, &s) != nil || s.FormatVersion != sealVersion || s.Commit != commit {
		return nil, refuse("its seal is missing, or not one that this skilldrill wrote for it")
	}
	files, err := fingerprints(dir)
	if err != nil {
		return nil, refuse(err.Error())
	}
	added, removed, changed := differences(s.Files, files)
	if edited := slices.Concat(changed, added, removed); len(edited) > 0 {
		return nil, refuse("it differs in " + phrase.List(edited, 3))
	}
	return &s, nil
}

// fingerprints leaves out what Python and the Finder drop into a folder that is merely used.
func fingerprints(dir string) (map[string]string, error) {
	files := map[string]string{}
	err := filepath.WalkDir(dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		name, _ := filepath.Rel(dir, path)
		switch {
		case entry.IsDir() && name == record.StateDir:
			return fs.SkipDir
		case entry.IsDir(), entry.Name() == ".DS_Store", filepath.Ext(name) == ".pyc" && filepath.Base(filepath.Dir(name)) == "__pycache__":
			return nil
		}
		files[filepath.ToSlash(name)], err = fingerprint(path)
		return err
	})
	return files, err
}

func fingerprint(path string) (string, error) {
	info, err := os.Lstat(path)
	if err != nil {
		return "", err
	}
	if !info.Mode().IsRegular() {
		target, err := os.Readlink(path)
		return "link " + hex.EncodeToString([]byte(target)), err
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%o %x", info.Mode()&0o100, hash.Sum(nil)), err
}

// differences compares two sets of fingerprints, and returns sorted names.
func differences(before, after map[string]string) (added, removed, changed []string) {
	for _, name := range slices.Sorted(maps.Keys(after)) {
		if old, known := before[name]; !known {
			added = append(added, name)
		} else if old != after[name] {
			changed = append(changed, name)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(before)) {
		if _, kept := after[name]; !kept {
			removed = append(removed, name)
		}
	}
	return added, removed, changed
}
