package record

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// StateDir is the folder, beside the project file, in which runs accumulate.
const StateDir = ".skilldrill"

// FileName is the name of a record among a run's reports.
const FileName = "record.jsonl"

// Store is the runs of one project.
type Store struct{ Dir string }

// TemporaryStore returns a new store among the system's temporary files.
func TemporaryStore() (Store, error) {
	dir, err := os.MkdirTemp("", "skilldrill-")
	return Store{Dir: dir}, err
}

// NewID returns a run id. Ids sort by time.
func NewID(now time.Time) string {
	return strings.Replace(now.UTC().Format("20060102-150405.000"), ".", "", 1) + "-" + strings.ToLower(rand.Text()[:4])
}

// Prepare makes the store's folder, which ignores itself in git, and checks that it can be written.
func (s Store) Prepare() error {
	if err := os.MkdirAll(filepath.Join(s.Dir, "runs"), 0o755); err != nil {
		return err
	}
	return os.WriteFile(filepath.Join(s.Dir, ".gitignore"), []byte("*\n"), 0o644)
}

// Path is where a run's record lies.
func (s Store) Path(id string) string { return filepath.Join(s.Dir, "runs", id+".jsonl") }

// IDs lists the stored runs, newest first.
func (s Store) IDs() ([]string, error) {
	entries, err := os.ReadDir(filepath.Join(s.Dir, "runs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	var ids []string
	for _, entry := range slices.Backward(entries) {
		if id, ok := strings.CutSuffix(entry.Name(), ".jsonl"); ok {
			ids = append(ids, id)
		}
	}
	return ids, nil
}

// Locate returns the file that a user means: a path, a folder written by --out, a run's id or
// the start of one, "latest" or "previous".
func (s Store) Locate(name string) (string, error) {
	if name == "" { // such as an unset variable in a script; it would begin every id
		return "", errors.New("the name of a run is empty")
	}
	if info, err := os.Stat(name); err == nil && info.IsDir() {
		return filepath.Join(name, FileName), nil
	} else if err == nil {
		return name, nil
	}
	ids, err := s.IDs()
	if err != nil {
		return "", err
	}
	if age := slices.Index([]string{"latest", "previous"}, name); age >= 0 {
		if age >= len(ids) {
			return "", fmt.Errorf("no %s run in %s", name, s.Dir)
		}
		return s.Path(ids[age]), nil
	}
	matches := slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return !strings.HasPrefix(id, name) })
	switch len(matches) {
	case 0:
		return "",
			fmt.Errorf("%q is neither a file nor a run in %s%s", name, s.Dir, problem.Suggest(name, append(ids, "latest", "previous")))
	case 1:
		return s.Path(matches[0]), nil
	default:
		return "",
			fmt.Errorf("%q begins the ids of %d runs, such as %s and %s; give more of the id", name, len(matches), matches[0], matches[1])
	}
}

// Open reads the run that a user means; see Locate.
func (s Store) Open(name string) (*Run, error) {
	path, err := s.Locate(name)
	if err != nil {
		return nil, err
	}
	return Read(path)
}
