package skills

import (
	"os"
	"path/filepath"
	"runtime"

	"golang.org/x/sync/errgroup"

	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
)

// Load reads the skills at each path: a file, or a folder that is searched with all below it.
// It knows of no project, and so of no plugin; Search does.
//
// Its error is a problem.List of every mistake. The catalogue is never nil: after an error it holds
// every skill whose name could be read, which is enough to check labels but not to run.
func Load(paths ...string) (*Catalogue, error) { return Search{Paths: paths}.Load() }

// Holds reports whether there is anything for Load to read, or to complain of, at a path.
func Holds(path string) bool {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return err == nil
	}
	found := folderSearch{stopsAtFirst: true}
	found.search(path)
	return found.foundAny()
}

func (r *reading) findSources(path string, exclude glob.Exclusions) []source {
	at := problem.Position{Path: path}
	info, err := os.Stat(path)
	if err != nil {
		r.problems = append(r.problems, problem.OfFile(path, err))
		return nil
	}
	if !info.IsDir() {
		if pattern := exclude.Match(path); pattern != "" {
			r.passOverExcluded(path, pattern)
			return nil
		}
		named, err := namedSource(filepath.Clean(path))
		if err != nil {
			r.problems.Add(at, err)
			if isManifestFile(path) {
				r.keepName(path)
			}
			return nil
		}
		named.real = realpath.Of(path)
		return []source{named}
	}
	found := folderSearch{exclude: exclude}
	found.search(path)
	if !found.foundAny() && !Holds(path) { // it may hold only what is excluded
		r.problems.Addf(at, "no skills in this folder; expected %s", expectedFormats)
	}
	r.absorb(found.reading)
	return found.sources
}

// readAll reads files in parallel, each once however many paths lead to it, and keeps their order.
func readAll(sources []source) []reading {
	readings := make([]reading, len(sources))
	seen := make(map[string]bool, len(sources))
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range sources {
		if !seen[file.real] {
			seen[file.real] = true
			group.Go(func() error {
				readings[i] = file.read()
				return nil
			})
		}
	}
	_ = group.Wait() // mistakes are in the readings
	return readings
}
