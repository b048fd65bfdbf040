package tasks

import (
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
)

const (
	keyVariable = "SKILLDRILL_TASK_KEY"
	shortestKey = 20
)

func anySensitive(all []*workflow.Skill) bool {
	return slices.ContainsFunc(all, func(s *workflow.Skill) bool { return s.Input.HasSensitive() || s.Output.HasSensitive() })
}

// key is the secret for tasks that may meet sensitive fields. It lies outside the project, so that
// a copy of the project, such as a CI artifact, gives nothing away.
func (s *Service) key(create bool) (string, error) {
	if given := strings.TrimSpace(s.options.Getenv(keyVariable)); len(given) >= shortestKey {
		return given, nil
	} else if given != "" {
		return "", fmt.Errorf("%s must be at least %d random characters", keyVariable, shortestKey)
	}
	path, err := project.TaskKeyFile()
	var text []byte
	if err == nil {
		text, err = os.ReadFile(path)
	}
	if create && errors.Is(err, fs.ErrNotExist) {
		text, err = makeKey(path)
	}
	if err != nil {
		return "", fmt.Errorf("it may hold sensitive fields, which need the key in %s or in a file: %w", keyVariable, err)
	}
	return strings.TrimSpace(string(text)), nil
}

// makeKey links a finished file into place, so that two processes end up with one key.
func makeKey(path string) ([]byte, error) {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return nil, err
	}
	draft, err := os.CreateTemp(filepath.Dir(path), ".key-*")
	if err != nil {
		return nil, err
	}
	defer os.Remove(draft.Name())
	_, err = draft.WriteString(rand.Text() + rand.Text() + "\n")
	if err = errors.Join(err, draft.Sync(), draft.Close()); err != nil {
		return nil, err
	}
	if err := os.Link(draft.Name(), path); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, err
	}
	return os.ReadFile(path)
}
