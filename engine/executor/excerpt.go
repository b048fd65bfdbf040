package executor

import "github.com/skilldrill/skilldrill/internal/phrase"

const excerptLength = 200

// excerpt returns the start of a reply, on one line.
func excerpt(text string) string {
	return phrase.OneLine(phrase.Shorten(text, excerptLength))
}
