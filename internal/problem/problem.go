// Package problem describes mistakes in a user's files, so that all of them can be shown at once.
package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"strconv"
	"strings"
)

// Position is a place in a file. Line counts from 1; zero means the whole file.
type Position struct {
	Path string `json:"path,omitempty"`
	Line int    `json:"line,omitempty"`
}

func (p Position) String() string {
	if p.Line == 0 {
		return p.Path
	}
	return p.Path + ":" + strconv.Itoa(p.Line)
}

// Problem is one mistake. Its position is empty when the mistake is in a flag.
type Problem struct {
	At      Position
	Message string
	Kind    Kind   `json:"-"`
	Skill   string `json:"-"` // the name that was not found, for UnknownSkill
}

// Kind tells apart the problems that a caller treats in a way of their own. Most have none.
type Kind int

// The kinds of problem.
const (
	NeedsMapping Kind = iota + 1 // a file of cases is in an unknown format; the message suggests a mapping for it
	UnknownSkill                 // a name fits no skill or workflow
	WrongFile                    // a file is of another kind than the one needed
)

// New returns a problem at a position.
func New(at Position, format string, args ...any) Problem {
	return Problem{At: at, Message: fmt.Sprintf(format, args...)}
}

// NewUnknownSkill returns a problem with a name that fits no skill or workflow.
func NewUnknownSkill(at Position, name, format string, args ...any) Problem {
	return Problem{At: at, Message: fmt.Sprintf(format, args...), Kind: UnknownSkill, Skill: name}
}

// Wrap places an error at a position, after some words of context. A problem keeps its kind.
func Wrap(at Position, context string, err error) Problem {
	wrapped, _ := errors.AsType[Problem](err)
	wrapped.At, wrapped.Message = at, context+err.Error()
	return wrapped
}

// OfFile places an error of the file system at its file, so that the message need not repeat the path.
func OfFile(path string, err error) Problem {
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		err = pathErr.Err
	}
	return New(Position{Path: path}, "%v", err)
}

func (p Problem) Error() string {
	if p.At.Path == "" {
		return p.Message
	}
	return p.At.String() + ": " + p.Message
}

// List gathers problems. Its zero value is ready to use.
type List []Problem

// Of gathers the problems in some errors, any of which may be nil.
func Of(errs ...error) (problems List) {
	for _, err := range errs {
		problems.Add(Position{}, err)
	}
	return problems
}

// Addf adds a problem at a position.
func (l *List) Addf(at Position, format string, args ...any) {
	*l = append(*l, New(at, format, args...))
}

// Add adds the problems in err, which may be nil. An error of another kind is placed at fallback.
func (l *List) Add(fallback Position, err error) {
	if err == nil {
		return
	}
	if list, ok := errors.AsType[List](err); ok {
		*l = append(*l, list...)
	} else if one, ok := errors.AsType[Problem](err); ok {
		*l = append(*l, one)
	} else {
		l.Addf(fallback, "%v", err)
	}
}

// Err returns the problems in file order without repeats, or nil when there are none.
func (l List) Err() error {
	if len(l) == 0 {
		return nil
	}
	sorted := slices.Clone(l)
	slices.SortFunc(sorted, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(a.At.Path, b.At.Path), cmp.Compare(a.At.Line, b.At.Line), cmp.Compare(a.Message, b.Message))
	})
	return slices.Compact(sorted)
}

// Error gives a line for each problem. A file of the wrong kind is said alone, since the rest tend to follow from it.
func (l List) Error() string {
	if isWrongFile := func(p Problem) bool { return p.Kind == WrongFile }; slices.ContainsFunc(l, isWrongFile) {
		l = slices.DeleteFunc(slices.Clone(l), func(p Problem) bool { return !isWrongFile(p) })
	}
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
