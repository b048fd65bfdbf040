package agent

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// versionPatience allows for a host that unpacks itself when it first starts.
const versionPatience = 2 * time.Minute

var versionNumber = lazy.Regexp(`\d+\.\d+\.\d+(-[\w.]*\w)?`)

// host is a coding agent such as Claude Code. Each trial is one process of it, with a home folder of its own.
type host struct {
	hostKind
	facts  hosts.Host
	getenv func(string) string
	spare  spareSkills

	// Prepare sets the rest.
	found       sandbox.Program
	helperPaths []string
	shared      string
}

// NewHost returns one of the hosts of hosts.All. Its program is looked for on the PATH that getenv gives.
func NewHost(name hosts.Name, getenv func(string) string) Agent { return newHost(name, getenv) }

func newHost(name hosts.Name, getenv func(string) string) *host {
	facts, _ := hosts.Find(name)
	return &host{hostKind: hostKinds()[name], facts: facts, getenv: getenv}
}

// MissingHost says why a host cannot be started, or returns nil. It starts nothing.
func MissingHost(name hosts.Name, getenv func(string) string) error {
	return newHost(name, getenv).missing()
}

// OnPath reports whether a host's own program is on PATH.
func OnPath(name hosts.Name, getenv func(string) string) bool {
	h := newHost(name, getenv)
	return h.onPath(h.program) != ""
}

func (h *host) missing() error {
	if h.onPath(h.program) == "" {
		return fmt.Errorf("%s is not on PATH; install %s with `npm install --global %s`",
			h.program, h.facts.Title, h.npmPackage)
	}
	for _, name := range h.helpers {
		if h.onPath(name) == "" {
			return fmt.Errorf("%s is not on PATH, and %s needs it to load a skill", name, h.facts.Title)
		}
	}
	return nil
}

func (h *host) Prepare(ctx context.Context) (version string, err error) {
	if err := h.missing(); err != nil {
		return "", err
	}
	if h.found, err = sandbox.Find(ctx, h.onPath(h.program), ""); err != nil {
		return "", fmt.Errorf("%s: %w", h.facts.Title, err)
	}
	if h.shared, err = os.MkdirTemp("", "skilldrill-host-"); err != nil {
		return "", err
	}
	h.shared = realpath.Of(h.shared)
	if err = h.linkHelpers(ctx); err == nil {
		version, err = h.version(ctx)
	}
	if err != nil {
		h.Close()
	}
	return version, err
}

func (h *host) onPath(program string) string {
	for _, folder := range filepath.SplitList(h.getenv("PATH")) {
		if path, err := exec.LookPath(filepath.Join(folder, program)); err == nil && filepath.IsAbs(path) {
			return path
		}
	}
	return ""
}

// linkHelpers puts each helper within the host's reach, without the other programs of its folder.
func (h *host) linkHelpers(ctx context.Context) error {
	for _, name := range h.helpers {
		path := h.onPath(name)
		helper, err := sandbox.Find(ctx, path, "")
		if err != nil {
			return err
		}
		if err := os.Symlink(helper.Path, filepath.Join(h.shared, filepath.Base(path))); err != nil {
			return err
		}
		h.helperPaths = append(h.helperPaths, realpath.Of(helper.Path))
	}
	return nil
}

func (h *host) version(ctx context.Context) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, versionPatience)
	defer cancel()
	at, remove, err := h.newPlaces()
	if err != nil {
		return "", err
	}
	defer remove()
	printed, err := runToEnd(ctx, h.command(at, hostStart{args: []string{"--version"}}), sandbox.Policy{WorkDir: at.home})
	if err != nil {
		return "", fmt.Errorf("ask %s for its version: %w", h.found.Path, err)
	}
	version := versionNumber().FindString(printed)
	if version == "" {
		return "", fmt.Errorf("%s printed no version; is it %s?", h.found.Path, h.facts.Title)
	}
	return version, nil
}

func (h *host) Run(ctx context.Context, launch Launch) (answer string, err error) {
	at, remove, err := h.newPlaces()
	if err != nil {
		return "", err
	}
	defer remove()
	at.workspace = realpath.Of(launch.Workspace)
	trial := hostTrial{Launch: launch, places: at, confined: runtime.GOOS == "linux" && !launch.Unconfined}
	if err := h.checkIsolation(trial); err != nil {
		return "", err
	}
	var release func()
	if trial.plugins, release, err = h.provideSkills(trial); err != nil {
		return "", err
	}
	defer release()
	start := h.start(trial)
	// With no model named, the host takes its own default.
	start.args = slices.DeleteFunc(start.args, func(arg string) bool { return arg == "--model=" })
	for path, text := range start.files {
		if err := writeFile(filepath.Join(at.home, path), []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	cmd := h.command(at, start)
	cmd.Env = append(cmd.Env, launch.Env...)
	cmd.Dir, cmd.Stdin = at.workspace, strings.NewReader(cmp.Or(start.input, launch.Prompt))
	printed, err := runToEnd(ctx, cmd, h.policy(trial))
	var said hostOutput
	for line := range strings.Lines(printed) {
		h.read([]byte(line), &said)
	}
	// Its own words say more than its exit status, which some hosts leave at 0.
	if said.failure != "" && ctx.Err() == nil {
		return "", &ExitError{Code: 1, Message: h.facts.Title + " failed: " + phrase.Shorten(phrase.OneLine(said.failure), 400)}
	}
	return strings.TrimSpace(said.answer), err
}

func (h *host) Close() {
	h.spare.removeAll()
	if h.shared != "" {
		_ = os.RemoveAll(h.shared) // it lies in the temporary folder
	}
}

// newPlaces makes a home beside a temporary folder. Codex does not work fully from a home inside one.
func (h *host) newPlaces() (at places, remove func(), err error) {
	root, err := os.MkdirTemp("", "skilldrill-home-")
	if err != nil {
		return places{}, nil, err
	}
	root = realpath.Of(root)
	remove = func() { _ = os.RemoveAll(root) } // it lies in the temporary folder
	at = places{
		home: filepath.Join(root, "home"), temporary: filepath.Join(root, "tmp"),
		pluginsFolder: filepath.Join(root, "plugins"), shared: h.shared,
	}
	for _, folder := range []string{at.home, at.temporary} {
		if err := os.Mkdir(folder, 0o700); err != nil {
			remove()
			return places{}, nil, err
		}
	}
	return at, remove, nil
}

// command gives the host none of the user's variables.
func (h *host) command(at places, start hostStart) *exec.Cmd {
	cmd := exec.Command(h.found.Path, start.args...) //nolint:noctx // runToEnd ends it with its children
	cmd.Env = []string{
		"PATH=" + h.found.SearchPath + string(os.PathListSeparator) + h.shared,
		"HOME=" + at.home, "USERPROFILE=" + at.home,
		"TMPDIR=" + at.temporary, "TEMP=" + at.temporary, "TMP=" + at.temporary,
	}
	if h.env != nil {
		cmd.Env = append(cmd.Env, h.env(at)...)
	}
	cmd.Env = append(cmd.Env, start.env...)
	return cmd
}
