package sandbox

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
)

// Program is an executable, found so that it starts with no help from the user's environment.
type Program struct {
	Path string
	// SearchPath is its PATH: its own folder or, for a script, its interpreter's; then the system's.
	SearchPath string
}

// Find looks for a program, by its absolute path or on this process's PATH. A version manager's shim
// needs the user's home and environment, so it is replaced by the program that it would run in dir.
func Find(ctx context.Context, name, dir string) (Program, error) {
	path, err := behindShim(ctx, name, dir)
	if err != nil {
		return Program{}, err
	}
	folders := []string{filepath.Dir(path)}
	if interpreter := interpreterOf(path); interpreter != "" && runtime.GOOS != "windows" {
		if interpreter, err = behindShim(ctx, interpreter, dir); err != nil {
			return Program{}, fmt.Errorf("the interpreter of %s: %w", path, err)
		}
		folders = []string{filepath.Dir(interpreter)}
	}
	for _, folder := range systemFolders() {
		if folder != folders[0] {
			folders = append(folders, folder)
		}
	}
	return Program{Path: path, SearchPath: strings.Join(folders, string(os.PathListSeparator))}, nil
}

func systemFolders() []string {
	if runtime.GOOS == "windows" {
		return []string{filepath.Join(os.Getenv("SystemRoot"), "System32")}
	}
	return []string{"/usr/local/bin", "/usr/bin", "/bin"}
}

func behindShim(ctx context.Context, name, dir string) (string, error) {
	path, err := exec.LookPath(name)
	if err != nil {
		return "", err
	}
	root := filepath.Dir(filepath.Dir(path))
	manager := strings.TrimPrefix(filepath.Base(root), ".")
	if filepath.Base(filepath.Dir(path)) != "shims" || !slices.Contains([]string{"pyenv", "nodenv", "rbenv", "asdf", "mise"}, manager) {
		return path, nil
	}
	if own, err := exec.LookPath(filepath.Join(root, "bin", manager)); err == nil {
		manager = own
	}
	which := exec.CommandContext(ctx, manager, "which", filepath.Base(path))
	var complaint strings.Builder
	which.Dir, which.Stderr = dir, &complaint
	which.Env = append(which.Environ(), "PYENV_ROOT="+root) // its shims set this, and it may not be the default
	answer, err := which.Output()
	if err != nil {
		return "", fmt.Errorf("ask %s what %s stands for: %w: %s", manager, path, err, strings.Join(strings.Fields(complaint.String()), " "))
	}
	return strings.TrimSpace(string(answer)), nil
}

// interpreterOf reads a script's #! line. The answer is a bare name if env is to find it, and empty for a binary.
func interpreterOf(program string) string {
	file, err := os.Open(program)
	if err != nil {
		return ""
	}
	defer file.Close()
	start := make([]byte, 256) // all that the kernel reads
	length, _ := file.Read(start)
	line, _, _ := strings.Cut(string(start[:length]), "\n")
	line, isScript := strings.CutPrefix(line, "#!")
	if !isScript {
		return ""
	}
	for word := range strings.FieldsSeq(line) {
		if filepath.Base(word) != "env" && !strings.HasPrefix(word, "-") && !strings.Contains(word, "=") {
			return word
		}
	}
	return ""
}
