//go:build linux && (amd64 || arm64)

package sandbox

import (
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// wideDepth is how many levels are searched below a folder as wide as the home folder. All of it would take minutes.
const wideDepth = 3

var errPrivate = errors.New("no confined program may read .skilldrill, .git, .env files or the task store")

// isInstalled holds for the folders of packages and of the kernel, which are large and hold nothing of the user's.
func isInstalled(path string) bool {
	name := filepath.Base(path)
	return name == "node_modules" || name == "site-packages" || path == "/proc" || path == "/sys"
}

// privacy finds what is private under the paths of one policy. Its own paths have their links resolved.
type privacy struct {
	code, project, home string
	files               []string
}

func privacyOf(policy Policy) privacy {
	resolved := func(path string) string {
		if path == "" {
			return ""
		}
		return realpath.Of(path)
	}
	home, _ := os.UserHomeDir() // with none, only the root counts as wide
	p := privacy{code: resolved(policy.Code), project: resolved(policy.Project), home: resolved(home)}
	for _, path := range policy.Private {
		// The file may not exist yet, and its folder may be a link all the same.
		p.files = append(p.files, resolved(filepath.Join(resolved(filepath.Dir(path)), filepath.Base(path))))
	}
	return p
}

// publicParts returns the files and folders that together are all of a path but what is private. Landlock can only
// allow, so a folder that holds something private has to be allowed entry by entry. whole is set if it holds nothing.
func (p privacy) publicParts(declared string) (parts []string, whole bool, err error) {
	info, err := os.Stat(declared)
	if err != nil {
		return nil, false, err
	}
	path := realpath.Of(declared)
	if p.covers(path, info.IsDir()) {
		return nil, false, errPrivate
	}
	if !info.IsDir() {
		return nil, true, nil
	}
	depth := math.MaxInt
	if path == "/" || realpath.Contains(path, p.home) {
		depth = wideDepth
	}
	parts, whole = p.search(path, depth)
	return parts, whole, nil
}

// covers reports whether a path is private or lies in a private folder. Released and shared skills run from
// within .skilldrill, so the search upwards ends at the first folder that holds the program's own code.
func (p privacy) covers(path string, isFolder bool) bool {
	for ; ; path, isFolder = filepath.Dir(path), true {
		if IsPrivateName(filepath.Base(path), isFolder) || slices.Contains(p.files, path) {
			return true
		}
		if path == "/" || realpath.Contains(path, p.code) {
			return false
		}
	}
}

func (p privacy) search(folder string, depth int) (parts []string, whole bool) {
	if folder == p.project || folder == p.code {
		depth = math.MaxInt
	}
	// A private file that does not exist yet may be made while the program runs.
	whole = !slices.ContainsFunc(p.files, func(file string) bool { return realpath.Contains(folder, file) })
	leadsToProject := realpath.Contains(folder, p.project) || realpath.Contains(folder, p.code)
	if whole && !leadsToProject && (depth < 0 || isInstalled(folder)) {
		return nil, true
	}
	entries, _ := os.ReadDir(folder) // the program cannot list such a folder either
	for _, entry := range entries {
		switch path := filepath.Join(folder, entry.Name()); {
		case entry.Type()&fs.ModeSymlink != 0: // the rules for its target decide
		case IsPrivateName(entry.Name(), entry.IsDir()), slices.Contains(p.files, path):
			whole = false
		case !entry.IsDir():
			parts = append(parts, path)
		default:
			inner, innerWhole := p.search(path, depth-1)
			if innerWhole {
				inner = []string{path}
			}
			parts, whole = append(parts, inner...), whole && innerWhole
		}
	}
	return parts, whole
}
