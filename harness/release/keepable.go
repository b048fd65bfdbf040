package release

import (
	"context"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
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
	copies := versions.Stages.Shelf.Copies(skill)
	maps.DeleteFunc(copies, func(original, _ string) bool { return isShared(original) })
	ignored := ignoredByGit(ctx, versions.Stages.Shelf.Project, copies)
	for _, original := range slices.Sorted(maps.Keys(copies)) {
		if slices.Contains(ignored, original) && !slices.Contains(ignored, absolute(copies[original])) {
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
func ignoredByGit(ctx context.Context, dir string, copies map[string]string) []string {
	var paths strings.Builder
	for original, copied := range copies {
		paths.WriteString(original + "\x00" + absolute(copied) + "\x00")
	}
	git := exec.CommandContext(ctx, "git", "check-ignore", "-z", "--stdin")
	git.Dir, git.Stdin = dir, strings.NewReader(paths.String())
	out, _ := git.Output()
	return strings.Split(string(out), "\x00")
}

func absolute(path string) string {
	path, _ = filepath.Abs(path)
	return path
}
