package target

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/internal/textfile"
)

// hashRouterFiles identifies a router's code: the named files and folders or, with none, the project's files among its command's words.
func (c *Config) hashRouterFiles(command, named []string) (string, error) {
	if named == nil {
		for _, word := range command {
			if info, err := os.Stat(c.Resolve(word)); err == nil && info.Mode().IsRegular() && !filepath.IsAbs(word) {
				named = append(named, word)
			}
		}
	}
	if len(named) == 0 {
		return "", nil
	}
	hash := sha256.New()
	for _, name := range named {
		root, err := filepath.EvalSymlinks(c.Resolve(name))
		if err != nil {
			return "", err
		}
		err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
			skipped := err == nil && path != root && (strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__" || entry.Name() == "node_modules")
			switch {
			case skipped && entry.IsDir():
				return filepath.SkipDir
			case err != nil || skipped || !entry.Type().IsRegular():
				return err
			}
			fmt.Fprintf(hash, "\x00%s\x00", filepath.ToSlash(strings.TrimPrefix(path, root)))
			return textfile.CopyContent(hash, path)
		})
		if err != nil {
			return "", err
		}
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
}
