// Package problem describes mistakes in a user's files, so that all of them can be shown at once.
package problem

import (
	"cmp"
	"errors"
	"fmt"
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
	Kind    Kind `json:"-"`
}

// Kind tells apart the problems that a caller treats in a way of their own. Most have none.
type Kind int

// NeedsMapping is the kind of a file of cases in an unknown format. The message suggests a mapping for it.
const NeedsMapping Kind = 1

// New returns a problem at a position.
func New(at Position, format string, args ...any) Problem {
	return Problem{At: at, Message: fmt.Sprintf(format, args...)}
}

func (p Problem) Error() string {
	if p.At.Path == "" {
		return p.Message
	}
	return p.At.String() + ": " + p.Message
}

// List gathers problems. Its zero value is ready to use.
type List []Problem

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

func (l List) Error() string {
	lines := make([]string, len(l))
	for i, p := range l {
		lines[i] = p.Error()
	}
	return strings.Join(lines, "\n")
}
