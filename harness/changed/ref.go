// Package changed holds a project against what it was at a git ref: to select the cases that an edit
// could affect (--changed), or to measure both side by side (--base).
package changed

import (
	"bytes"
	"context"
	"slices"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Ref is a project as it was at a git ref. What cannot be read there counts as new, which only asks for more.
type Ref struct {
	Name string
	// Project and Contents are nil if there was nothing to read.
	Project  *project.Project
	Contents *project.Contents
	Run      *record.Run // of every case, with no trials

	files      *snapshot
	mistakes   problem.List // in the ref's files
	unreadable string       // what could not be read, where treating it as new would hide a change
}

// Open checks the ref out into a temporary folder. Close must follow, unless there is an error.
func Open(ctx context.Context, p *project.Project, name string) (*Ref, error) {
	files, err := checkOut(ctx, p.Dir, name)
	if err != nil {
		return nil, err
	}
	ref := &Ref{Name: name, Run: &record.Run{}, files: files}
	ref.Project, err = p.Moved(files.move)
	if ref.mistakes = problem.Of(err); ref.Project == nil {
		return ref, nil
	}
	if ref.Project.OpenSharedBeside(ctx, p) != nil {
		ref.unreadable = "the shared skills, which cannot be read as they were"
	}
	ref.Contents, err = ref.Project.Load()
	ref.Run, ref.mistakes = ref.Contents.Run(), problem.Of(ref.mistakes, err)
	return ref, nil
}

// Close ends the ref's own routers, and removes its files.
func (r *Ref) Close() {
	if r.Project != nil {
		r.Project.Targets().Processes.Close()
	}
	r.files.remove()
}

// baselineChanged reports whether the project's baseline file is not the one that it had at the ref.
// A baseline that git does not hold has no past to compare with.
func (r *Ref) baselineChanged(p *project.Project) bool {
	if r.Project == nil || r.Project.Baseline == "" || p.BaselineByFlag() && p.Baseline == "" {
		return false
	}
	was, missing := textfile.Read(r.Project.Baseline)
	now, _ := textfile.Read(p.Baseline)
	return missing == nil && !sameWords(was, now)
}

// sameWords overlooks the line ends that git may have changed.
func sameWords(a, b []byte) bool {
	return slices.EqualFunc(bytes.Fields(a), bytes.Fields(b), bytes.Equal)
}
