package gitsource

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

	"github.com/skilldrill/skilldrill/internal/gitcmd"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const longestCall = 5 * time.Minute

// repositoryVariables are set inside a git hook, and would aim git at the user's own repository.
const repositoryVariables = `GIT_ALTERNATE_OBJECT_DIRECTORIES GIT_COMMON_DIR GIT_CONFIG GIT_DEFAULT_HASH GIT_DIR GIT_GRAFT_FILE GIT_IMPLICIT_WORK_TREE
GIT_INDEX_FILE GIT_NAMESPACE GIT_OBJECT_DIRECTORY GIT_PREFIX GIT_QUARANTINE_PATH GIT_REPLACE_REF_BASE GIT_SHALLOW_FILE GIT_WORK_TREE`

var errNoCommit = errors.New("the remote has no such commit")

// remote talks to one repository through a scratch one. The user's settings still apply, for their
// credentials, proxies and mirrors, but none that runs a hook or changes a file's bytes.
type remote struct {
	address string
	scratch string // absolute
	git     gitcmd.Git
}

func newRemote(address, scratch string) *remote {
	env := slices.DeleteFunc(os.Environ(), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(strings.Fields(repositoryVariables), name)
	})
	env = append(env, "GIT_DIR="+filepath.Join(scratch, "git"), "GIT_ALLOW_PROTOCOL=https:ssh:file", "GIT_NO_REPLACE_OBJECTS=1",
		"GIT_TERMINAL_PROMPT=0", "GCM_INTERACTIVE=never", "SSH_ASKPASS_REQUIRE=never", "SSH_ASKPASS=")
	config := []string{"core.hooksPath=" + os.DevNull, "core.fsmonitor=", "core.sparseCheckout=false", "gc.auto=0", "maintenance.auto=false"}
	return &remote{address, scratch, gitcmd.Git{Dir: scratch, Env: env, Config: config, Unattended: true}}
}

// ask runs a command that reaches the remote.
func (r *remote) ask(ctx context.Context, verb string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, longestCall, fmt.Errorf("not done after %v", longestCall))
	defer cancel()
	out, err := r.git.Run(ctx, verb, args...)
	if err != nil {
		return "", UnreachableError{err}
	}
	return out, nil
}

// resolve returns the commit that a ref names now.
func (r *remote) resolve(ctx context.Context, ref string) (string, error) {
	if id := strings.ToLower(ref); commitID().MatchString(id) {
		return id, nil
	}
	listing, err := r.ask(ctx, "ls-remote", "--", r.address)
	if err != nil {
		return "", err
	}
	commits, names := map[string]string{}, map[string]bool{}
	for line := range strings.Lines(listing) {
		id, name, _ := strings.Cut(strings.TrimSpace(line), "\t")
		name, peeled := strings.CutSuffix(name, "^{}") // the commit of an annotated tag
		if commitID().MatchString(id) && (peeled || commits[name] == "") {
			commits[name] = id
			names[strings.TrimPrefix(strings.TrimPrefix(name, "refs/heads/"), "refs/tags/")] = true
		}
	}
	switch tag, branch := commits["refs/tags/"+ref], commits["refs/heads/"+ref]; {
	case commits[ref] != "":
		return commits[ref], nil
	case tag != "" && branch != "" && tag != branch:
		return "", fmt.Errorf("%[1]q is both a tag and a branch; write refs/tags/%[1]s or refs/heads/%[1]s", ref)
	case tag != "":
		return tag, nil
	case branch != "":
		return branch, nil
	case len(commits) == 0:
		return "", errors.New("the repository is empty")
	case len(ref) >= 7 && strings.Trim(ref, "0123456789abcdef") == "":
		return "", fmt.Errorf("no branch or tag %q; write a commit id in full", ref)
	default:
		return "", fmt.Errorf("no branch or tag %q%s", ref, problem.Suggest(ref, slices.Sorted(maps.Keys(names))))
	}
}

// export writes a commit's files, byte for byte, into a folder that exists.
func (r *remote) export(ctx context.Context, commit, dir string) error {
	if err := r.fetch(ctx, commit); err != nil {
		return err
	}
	// These attributes outrank the repository's and the user's.
	verbatim := "* -text -eol -filter -ident -working-tree-encoding\n"
	if err := textfile.Replace(filepath.Join(r.scratch, "git", "info", "attributes"), []byte(verbatim)); err != nil {
		return err
	}
	git := r.git
	git.Dir, git.Env = dir, append(slices.Clone(git.Env), "GIT_WORK_TREE="+dir)
	if _, err := git.Run(ctx, "read-tree", commit); err != nil {
		return err
	}
	_, err := git.Run(ctx, "checkout-index", "--all")
	return err
}

func (r *remote) fetch(ctx context.Context, commit string) error {
	format := map[int]string{40: "sha1", 64: "sha256"}[len(commit)]
	if _, err := r.git.Run(ctx, "init", "--quiet", "--bare", "--template=", "--object-format="+format); err != nil {
		return UnreachableError{err} // git is missing, or cannot write
	}
	fetch := func(args ...string) error {
		_, err := r.ask(ctx, "fetch", append([]string{"--quiet", "--no-tags", "--no-recurse-submodules"}, args...)...)
		return err
	}
	// Some servers give out no commit by its id, or no shallow history. The second fetch also tells
	// a commit that is gone from a remote that is down.
	if fetch("--depth=1", "--", r.address, commit) != nil {
		if err := fetch("--", r.address, "+refs/*:refs/fetched/*"); err != nil {
			return err
		}
	}
	if found, _ := r.git.Run(ctx, "rev-parse", "--verify", "--quiet", commit+"^{commit}"); found != commit {
		return errors.Join(ctx.Err(), errNoCommit)
	}
	return nil
}
