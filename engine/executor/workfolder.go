package executor

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"

	"github.com/skilldrill/skilldrill/engine/sandbox"
)

// running is a program, which has a work folder for as long as it runs.
type running struct {
	*sandbox.Process
	work workFolder
}

// start gives a command a work folder and what it was granted. Variables that it already has outrank those.
func (c *commandSpec) start(cmd *exec.Cmd, found launch, granted grant) (running, error) {
	work, err := newWorkFolder(c.dir)
	if err != nil {
		return running{}, err
	}
	cmd.Env = slices.Concat(work.environment(found.program.SearchPath), granted.environment, cmd.Env)
	policy := granted.policy
	policy.WorkDir, policy.Read = string(work), slices.Concat(policy.Read, found.files)
	process, err := sandbox.Start(cmd, policy)
	if err != nil {
		work.remove()
	}
	return running{process, work}, err
}

func (s running) Wait() error {
	defer s.work.remove()
	return s.Process.Wait()
}

// workFolder is a program's current, home and temporary folder, which no other shares.
type workFolder string

// newWorkFolder links in the skill's fixtures, so that a case can name one as it would from the skill's folder.
func newWorkFolder(skillDir string) (workFolder, error) {
	dir, err := os.MkdirTemp("", "skilldrill-")
	if err != nil {
		return "", err
	}
	if fixtures := filepath.Join(skillDir, "tests", "fixtures"); exists(fixtures) {
		// Windows may refuse a link. The program then reports the file that it misses.
		_ = os.Mkdir(filepath.Join(dir, "tests"), 0o700)
		_ = os.Symlink(fixtures, filepath.Join(dir, "tests", "fixtures"))
	}
	return workFolder(dir), nil
}

// environment is what every program gets without declaring it.
func (w workFolder) environment(searchPath string) []string {
	dir := string(w)
	variables := []string{"PATH=" + searchPath, "HOME=" + dir, "TMPDIR=" + dir, "LANG=C.UTF-8", "PYTHONUTF8=1", "PYTHONDONTWRITEBYTECODE=1"}
	if runtime.GOOS == "windows" {
		variables = append(variables, "USERPROFILE="+dir, "TEMP="+dir, "TMP="+dir)
	}
	return variables
}

func (w workFolder) remove() {
	if os.RemoveAll(string(w)) == nil {
		return
	}
	// The program has left a folder that its owner may not change.
	_ = filepath.WalkDir(string(w), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			_ = os.Chmod(path, 0o700)
		}
		return nil
	})
	_ = os.RemoveAll(string(w))
}
