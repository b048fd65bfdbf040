package executor

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// buildGo brings the cached binary of a package up to date, and returns its path. Go itself judges
// whether it is stale, since only Go knows all that went into it.
func buildGo(ctx context.Context, dir string) (string, error) {
	tool, err := exec.LookPath("go")
	if err != nil {
		return "", fmt.Errorf("building %s needs Go (https://go.dev/dl): %w", dir, err)
	}
	if !exists(dir) {
		return "", fmt.Errorf("the Go package %s does not exist", dir)
	}
	binary, err := cachedBinary(dir)
	if err != nil {
		return "", fmt.Errorf("find a place for the binary of %s: %w", dir, err)
	}
	// Another run may be starting the binary, so Go works on a second name for it, which then takes its place.
	draft := filepath.Join(filepath.Dir(binary), rand.Text()+"-"+filepath.Base(binary))
	_ = os.Link(binary, draft) // with no link, Go builds afresh
	defer os.Remove(draft)

	build := exec.Command(tool, "build", "-buildvcs=false", "-o", draft, ".")
	var complaint strings.Builder
	build.Dir, build.Stderr = dir, &complaint
	build.Env = append(build.Environ(), "CGO_ENABLED=0", "GOOS="+runtime.GOOS, "GOARCH="+runtime.GOARCH)
	if outsideWorkspace(dir) {
		build.Env = append(build.Env, "GOWORK=off")
	}
	process, err := sandbox.Start(build, sandbox.Policy{})
	if err != nil {
		return "", err
	}
	defer context.AfterFunc(ctx, process.Kill)()
	if err := process.Wait(); err != nil {
		return "", fmt.Errorf("go build in %s: %w: %s", dir, err, phrase.OneLine(phrase.Shorten(complaint.String(), logLength)))
	}
	if _, err := exec.LookPath(draft); err != nil {
		return "", fmt.Errorf("the Go package %s is not a program: it must be package main", dir)
	}
	// Windows cannot replace a program that is running. If nothing changed, there is no need to.
	if err := os.Rename(draft, binary); err != nil && !sameFile(draft, binary) {
		return "", err
	}
	return binary, nil
}

func cachedBinary(dir string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	sum := sha256.Sum256([]byte(dir))
	folder, name := filepath.Join(cache, "skilldrill", "go", hex.EncodeToString(sum[:8])), filepath.Base(dir)
	if runtime.GOOS == "windows" {
		name += ".exe"
	}
	return filepath.Join(folder, name), os.MkdirAll(folder, 0o700)
}

func sameFile(a, b string) bool {
	first, _ := os.Stat(a)
	second, _ := os.Stat(b)
	return os.SameFile(first, second)
}
