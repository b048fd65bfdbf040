package release

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/skills"
)

// restore puts back the files of a skill that agent hosts read from the project, since stages alone
// mean nothing to them. It overwrites only a content that is itself kept.
func (r *Rollback) restore(versions *project.Versions, staged *stage.Skill, live *workflow.Skill) error {
	own := versions.Own.Find(r.Skill)
	if own == nil || !own.RoutedOnly() || live != nil && staged.Same(r.Live.Content, own.Content()) {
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
	shelf, differing := versions.Stages.Shelf, own.DifferingCopies()
	for _, dir := range own.Copies {
		from := cmp.Or(shelf.HostCopy(*r.Live, own, dir), live.Dir)
		unkept := slices.Contains(differing, dir) && !shelf.IsWhole(kept.KeyOf(own))
		switch {
		case realpath.Of(dir) == realpath.Of(own.Dir):
		case unkept || isShared(dir) || writesThroughLink(dir, skills.FilesIn(from)):
			r.Checks = append(r.Checks, warned("files", "an agent host still reads the copy in %s, which was left as it is", dir))
		default:
			err = errors.Join(err, replaceFiles(dir, skills.FilesIn(dir), from, skills.FilesIn(from)))
		}
	}
	r.Restored = own.Dir
	return errors.Join(err, replaceFiles(own.Dir, own.Files(), live.Dir, live.Files()))
}

// replaceFiles puts the wanted files of the folder from in place of the present ones.
func replaceFiles(dir string, present []string, from string, wanted []string) (err error) {
	for _, file := range slices.DeleteFunc(present, func(file string) bool { return slices.Contains(wanted, file) }) {
		err = errors.Join(err, os.Remove(filepath.Join(dir, file)))
		for parent := filepath.Dir(file); parent != "."; parent = filepath.Dir(parent) {
			_ = os.Remove(filepath.Join(dir, parent)) // only if it is empty
		}
	}
	for _, file := range wanted {
		err = errors.Join(err, kept.CopyFile(filepath.Join(from, file), filepath.Join(dir, file)))
	}
	return err
}

func isKept(versions *project.Versions, staged *stage.Skill, skill *workflow.Skill) bool {
	found := staged.Find(skill.Content())
	if found.Stage == stage.Trial {
		return false
	}
	_, err := versions.Stages.Shelf.Open(found.Key)
	return err == nil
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
