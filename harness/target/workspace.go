package target

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"slices"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
)

const (
	// A record keeps a file's content up to mostFileBytes, and that of files the case does not name up to mostOtherBytes in all.
	mostFileBytes, mostOtherBytes = 4 << 20, 1 << 20
	mostFiles                     = 500
	// loadedFolder holds the files of the skill that a case loads.
	loadedFolder = ".skill"
)

// workspace is the folder of one trial. All access goes through a root, so a link that an agent left leads nowhere.
type workspace struct {
	dir    string
	root   *os.Root
	before map[string]fs.FileInfo
}

func openWorkspace(fixtures ...golden.Fixture) (_ *workspace, err error) {
	w := &workspace{before: map[string]fs.FileInfo{}}
	if w.dir, err = os.MkdirTemp("", "skilldrill-workspace-"); err != nil {
		return nil, err
	}
	w.root, err = os.OpenRoot(w.dir)
	for i := 0; err == nil && i < len(fixtures); i++ {
		err = w.place(fixtures[i])
	}
	if err != nil {
		w.remove()
		return nil, err
	}
	return w, nil
}

func (w *workspace) remove() {
	if w.root != nil {
		_ = w.root.Close()
	}
	_ = os.RemoveAll(w.dir) // it lies in the temporary folder
}

func (w *workspace) place(fixture golden.Fixture) (err error) {
	if fixture.From != "" {
		return fixture.Walk(w.copyIn)
	}
	longAgo := time.Unix(1e9, 0) // so that any later write shows
	if err = errors.Join(w.write(fixture.To, []byte(fixture.Content)), w.root.Chtimes(fixture.To, longAgo, longAgo)); err == nil {
		w.before[fixture.To], err = w.root.Stat(fixture.To)
	}
	return err
}

// copyIn keeps the file's time, so that any later write shows.
func (w *workspace) copyIn(from, to string, info fs.FileInfo) error {
	content, err := os.ReadFile(from)
	if err != nil {
		return err
	}
	w.before[to] = info
	return errors.Join(w.write(to, content), w.root.Chmod(to, info.Mode().Perm()|0o600), w.root.Chtimes(to, info.ModTime(), info.ModTime()))
}

func (w *workspace) write(name string, content []byte) error {
	return errors.Join(w.root.MkdirAll(path.Dir(name), 0o755), w.root.WriteFile(name, content, 0o644))
}

// files returns those that were written, and those that the rules ask about. Dot folders are the agent's own.
func (w *workspace) files(rules []golden.FileRule) map[string]transcript.File {
	found, room := map[string]transcript.File{}, int64(mostOtherBytes)
	for _, rule := range rules {
		if info, err := w.root.Stat(rule.Path); err == nil && info.Mode().IsRegular() {
			found[rule.Path] = w.file(rule.Path, info, mostFileBytes)
		} else if err == nil && info.IsDir() {
			found[rule.Path] = transcript.File{Folder: true}
		}
	}
	_ = fs.WalkDir(w.root.FS(), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || len(found) >= mostFiles {
			return fs.SkipDir
		}
		if entry.IsDir() && name != "." && (strings.HasPrefix(entry.Name(), ".") || slices.Contains([]string{"node_modules", "__pycache__"}, entry.Name())) {
			return fs.SkipDir
		}
		if _, known := found[name]; !known && entry.Type().IsRegular() {
			if info, err := entry.Info(); err == nil && w.isWritten(name, info) {
				if found[name] = w.file(name, info, room); found[name].Kept() {
					room -= info.Size()
				}
			}
		}
		return nil
	})
	return found
}

func (w *workspace) isWritten(name string, info fs.FileInfo) bool {
	was := w.before[name]
	return was == nil || was.Size() != info.Size() || !was.ModTime().Equal(info.ModTime())
}

func (w *workspace) file(name string, info fs.FileInfo, room int64) transcript.File {
	file := transcript.File{Size: info.Size(), Written: w.isWritten(name, info)}
	opened, err := w.root.Open(name)
	if err != nil {
		return file
	}
	defer opened.Close()
	if content, err := io.ReadAll(io.LimitReader(opened, room)); err != nil || file.Size > room {
		return file
	} else if utf8.Valid(content) {
		file.Text = string(content)
	} else {
		file.Data = content
	}
	return file
}
