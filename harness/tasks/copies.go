package tasks

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/release/kept"
)

// A copy is made before its task is stored. So it is stamped when it is wanted, and Prune spares a recent one.
const (
	restampAfter = time.Minute
	sparedFor    = time.Hour
)

const (
	shelfName      = ".task-versions"
	temporalSuffix = "-temporal"
)

// ownShelf is apart from that of any other store in the folder, whose tasks Prune cannot see.
func (s *Service) ownShelf() kept.Shelf {
	dir, suffix := filepath.Dir(s.Project.TaskStore()), ""
	if s.Project.Tasks.Temporal.Address != "" {
		suffix = temporalSuffix
	} else if name := filepath.Base(s.Project.TaskStore()); name != "tasks.db" {
		suffix = "-" + name
	}
	return kept.Shelf{
		Dir: filepath.Join(dir, shelfName+suffix), Project: s.Project.Dir,
		Scratch: filepath.Join(dir, ".task-programs"+suffix),
	}
}

// OtherStore returns the flag for a store, other than the default one, in which this folder has had tasks of a version.
// Their copies of it show that. It is empty if there is none, or if the project or a flag has named the store.
func (s *Service) OtherStore(version kept.Key) (flag string) {
	if s.Project.Tasks.Store != "" || s.Project.Tasks.Temporal.Address != "" {
		return ""
	}
	dir := filepath.Dir(s.Project.TaskStore())
	entries, _ := os.ReadDir(dir) // there may be none
	for _, entry := range entries {
		store, isOther := strings.CutPrefix(entry.Name(), shelfName+"-")
		if _, err := os.Stat(kept.Shelf{Dir: filepath.Join(dir, entry.Name())}.Path(version)); !isOther || err != nil {
			continue
		} else if "-"+store == temporalSuffix {
			return "--temporal ADDRESS"
		}
		return "--store " + filepath.Join(dir, store)
	}
	return ""
}

func (s *Service) shelfLock() *flock.Flock { return flock.New(filepath.Join(s.shelf.Dir, ".lock")) }

// Accept stores a task, with copies of its versions, so that it can go on after they are edited.
func (s *Service) Accept(ctx context.Context, p *Prepared) (t *durable.Task, created bool, err error) {
	s.mu.Lock()
	s.keep(p.skills)
	s.mu.Unlock()
	return s.Submit(ctx, p.Order)
}

func (s *Service) keep(all []*workflow.Skill) {
	for _, skill := range all {
		key := kept.KeyOf(skill)
		if time.Since(s.saved[key]) < restampAfter || skill.Manifest.Live { // only its server has such a tool
			continue
		}
		s.saved[key] = time.Now()
		if err := s.copy(skill); err != nil {
			s.options.Warn(fmt.Errorf("a task can go on only while %s stays as it is: %w", key, err))
		}
	}
}

func (s *Service) copy(skill *workflow.Skill) error {
	lock := s.shelfLock()
	defer lock.Close()
	if err := errors.Join(os.MkdirAll(s.shelf.Dir, 0o755), lock.RLock()); err != nil {
		return err
	}
	if err := s.shelf.Save(skill); err != nil {
		return err
	}
	return os.Chtimes(s.shelf.Path(kept.KeyOf(skill)), time.Time{}, time.Now())
}

// Prune removes the tasks that ended before a time, and then the copies that no task needs.
func (s *Service) Prune(ctx context.Context, before time.Time) (removed int, err error) {
	if s.Store == nil {
		return 0, nil
	}
	store, prunes := s.Store.(interface {
		Prune(context.Context, time.Time) (int, error)
	})
	if !prunes {
		return 0, durable.Refuse(errors.New("only a SQLite store is pruned here; on Temporal, the namespace's retention removes tasks"))
	}
	if removed, err = store.Prune(ctx, before); err != nil {
		return removed, err
	}
	if err := s.pruneCopies(ctx); err != nil {
		s.options.Warn(fmt.Errorf("the copies in %s stay: %w", s.shelf.Dir, err))
	}
	return removed, ctx.Err()
}

func (s *Service) pruneCopies(ctx context.Context) error {
	names, _ := os.ReadDir(s.shelf.Dir) // there may be none
	if len(names) == 0 {
		return nil
	}
	recent := time.Now().Add(-sparedFor)
	wanted, err := s.versionsInUse(ctx)
	if err != nil {
		return err
	}
	lock := s.shelfLock()
	defer lock.Close()
	if _, err := lock.TryLockContext(ctx, 20*time.Millisecond); err != nil {
		return err
	}
	names, _ = os.ReadDir(s.shelf.Dir)
	for _, name := range names {
		copies, _ := os.ReadDir(filepath.Join(s.shelf.Dir, name.Name()))
		for _, entry := range copies {
			if info, err := entry.Info(); err != nil || info.ModTime().After(recent) {
				wanted = append(wanted, kept.Key{Name: name.Name(), Content: entry.Name()})
			}
		}
	}
	return s.shelf.Prune(wanted)
}

// versionsInUse takes in ended tasks, which can still be retried and replayed.
func (s *Service) versionsInUse(ctx context.Context) ([]kept.Key, error) {
	all, err := s.Store.List(ctx, durable.Query{})
	if err != nil {
		return nil, err
	}
	used := map[kept.Key]bool{}
	for _, summary := range all {
		stored, err := s.Store.Read(ctx, summary.ID)
		if err != nil {
			return nil, fmt.Errorf("task %s: %w", summary.ID, err)
		}
		first, err := durable.Decode(stored.Entries[0])
		if err != nil || first.Order == nil {
			return nil, errors.Join(fmt.Errorf("task %s cannot be read", summary.ID), err)
		}
		for _, version := range first.Order.Versions {
			used[kept.Key(version)] = true
		}
	}
	return slices.Collect(maps.Keys(used)), nil
}
