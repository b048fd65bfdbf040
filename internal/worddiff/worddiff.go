// Package worddiff shows how a text was edited, word by word.
package worddiff

import (
	"fmt"
	"strings"

	"github.com/pmezard/go-difflib/difflib"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Chinese has no spaces, so each character is a word.
var diffWord = lazy.Regexp(`(?:[\p{Han}，。；：、]|[^\s\p{Han}，。；：、]+)\s*`)

// Line shows an edit on one line as git's word diff does, with long unchanged stretches cut.
func Line(before, after string) string {
	if before == after {
		return ""
	}
	was, now, operations := diffWords(before, after)
	const context = 3
	var out strings.Builder
	mark := func(open string, part []string, end string) {
		if len(part) > 0 {
			out.WriteString(open + strings.TrimSpace(strings.Join(part, "")) + end + " ")
		}
	}
	for i, operation := range operations {
		gone, added := was[operation.I1:operation.I2], now[operation.J1:operation.J2]
		switch {
		case operation.Tag != 'e':
			mark("[-", gone, "-]")
			mark("{+", added, "+}")
		case len(operations) == 1:
			return "(spacing only)"
		case len(gone) <= 2*context:
			out.WriteString(strings.Join(gone, ""))
		default:
			if i > 0 {
				out.WriteString(strings.Join(gone[:context], ""))
			}
			out.WriteString("... ")
			if i < len(operations)-1 {
				out.WriteString(strings.Join(gone[len(gone)-context:], ""))
			}
		}
	}
	return strings.TrimSpace(out.String())
}

var change = lazy.Regexp(`\[-.*?-\]|\{\+.*?\+\}`)

// IsLine reports whether a text holds an edit as Line shows it.
func IsLine(text string) bool { return change().MatchString(text) }

// Shorten cuts a Line down to about so many characters. It keeps both ends, since an edit is as often at the end,
// and says how much is missing between them.
func Shorten(line string, most int) string {
	const noteLength = 32
	letters, half := []rune(line), max(most-noteLength, noteLength)/2
	if len(letters) <= 2*half+noteLength {
		return line
	}
	head, tail := string(letters[:half]), string(letters[len(letters)-half:])
	if space := strings.LastIndexByte(head, ' '); space > len(head)/2 {
		head = head[:space]
	}
	tail = tail[strings.IndexByte(tail[:len(tail)/2], ' ')+1:]
	return fmt.Sprintf("%s (... %d more characters ...) %s", head, len(letters)-len([]rune(head+tail)), tail)
}

// Piece is a stretch of an edited text: kept, gone or new.
type Piece struct{ Kept, Gone, New string }

// Pieces is the whole of an edit, word by word.
func Pieces(before, after string) (pieces []Piece) {
	was, now, operations := diffWords(before, after)
	for _, operation := range operations {
		gone, added := strings.Join(was[operation.I1:operation.I2], ""), strings.Join(now[operation.J1:operation.J2], "")
		if operation.Tag == 'e' {
			pieces = append(pieces, Piece{Kept: gone})
		} else {
			pieces = append(pieces, Piece{Gone: gone, New: added})
		}
	}
	return pieces
}

func diffWords(before, after string) (was, now []string, operations []difflib.OpCode) {
	words := func(text string) []string {
		return diffWord().FindAllString(strings.Join(strings.Fields(text), " ")+" ", -1)
	}
	was, now = words(before), words(after)
	return was, now, difflib.NewMatcherWithJunk(was, now, false, nil).GetOpCodes()
}
