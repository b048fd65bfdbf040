package gitsource

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/skilldrill/skilldrill/harness/record"
)

// Shared is a project's sources, with the places of their pins and checkouts.
type Shared struct {
	Sources []Source
	Lock    string       // the lock file
	Dir     string       // what a local path is relative to
	Store   record.Store // holds the checkouts
}

// Pin locks the sources that have no pin, and returns the new pins. After an error the lock is as it was.
func (s Shared) Pin(ctx context.Context) ([]Pin, error) {
	known, err := s.read()
	if err != nil {
		return nil, err
	}
	fresh := &lock{}
	for _, source := range s.Sources {
		if known.commit(source) == "" {
			if _, err := s.advance(ctx, source, fresh); err != nil {
				return nil, source.wrap(err)
			}
		}
	}
	if len(fresh.Pins) == 0 {
		return nil, nil
	}
	var added []Pin
	err = s.edit(ctx, func(current *lock) {
		for _, pin := range fresh.Pins {
			if current.commit(Source{Git: pin.Git, Ref: pin.Ref}) == "" { // another run may have come first
				current.Pins, added = append(current.Pins, pin), append(added, pin)
			}
		}
	})
	if err != nil {
		return nil, err
	}
	return added, nil
}

// edit rewrites the lock file, one process at a time.
func (s Shared) edit(ctx context.Context, change func(*lock)) error {
	if err := s.prepare(); err != nil {
		return err
	}
	turn := flock.New(filepath.Join(s.checkouts(), ".turn"))
	if _, err := turn.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return err
	}
	defer turn.Close()
	current, err := readLock(s.Lock)
	if err != nil {
		return err
	}
	change(current)
	return current.write(s.Lock)
}

// advance opens a source where its ref is now. A ref is resolved once, however many sources name it.
func (s Shared) advance(ctx context.Context, source Source, fresh *lock) (string, error) {
	if fresh.commit(source) == "" {
		commit, err := s.resolve(ctx, source)
		if err != nil {
			return "", err
		}
		fresh.pin(source, commit)
	}
	return s.open(ctx, source, fresh.commit(source))
}

// Paths returns where each source's skills lie, at its pinned commit. It never writes the lock.
func (s Shared) Paths(ctx context.Context) ([]string, error) {
	known, err := s.read()
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, source := range s.Sources {
		commit := known.commit(source)
		if commit == "" {
			return nil, source.wrap(fmt.Errorf("not pinned in %s; run `skilldrill skill update`, and commit that file", s.Lock))
		}
		path, err := s.open(ctx, source, commit)
		if errors.Is(err, errNoCommit) {
			err = fmt.Errorf("pinned to %s, but %w, as after a force-push; move the pin with `skilldrill skill update`", Short(commit), err)
		}
		if err != nil {
			return nil, source.wrap(err)
		}
		paths = append(paths, path)
	}
	return paths, nil
}

func (s Shared) read() (*lock, error) {
	if err := Check(s.Sources).Err(); err != nil {
		return nil, err
	}
	return readLock(s.Lock)
}
