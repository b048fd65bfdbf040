package agent

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/sandbox"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

// fileMention matches @PATH in a prompt, for which a host attaches that file.
var fileMention = lazy.Regexp(`(?:^|\s)@"?([^\s"#]*[^\s"#.,;:!?)])`)

// policy lets a host write only in its home and, if it acts, in its workspace.
func (h *host) policy(trial hostTrial) sandbox.Policy {
	policy := sandbox.Policy{
		Confined: trial.confined,
		Ports:    trial.Ports,
		// The hosts' runtimes read /proc/self, which has no path until they start. The kernel still keeps a confined
		// process from the memory, the environment and the open files of those outside.
		Read: slices.Concat([]string{"/proc", h.shared}, h.helperPaths),
	}
	// A shell that cannot read these says so in the result of every command.
	for _, path := range []string{"/etc/profile", "/etc/bash.bashrc", "/etc/bashrc"} {
		if exists(path) {
			policy.Read = append(policy.Read, path)
		}
	}
	if trial.Acts {
		policy.WorkDir, policy.Write = trial.workspace, []string{filepath.Dir(trial.home)}
	} else {
		policy.WorkDir, policy.Write = trial.home, []string{trial.temporary}
		policy.Read = append(policy.Read, trial.workspace)
		if exists(trial.pluginsFolder) {
			policy.Read = append(policy.Read, trial.pluginsFolder)
		}
	}
	return policy
}

// checkIsolation refuses a trial that only confinement could keep apart from the user's own files.
func (h *host) checkIsolation(trial hostTrial) error {
	if trial.confined {
		return nil
	}
	if trial.Acts {
		return errors.New("a host may run commands and write files only in the sandbox, which needs Linux " +
			"and is turned off by `sandbox: off`")
	}
	for _, mention := range fileMention().FindAllStringSubmatch(trial.Prompt, -1) {
		if path := mention[1]; filepath.IsAbs(path) && exists(path) || strings.Contains(path, "../") {
			return fmt.Errorf("with no sandbox, %s would send the file %s to its model", h.facts.Title, path)
		}
	}
	// Hosts look for skills, instructions and variables in every folder above the one that they start in.
	inherited := slices.Concat(h.facts.Folders, []string{"AGENTS.md", "CLAUDE.md", "GEMINI.md", ".env", ".git"})
	for folder := trial.workspace; folder != filepath.Dir(folder); {
		folder = filepath.Dir(folder)
		for _, name := range inherited {
			if exists(filepath.Join(folder, name)) {
				return fmt.Errorf("%s could read %s, which lies above its workspace; set TMPDIR to a folder elsewhere",
					h.facts.Title, filepath.Join(folder, name))
			}
		}
	}
	return nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
