package skills

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"regexp"
	"strings"
)

var caseFile = regexp.MustCompile(`(?i)^(?:(?:.+\.)?cases\.(?:ya?ml|jsonl?|ndjson|[ct]sv)|test_cases\.json)$`)

// FilesDigest identifies the files in a skill's folder, which may hold its prompt or its code.
// Dot files, caches and its cases are left out, as is what cannot be read: running the skill reports that.
func (s *Skill) FilesDigest() string {
	if s.Dir == "" {
		return ""
	}
	hash, folder := sha256.New(), os.DirFS(s.Dir)
	_ = fs.WalkDir(folder, ".", func(path string, entry fs.DirEntry, err error) error {
		if err != nil || path == "." {
			return nil //nolint:nilerr // see above
		}
		clutter := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "__pycache__" || entry.Name() == "node_modules" ||
			!entry.IsDir() && caseFile.MatchString(entry.Name())
		if entry.IsDir() && clutter {
			return fs.SkipDir
		}
		if info, err := fs.Stat(folder, path); clutter || err != nil || !info.Mode().IsRegular() {
			return nil //nolint:nilerr // see above
		}
		if file, err := folder.Open(path); err == nil {
			_, _ = io.WriteString(hash, path+"\x00")
			_, _ = io.Copy(hash, file)
			_ = file.Close()
		}
		return nil
	})
	return hex.EncodeToString(hash.Sum(nil)[:8])
}
