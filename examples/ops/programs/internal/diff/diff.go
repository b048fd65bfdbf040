// Package diff reads the lines that a unified diff adds.
package diff

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"strconv"
	"strings"
)

var hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+(\d+)(?:,(\d+))? @@`)

// Place is a line of a file, as numbered after the change.
type Place struct {
	File string `json:"file"`
	Line int    `json:"line"`
}

// Line is an added line, without its plus sign.
type Line struct {
	Place
	Text string
}

// Added returns the added lines in order. A text with no hunk, or one that is cut off, is an error:
// a review that found nothing in it would pass for a clean one.
func Added(diff string) ([]Line, error) {
	var (
		added            []Line
		next             Place
		oldLeft, newLeft int // of the hunk; these tell a file's header from an added line that starts with "++"
		sawHunk          bool
	)
	for text := range strings.Lines(diff) {
		text = strings.TrimRight(text, "\r\n")
		if oldLeft <= 0 && newLeft <= 0 {
			if name, isHeader := strings.CutPrefix(text, "+++ "); isHeader {
				name, _, _ = strings.Cut(name, "\t")
				next.File = strings.TrimPrefix(name, "b/")
			} else if hunk := hunkHeader.FindStringSubmatch(text); hunk != nil && next.File != "" {
				oldLeft, next.Line, newLeft, sawHunk = number(hunk[1]), number(hunk[2]), number(hunk[3]), true
			}
			continue
		}
		switch text = cmp.Or(text, " "); text[0] { // editors strip the space of an empty context line
		case '+':
			added = append(added, Line{next, text[1:]})
			next.Line, newLeft = next.Line+1, newLeft-1
		case ' ':
			next.Line, oldLeft, newLeft = next.Line+1, oldLeft-1, newLeft-1
		case '-':
			oldLeft--
		case '\\': // "\ No newline at end of file"
		default:
			return nil, cutOff(next)
		}
	}
	switch {
	case !sawHunk:
		return nil, errors.New("this is not a unified diff: it has no hunk")
	case oldLeft > 0 || newLeft > 0:
		return nil, cutOff(next)
	}
	return added, nil
}

func cutOff(at Place) error { return fmt.Errorf("the diff is cut off at %s:%d", at.File, at.Line) }

// number reads a number of a hunk's header, which leaves out a count of 1.
func number(digits string) int {
	n, _ := strconv.Atoi(cmp.Or(digits, "1"))
	return n
}
