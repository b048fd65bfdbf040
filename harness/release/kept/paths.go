package kept

import (
	"errors"
	"os"
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/textfile"
)

// CopyFile replaces a file with another's bytes and permissions.
func CopyFile(from, to string) error {
	original, err := os.Open(from)
	if err != nil {
		return err
	}
	defer original.Close()
	info, err := original.Stat()
	if err != nil {
		return err
	}
	return errors.Join(textfile.ReplaceFrom(to, original), os.Chmod(to, info.Mode().Perm()|0o200))
}

func holds(dir, path string) bool { return filepath.IsLocal(relative(dir, path)) }

func relative(dir, path string) string {
	within, _ := filepath.Rel(dir, path)
	return filepath.ToSlash(within)
}
