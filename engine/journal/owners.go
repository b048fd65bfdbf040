package journal

import (
	"crypto/rand"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/gofrs/flock"
)

const ownerSuffix = ".owner"

// owners tells which processes are alive. Each that runs tasks holds a lock on a file of its own, which the
// system frees when it dies. So there is no lease to run out: a process that is merely slow keeps its tasks.
type owners struct {
	dir string

	mu   sync.Mutex
	self string
	held *flock.Flock
}

func (o *owners) file(name string) string {
	return filepath.Join(o.dir, filepath.Base(name)+ownerSuffix)
}

// join returns this process's name.
func (o *owners) join() (string, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held != nil {
		return o.self, nil
	}
	// Opening the store takes the same gate, and no file may be swept between its making and its locking.
	gate := flock.New(filepath.Join(o.dir, "opening"))
	if err := gate.Lock(); err != nil {
		return "", err
	}
	defer gate.Close()
	entries, _ := os.ReadDir(o.dir)
	for _, entry := range entries {
		if name, ok := strings.CutSuffix(entry.Name(), ownerSuffix); ok && !o.alive(name) {
			_ = os.Remove(o.file(name))
		}
	}
	name := rand.Text()
	held := flock.New(o.file(name))
	if err := held.Lock(); err != nil {
		return "", err
	}
	o.self, o.held = name, held
	return name, nil
}

// alive errs towards true, since taking a live process's task could send a write twice.
func (o *owners) alive(name string) bool {
	if name == "" {
		return false
	}
	probe := flock.New(o.file(name), flock.SetFlag(os.O_RDONLY))
	defer probe.Close()
	free, err := probe.TryRLock()
	return !free && !errors.Is(err, os.ErrNotExist)
}

func (o *owners) leave() error {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.held == nil {
		return nil
	}
	err := o.held.Close()
	_ = os.Remove(o.file(o.self)) // the next to join sweeps it up otherwise
	o.held = nil
	return err
}

// running reports whether a task is in somebody's hands.
func (s *Store) running(id, owner string) bool {
	s.owners.mu.Lock()
	mine := owner != "" && owner == s.owners.self
	s.owners.mu.Unlock()
	if !mine {
		return s.owners.alive(owner)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	held := s.leases[id]
	return held != nil
}
