package executor

import (
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
)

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
