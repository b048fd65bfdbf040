package executor

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// SplitWords splits a command line at spaces outside quotes. What only a shell could carry out is
// refused, since passing it on as an argument would do something else than it seems to.
func SplitWords(line string) ([]string, error) {
	var words []string
	var word strings.Builder
	var quote rune
	begun := false
	for _, r := range line + " " {
		switch {
		case r == quote:
			quote = 0
		case quote != 0:
			word.WriteRune(r)
		case r == '"', r == '\'':
			quote, begun = r, true
		case strings.ContainsRune("|&;<>$`", r):
			return nil, fmt.Errorf(`%q needs a shell, and none is used; quote it, or write [sh, -c, "..."]`, r)
		case !unicode.IsSpace(r):
			word.WriteRune(r)
			begun = true
		case begun:
			words, begun = append(words, word.String()), false
			word.Reset()
		}
	}
	if quote != 0 {
		return nil, errors.New("a quote is not closed")
	}
	return words, nil
}
