package compare

import (
	"regexp"
	"strings"

	"github.com/pmezard/go-difflib/difflib"
)

// Chinese has no spaces, so each character is a word.
var diffWord = regexp.MustCompile(`(?:[\p{Han}，。；：、]|[^\s\p{Han}，。；：、]+)\s*`)

// WordDiff shows an edit on one line as git's word diff does, with long unchanged stretches cut.
func WordDiff(before, after string) string {
	if before == after {
		return ""
	}
	words := func(text string) []string {
		return diffWord.FindAllString(strings.Join(strings.Fields(text), " ")+" ", -1)
	}
	was, now := words(before), words(after)
	const context = 3
	var out strings.Builder
	mark := func(open string, part []string, end string) {
		if len(part) > 0 {
			out.WriteString(open + strings.TrimSpace(strings.Join(part, "")) + end + " ")
		}
	}
	operations := difflib.NewMatcherWithJunk(was, now, false, nil).GetOpCodes()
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
