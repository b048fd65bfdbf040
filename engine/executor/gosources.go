package executor

import (
	"go/build"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// goSources lists what a package is built from: its files, those of the packages on this disk that it
// imports however indirectly, and the requirements. loose are the files that a copy of the project
// would not build from. `go list` does not fit: it needs Go and the modules, and its answer differs by system.
func goSources(dir string) (paths, loose []string) {
	modules := modulesOf(dir)
	own := modules[0]
	paths = []string{filepath.Join(own.dir, "go.mod"), filepath.Join(own.dir, "go.sum")}
	for _, other := range modules[1:] {
		if !other.loose { // Go reads these even where nothing is imported
			paths = append(paths, filepath.Join(other.dir, other.index))
		}
	}
	context := build.Default
	context.CgoEnabled, context.UseAllFiles = false, true // the same files on every system
	folders, owners := []string{dir}, []goModule{own}
	for i := 0; i < len(folders); i++ {
		found, _ := context.ImportDir(folders[i], 0) // a broken package is still described in part
		var files []string
		for _, name := range slices.Concat(found.GoFiles, found.SFiles) {
			files = append(files, filepath.Join(folders[i], name))
		}
		files = append(files, embedded(folders[i], found.EmbedPatterns)...)
		if owners[i].loose {
			loose = append(loose, files...)
		} else {
			paths = append(paths, files...)
		}
		for _, imported := range found.Imports {
			for _, module := range modules { // flags decide between a vendored package and its original, so both count
				rest, holds := strings.CutPrefix(imported+"/", module.prefix)
				if folder := filepath.Join(module.dir, rest); holds && !slices.Contains(folders, folder) && exists(folder) {
					folders, owners = append(folders, folder), append(owners, module)
				}
			}
		}
	}
	return paths, loose
}

func embedded(dir string, patterns []string) (paths []string) {
	folder := os.DirFS(dir)
	for _, pattern := range patterns {
		matches, _ := fs.Glob(folder, strings.TrimPrefix(pattern, "all:"))
		for _, match := range matches {
			_ = fs.WalkDir(folder, match, func(path string, _ fs.DirEntry, err error) error {
				paths = append(paths, filepath.Join(dir, path))
				return err
			})
		}
	}
	return paths
}
