package gitsource

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

func (s Shared) checkouts() string { return filepath.Join(s.Store.Dir, "shared") }

func (s Shared) prepare() error {
	if err := s.Store.Prepare(); err != nil {
		return err
	}
	return os.MkdirAll(s.checkouts(), 0o755)
}

// withRemote lends a remote whose scratch folder lies beside the checkouts, so that a rename can publish one.
func (s Shared) withRemote(source Source, use func(*remote) error) error {
	address, err := source.address(s.Dir)
	if err != nil {
		return err
	}
	parent, err := filepath.Abs(s.checkouts())
	if err != nil {
		return err
	}
	if err := s.prepare(); err != nil {
		return err
	}
	scratch, err := os.MkdirTemp(parent, ".draft-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	return use(newRemote(address, scratch))
}

func (s Shared) resolve(ctx context.Context, source Source) (commit string, err error) {
	err = s.withRemote(source, func(r *remote) error {
		commit, err = r.resolve(ctx, source.ref())
		return err
	})
	return commit, err
}

// open returns where a source's skills lie at a commit. It runs git only if the commit is not checked out.
func (s Shared) open(ctx context.Context, source Source, commit string) (string, error) {
	dir := filepath.Join(s.checkouts(), Short(commit), source.name())
	if _, err := os.Lstat(dir); errors.Is(err, fs.ErrNotExist) {
		if err := s.withRemote(source, func(r *remote) error { return checkOut(ctx, r, commit, dir) }); err != nil {
			return "", err
		}
	}
	sealed, err := checkSeal(dir, commit)
	if err != nil {
		return "", err
	}
	within := source.path()
	for _, link := range sealed.StrayLinks {
		if within == "." || strings.HasPrefix(link+"/", within+"/") || strings.HasPrefix(within, link+"/") {
			return "", fmt.Errorf("the link %s leads out of the repository, or to nothing", link)
		}
	}
	place := filepath.Join(dir, filepath.FromSlash(within))
	if _, err := os.Stat(place); err != nil {
		return "", fmt.Errorf("commit %s has no path %q%s", Short(commit), source.Path, problem.Suggest(within, siblings(dir, within)))
	}
	if !skills.Holds(place) {
		return "", fmt.Errorf("commit %s has no skills in %q", Short(commit), within)
	}
	return place, nil
}

func checkOut(ctx context.Context, r *remote, commit, dir string) error {
	draft := filepath.Join(r.scratch, "tree")
	if err := os.Mkdir(draft, 0o755); err != nil {
		return err
	}
	if err := r.export(ctx, commit, draft); err != nil {
		return err
	}
	if err := writeSeal(draft, commit); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(dir), 0o755); err != nil {
		return err
	}
	err := os.Rename(draft, dir)
	if _, missing := os.Stat(sealPath(dir)); missing == nil { // this run's, or that of one that came first
		return nil
	}
	return err
}

func siblings(dir, within string) (names []string) {
	entries, _ := fs.ReadDir(os.DirFS(dir), path.Dir(within))
	for _, entry := range entries {
		if !strings.HasPrefix(entry.Name(), ".") {
			names = append(names, path.Join(path.Dir(within), entry.Name()))
		}
	}
	return names
}
