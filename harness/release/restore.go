package release

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
)

// restore puts back the files of a skill that agent hosts read from the project, since stages alone
// mean nothing to them. It overwrites only a content that is itself kept.
func (r *Rollback) restore(versions *project.Versions, staged *stage.Skill, live *workflow.Skill) error {
	own := versions.Own.Find(r.Skill)
	if own == nil || !own.RoutedOnly() || live != nil && own.Content() == r.Live.Content {
		return nil
	}
	switch {
	case live == nil || versions.OwnCopy(*r.Live) != nil:
		r.Checks = append(r.Checks, warned("files", "agent hosts still read it from %s; remove it there", own.Source.Path))
		return nil
	case own.Dir == "" || live.Dir == "" || !isKept(versions, staged, own) || isShared(own.Dir) || writesThroughLink(own.Dir, live.Files()):
		r.Checks = append(r.Checks, warned("files", "agent hosts still read %s, which was left as it is; the live content is in %s", own.Source.Path, versions.Stages.Shelf.Path(*r.Live)))
		return nil
	}
	var err error
	wanted := live.Files()
	for _, file := range slices.DeleteFunc(own.Files(), func(file string) bool { return slices.Contains(wanted, file) }) {
		err = errors.Join(err, os.Remove(filepath.Join(own.Dir, file)))
		for dir := filepath.Dir(file); dir != "."; dir = filepath.Dir(dir) {
			_ = os.Remove(filepath.Join(own.Dir, dir)) // only if it is empty
		}
	}
	for _, file := range wanted {
		err = errors.Join(err, kept.CopyFile(filepath.Join(live.Dir, file), filepath.Join(own.Dir, file)))
	}
	r.Restored = own.Dir
	return err
}

func isKept(versions *project.Versions, staged *stage.Skill, skill *workflow.Skill) bool {
	_, err := versions.Stages.Shelf.Open(kept.KeyOf(skill))
	return err == nil && staged.Find(skill.Content()).Stage != stage.Trial
}

// writesThroughLink holds when putting files back would change what lies elsewhere, and may be another skill's.
func writesThroughLink(dir string, files []string) bool {
	for _, file := range files {
		for path := file; path != "."; path = filepath.Dir(path) {
			if info, err := os.Lstat(filepath.Join(dir, path)); err == nil && info.Mode()&fs.ModeSymlink != 0 {
				return true
			}
		}
	}
	return false
}
