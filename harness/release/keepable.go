package release

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/internal/gitcmd"
)

// checkKeepable refuses a version that cannot be copied, or whose copy would commit what git is told to ignore.
func checkKeepable(ctx context.Context, versions *project.Versions, skill *workflow.Skill) []Check {
	const name = "keeping"
	if skill.Manifest != nil && skill.Manifest.Live {
		return []Check{failed(name, "", "only its MCP server holds it, so it cannot be kept or rolled back; give it a manifest with an mcp executor")}
	}
	if link := linkedFolder(skill); link != "" {
		return []Check{failed(name, "", "%s is a link to a folder, whose files would be neither kept nor watched; copy them in, or move the link out of the skill", link)}
	}
	if loose := skill.Executor.LooseSources(); len(loose) > 0 {
		return []Check{failed(name, "", "it is built from %s through go.work, an absolute path or a link, so that code would be neither kept nor watched; reach it by a relative `replace` in go.mod", loose[0])}
	}
	shelf := versions.Stages.Shelf
	copies, folder := shelf.Copies(skill), absolute(shelf.Path(kept.KeyOf(skill)))
	originals, asked := slices.Sorted(maps.Keys(copies)), []string{folder}
	for _, original := range originals {
		asked = append(asked, absolute(copies[original]))
	}
	ignored := ignoredByGit(ctx, shelf.Project, append(asked, slices.DeleteFunc(slices.Clone(originals), isShared)...))
	for _, original := range originals {
		switch copied := absolute(copies[original]); {
		case ignored[folder]: // nothing of it is committed
		case ignored[copied]:
			return []Check{failed(name, "", "git would ignore the kept copy of %s, so no other checkout could run this version; move it out of the skill, or stop ignoring it", original)}
		case ignored[original]:
			return []Check{failed(name, "", "git ignores %s, and would commit its kept copy; move it out of the skill, or give it a name that begins with a dot", original)}
		}
	}
	return nil
}

// linkedFolder finds a link to a folder among a skill's files. Content does not follow those.
func linkedFolder(skill *workflow.Skill) string {
	_, written := skill.Executor.Sources()
	folders := map[string]bool{}
	for _, file := range skill.Files() {
		for dir := filepath.Dir(file); !folders[dir]; dir = filepath.Dir(dir) {
			folders[dir] = true
		}
	}
	for _, dir := range slices.Sorted(maps.Keys(folders)) {
		entries, _ := os.ReadDir(filepath.Join(skill.Dir, dir))
		for _, entry := range entries {
			path := filepath.Join(skill.Dir, dir, entry.Name())
			outside := strings.HasPrefix(entry.Name(), ".") || entry.Name() == "node_modules" || slices.Contains(written, absolute(path))
			if info, err := os.Stat(path); err == nil && info.IsDir() && !entry.IsDir() && !outside {
				return path
			}
		}
	}
	return ""
}

// isShared holds within the state folder, where shared skills are checked out and git ignores all.
func isShared(path string) bool {
	return slices.Contains(strings.Split(filepath.ToSlash(path), "/"), record.StateDir)
}

// ignoredByGit is empty where there is no git, or no repository.
func ignoredByGit(ctx context.Context, dir string, paths []string) map[string]bool {
	// git stops at the first path outside the repository, so the nearest go first.
	distance := func(path string) int {
		within, _ := filepath.Rel(absolute(dir), path)
		return strings.Count(filepath.ToSlash(within), "../")
	}
	slices.SortStableFunc(paths, func(a, b string) int { return distance(a) - distance(b) })
	out, _ := gitcmd.Git{Dir: dir, Input: strings.Join(paths, "\x00") + "\x00"}.Run(ctx, "check-ignore", "-z", "--stdin")
	ignored := map[string]bool{}
	for path := range strings.SplitSeq(out, "\x00") {
		ignored[path] = true
	}
	return ignored
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}
