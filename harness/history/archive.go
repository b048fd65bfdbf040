// Package history gives figures across stored runs and tasks: each skill version against each model version,
// trends, and what tasks did. It reads only the runs that are asked for, and a damaged one spoils no other.
package history

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"runtime"
	"slices"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
)

// Archive is the runs of a store, drills included. It is safe for concurrent use.
type Archive struct {
	store record.Store

	mu      sync.Mutex
	digests map[Ref]remembered
}

// remembered holds while its file is unchanged; a record grows as its run goes on.
type remembered struct {
	size     int64
	modified time.Time
	digest   func() *Digest
}

// Ref names a stored run.
type Ref struct {
	ID      string
	Path    string
	Faulted bool
}

// Open reads nothing yet.
func Open(store record.Store) *Archive {
	return &Archive{store: store, digests: map[Ref]remembered{}}
}

// List names every run, newest first.
func (a *Archive) List() ([]Ref, error) {
	var refs []Ref
	present := map[Ref]bool{}
	for _, store := range []record.Store{a.store, a.store.Faulted()} {
		ids, err := store.IDs()
		if err != nil {
			return nil, err
		}
		for _, id := range ids {
			ref := Ref{ID: id, Path: store.Path(id), Faulted: store != a.store}
			refs, present[ref] = append(refs, ref), true
		}
	}
	slices.SortStableFunc(refs, func(a, b Ref) int { return cmp.Compare(b.ID, a.ID) })
	a.mu.Lock()
	defer a.mu.Unlock()
	maps.DeleteFunc(a.digests, func(ref Ref, _ remembered) bool { return !present[ref] })
	return refs, nil
}

// Find looks an id up among the listed runs, so no id can name another file. Its error may be fs.ErrNotExist.
func (a *Archive) Find(id string) (Ref, error) {
	refs, err := a.List()
	if err != nil {
		return Ref{}, err
	}
	if i := slices.IndexFunc(refs, func(ref Ref) bool { return ref.ID == id }); i >= 0 {
		return refs[i], nil
	}
	return Ref{}, fmt.Errorf("run %q: %w", id, fs.ErrNotExist)
}

// Assess reads and judges the run.
func (r Ref) Assess() (result *harness.Result, err error) {
	defer func() { // a record can be good JSON and still make no sense
		if cause := recover(); cause != nil {
			result, err = nil, fmt.Errorf("%s: the record is damaged: %v", r.Path, cause)
		}
	}()
	run, err := record.Read(r.Path)
	if err != nil {
		return nil, err
	}
	return harness.Assess(run), nil
}

// Digests sums up runs, in the order given. Callers must not change what they get.
func (a *Archive) Digests(refs []Ref) []*Digest {
	digests := make([]*Digest, len(refs))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, ref := range refs {
		group.Go(func() error {
			digests[i] = a.digest(ref)
			return nil
		})
	}
	_ = group.Wait() // each digest holds its own error
	return digests
}

func (a *Archive) digest(ref Ref) *Digest {
	info, err := os.Stat(ref.Path)
	if err != nil {
		return &Digest{Ref: ref, Err: err}
	}
	a.mu.Lock()
	known, ok := a.digests[ref]
	if !ok || known.size != info.Size() || !known.modified.Equal(info.ModTime()) {
		known = remembered{size: info.Size(), modified: info.ModTime(), digest: sync.OnceValue(func() *Digest {
			result, err := ref.Assess()
			if err != nil {
				return &Digest{Ref: ref, Err: err}
			}
			return digestOf(ref, result)
		})}
		a.digests[ref] = known
	}
	a.mu.Unlock()
	return known.digest()
}
