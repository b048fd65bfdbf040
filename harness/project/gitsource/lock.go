package gitsource

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"slices"
	"strconv"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// LockName is the name of the lock file, which lies beside the project file.
const LockName = "skilldrill.lock"

const lockVersion = 1

// Pin ties a ref to a commit. It holds no path, so that two folders of one repository move together.
type Pin struct {
	Git    string           `json:"git"`
	Ref    string           `json:"ref"`
	Commit string           `json:"commit"`
	At     problem.Position `json:"-"`
}

func (p Pin) holds(s Source) bool { return p.Git == s.Git && p.Ref == s.ref() }

type lock struct {
	FormatVersion int   `json:"format_version"`
	Pins          []Pin `json:"shared_skills"`
}

func readLock(path string) (*lock, error) {
	l := &lock{}
	if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
		return l, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, err
	}
	root, err := document.ParseJSON(text, problem.Position{Path: path, Line: 1})
	if err != nil {
		return nil, err
	}
	if version := root.Get("format_version"); version == nil {
		return nil, problem.New(problem.Position{Path: path}, "not a lock file: it has no format_version")
	} else if version.Text != strconv.Itoa(lockVersion) {
		return nil, problem.New(version.At, "format_version is %s, and this skilldrill reads %d; upgrade skilldrill", version.Text, lockVersion)
	}
	problems := document.Decode(root, l)
	for i, pin := range l.Pins {
		if !commitID().MatchString(pin.Commit) {
			problems.Addf(pin.At, "commit %q is not a full commit id", pin.Commit)
		}
		if slices.ContainsFunc(l.Pins[:i], func(other Pin) bool { return other.Git == pin.Git && other.Ref == pin.Ref }) {
			problems.Addf(pin.At, "%s at %s is pinned twice; keep one", pin.Git, pin.Ref)
		}
	}
	return l, problems.Err()
}

// commit is empty for a source that has no pin.
func (l *lock) commit(s Source) string {
	for _, pin := range l.Pins {
		if pin.holds(s) {
			return pin.Commit
		}
	}
	return ""
}

func (l *lock) pin(s Source, commit string) {
	l.Pins = append(slices.DeleteFunc(l.Pins, func(pin Pin) bool { return pin.holds(s) }), Pin{Git: s.Git, Ref: s.ref(), Commit: commit})
}

func (l *lock) write(path string) error {
	sorted := append([]Pin{}, l.Pins...)
	slices.SortFunc(sorted, func(a, b Pin) int { return cmp.Or(cmp.Compare(a.Git, b.Git), cmp.Compare(a.Ref, b.Ref)) })
	text, err := json.MarshalIndent(lock{lockVersion, sorted}, "", "  ")
	if err != nil {
		return err
	}
	return textfile.Replace(path, append(text, '\n'))
}
