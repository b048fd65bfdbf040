// Package gitsource fetches skills from git repositories, and pins each to a commit in a lock file.
// What runs is decided by the lock alone: only Update moves a pin.
package gitsource

import (
	"cmp"
	"errors"
	"fmt"
	"net/url"
	"path"
	"path/filepath"
	"strings"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Source is an entry of shared_skills.
type Source struct {
	Git  string           `json:"git"`
	Ref  string           `json:"ref"`  // empty for the remote's HEAD
	Path string           `json:"path"` // empty for the top
	At   problem.Position `json:"-"`
}

var (
	// As for git, a colon before any slash makes an address scp-like.
	scpLike     = lazy.Regexp(`^[^/]*:`)
	scpPassword = lazy.Regexp(`^[^/@]*:[^/]*@[^/]*:`)
	helperURL   = lazy.Regexp(`^[\w+.-]*::`)
	badRef      = lazy.Regexp(`^[-+]|[\x00-\x20\x7f~^:?*\[\\]|\.\.|@\{`)
	commitID    = lazy.Regexp(`^(?:[0-9a-f]{40}|[0-9a-f]{64})$`)
	oddLetters  = lazy.Regexp(`[^\w.-]+`)
)

func (s Source) String() string { return s.Git + " at " + s.ref() }

func (s Source) ref() string { return cmp.Or(s.Ref, "HEAD") }

func (s Source) path() string { return path.Clean(s.Path) }

// name is the folder that git clone would make, which a skill at the top may take its name from.
func (s Source) name() string {
	name := strings.TrimRight(strings.TrimSuffix(strings.TrimRight(s.Git, "/"), ".git"), "/")
	name = name[strings.LastIndexAny(name, `/\:`)+1:]
	return cmp.Or(strings.Trim(oddLetters().ReplaceAllString(name, "-"), "."), "repository")
}

// address is what git is given. A local path is relative to the project's folder.
func (s Source) address(project string) (string, error) {
	if filepath.IsAbs(s.Git) || scpLike().MatchString(s.Git) {
		return s.Git, nil
	}
	return filepath.Abs(filepath.Join(project, s.Git))
}

// Check returns every mistake that shows without asking a remote.
func Check(sources []Source) (problems problem.List) {
	for _, s := range sources {
		problems.Add(s.At, checkURL(s.Git))
		if badRef().MatchString(s.Ref) {
			problems.Addf(s.At, "ref %q is not the name of a branch or tag, nor a commit id", s.Ref)
		}
		if !filepath.IsLocal(filepath.FromSlash(s.path())) {
			problems.Addf(s.At, "path %q leads out of the repository", s.Path)
		}
	}
	return problems
}

// checkURL never quotes the address, which may hold a secret.
func checkURL(address string) error {
	errSecret := errors.New("a git URL may hold no password or token, since it would be committed; use ssh or a git credential helper")
	errForm := errors.New("git takes an https://, ssh:// or file:// URL, user@host:path, or a local path")
	switch {
	case strings.TrimSpace(address) == "":
		return errors.New("a shared skill source needs git, the URL of its repository")
	case address[0] == '-' || helperURL().MatchString(address) || strings.ContainsFunc(address, unicode.IsControl):
		return errForm
	case !strings.Contains(address, "://") && scpPassword().MatchString(address):
		return errSecret
	case !strings.Contains(address, "://"):
		return nil
	}
	parsed, err := url.Parse(address)
	if err != nil {
		return errForm
	}
	_, hasPassword := parsed.User.Password()
	switch {
	case hasPassword, parsed.RawQuery != "", parsed.User != nil && parsed.Scheme != "ssh": // hosts take a token as the user's name
		return errSecret
	case parsed.Scheme == "file":
		return nil
	case parsed.Scheme != "https" && parsed.Scheme != "ssh", parsed.Host == "", parsed.Host[0] == '-':
		return errForm
	}
	return nil
}

// UnreachableError means that a remote did not answer, or refused, so that its skills are unknown.
type UnreachableError struct{ error }

func (e UnreachableError) Unwrap() error { return e.error }

// wrap says which source an error is about, and keeps its kind.
func (s Source) wrap(err error) error {
	if s.At.Path == "" {
		return fmt.Errorf("%s: %w", s, err)
	}
	return fmt.Errorf("%s: %s: %w", s.At, s, err)
}

// Short abbreviates a commit id.
func Short(commit string) string { return commit[:min(len(commit), 12)] }
