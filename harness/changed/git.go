package changed

import (
	"context"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/gitcmd"
)

// snapshot is a repository's files as they were at a ref, in a temporary folder.
type snapshot struct {
	repository string
	tree       string // git's id
	dir        string
}

// checkOut leaves the user's work tree and index alone.
func checkOut(ctx context.Context, dir, ref string) (*snapshot, error) {
	repository, err := git(ctx, dir, nil, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	tree, err := git(ctx, dir, nil, "rev-parse", "--verify", "--quiet", "--end-of-options", ref+"^{tree}")
	if err != nil {
		return nil, fmt.Errorf("git knows no commit %q; in CI, fetch it first (fetch-depth: 0)", ref)
	}
	s := &snapshot{repository: filepath.FromSlash(repository), tree: tree}
	if s.dir, err = os.MkdirTemp("", "skilldrill-changed-"); err != nil {
		return nil, err
	}
	env := []string{"GIT_INDEX_FILE=" + filepath.Join(s.dir, "index"), "GIT_LFS_SKIP_SMUDGE=1"}
	if _, err = git(ctx, s.repository, env, "read-tree", tree); err == nil {
		_, err = git(ctx, s.repository, env, "checkout-index", "--all", "--prefix="+filepath.Join(s.dir, "tree")+"/")
	}
	if err == nil {
		err = s.dropAbsoluteLinks()
	}
	if err != nil {
		s.remove()
		return nil, err
	}
	return s, nil
}

// dropAbsoluteLinks removes the links that would show today's files as those of the ref.
func (s *snapshot) dropAbsoluteLinks() error {
	return filepath.WalkDir(s.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || entry.Type()&fs.ModeSymlink == 0 {
			return err
		}
		target, err := os.Readlink(path)
		if err != nil || !filepath.IsAbs(target) {
			return err
		}
		return os.Remove(path)
	})
}

func (s *snapshot) remove() { _ = os.RemoveAll(s.dir) }

// move maps a path to its place in the snapshot, whether or not it existed then.
// A path outside the repository has no history, so it maps to a place that does not exist.
func (s *snapshot) move(path string) string {
	if path == "" {
		return ""
	}
	absolute, _ := filepath.Abs(path)
	if resolved, err := filepath.EvalSymlinks(absolute); err == nil {
		absolute = resolved
	}
	relative, err := filepath.Rel(s.repository, absolute)
	if err != nil || !filepath.IsLocal(relative) {
		return filepath.Join(s.dir, "outside")
	}
	return filepath.Join(s.dir, "tree", relative)
}

func git(ctx context.Context, dir string, env []string, verb string, args ...string) (string, error) {
	return gitcmd.Git{Dir: dir, Env: append(os.Environ(), env...)}.Run(ctx, verb, args...)
}
