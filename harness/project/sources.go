package project

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project/gitsource"
)

type noticesKey struct{}

// WithNotices returns a context under which Connect says what it has written to the lock file.
func WithNotices(ctx context.Context, notify func(line string)) context.Context {
	return context.WithValue(ctx, noticesKey{}, notify)
}

// HasSharedSkills reports whether skills come from git too. --skills leaves them out.
func (p *Project) HasSharedSkills() bool { return len(p.SharedSkills) > 0 && len(p.flags.Skills) == 0 }

func (p *Project) shared() gitsource.Shared {
	return gitsource.Shared{Sources: p.SharedSkills, Lock: filepath.Join(p.Dir, gitsource.LockName), Dir: p.Dir, Store: p.Store()}
}

// FetchShared is the part of Connect that starts none of the project's programs.
// It pins what is new, except in CI, where the pin would be lost and the next run might differ.
func (p *Project) FetchShared(ctx context.Context) error {
	if !p.HasSharedSkills() {
		return nil
	}
	shared := p.shared()
	if slices.Contains([]string{"", "0", "false"}, strings.ToLower(p.getenv("CI"))) {
		pins, err := shared.Pin(ctx)
		if err != nil {
			return unlistedIfUnreachable(err)
		}
		if notify, ok := ctx.Value(noticesKey{}).(func(string)); ok {
			for _, pin := range pins {
				notify(fmt.Sprintf("Pinned %s at %s to %s; commit %s.", pin.Git, pin.Ref, gitsource.Short(pin.Commit), shared.Lock))
			}
		}
	}
	return p.OpenSharedBeside(ctx, p)
}

// OpenSharedBeside opens the shared skills at this project's own pins, among the checkouts of
// another. It stands in for Connect in a project that Moved returned.
func (p *Project) OpenSharedBeside(ctx context.Context, original *Project) (err error) {
	if p.HasSharedSkills() {
		shared := p.shared()
		shared.Dir, shared.Store = original.Dir, original.Store()
		p.sharedPaths, err = shared.Paths(ctx)
	}
	return unlistedIfUnreachable(err)
}

// checkSharedOpen keeps a caller that forgot Connect from measuring half of the skills.
func (p *Project) checkSharedOpen() error {
	if p.HasSharedSkills() && p.sharedPaths == nil && !p.partial {
		return errors.New("the shared skills have not been fetched")
	}
	return nil
}

// UpdateShared moves the pins of the sources whose URL holds part; see gitsource.Shared.Update.
func (p *Project) UpdateShared(ctx context.Context, part string) ([]gitsource.Move, []gitsource.Pin, error) {
	moves, dropped, err := p.shared().Update(ctx, part)
	if err == nil && len(moves)+len(dropped) == 0 {
		err = fmt.Errorf("nothing to update: %s names no shared_skills", FileName)
	}
	return moves, dropped, unlistedIfUnreachable(err)
}

func unlistedIfUnreachable(err error) error {
	if _, unreachable := errors.AsType[gitsource.UnreachableError](err); unreachable {
		return UnlistedError{err}
	}
	return err
}
