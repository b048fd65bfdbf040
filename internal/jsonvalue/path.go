package jsonvalue

import (
	"strconv"
	"strings"
	"unicode"
)

// PathText spells a path for a message, as in orders[0].total or headers["content-type"].
func PathText(path []string) string {
	var text strings.Builder
	for i, step := range path {
		_, isIndex := Index(step)
		switch {
		case isIndex:
			text.WriteString("[" + step + "]")
		case step == "" || strings.ContainsFunc(step, isPunctuation):
			text.WriteString("[" + strconv.Quote(step) + "]")
		case i > 0:
			text.WriteString("." + step)
		default:
			text.WriteString(step)
		}
	}
	return text.String()
}

func isPunctuation(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// Index reads a step of a path as a position in a list.
func Index(step string) (position int, ok bool) {
	if step == "" || step[0] < '0' || step[0] > '9' {
		return 0, false
	}
	position, err := strconv.Atoi(step)
	return position, err == nil
}
