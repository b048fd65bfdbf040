package secret

import (
	"encoding/hex"
	"encoding/json"
	"html"
	"sort"
	"strconv"
	"strings"
)

// escapeStarts are the bytes with which an escape of URLs, JSON, Go or HTML starts.
const escapeStarts = `+%\&`

// search finds the longest secret at one place in a text. Encoders differ on what they escape,
// so each character may be plain or escaped, whatever its neighbours are.
type search struct {
	text     string
	shortest int
	end      int           // of the longest so far; zero for none
	tried    map[fork]bool // keeps a run of backslashes from taking exponential time
}

// fork is a place where the text can be read both as it is and as an escape.
type fork struct {
	at     int
	prefix string
}

// follow reads on from a place. The candidates are sorted, and their first depth bytes have matched.
func (s *search) follow(at int, candidates []string, depth int) {
	for ; len(candidates) > 0; at, depth = at+1, depth+1 {
		if len(candidates[0]) == depth && depth >= s.shortest {
			s.end = max(s.end, at)
		}
		if at == len(s.text) {
			return
		}
		plain, width := unescape(s.text[at:])
		asEscape, asIs := continuing(candidates, depth, plain), continuing(candidates, depth, s.text[at:at+1])
		if len(asEscape) > 0 && len(asIs) > 0 && !s.isNew(fork{at, candidates[0][:depth]}) {
			return
		}
		s.follow(at+width, asEscape, depth+len(plain))
		candidates = asIs
	}
}

func (s *search) isNew(place fork) bool {
	if s.tried[place] {
		return false
	}
	if s.tried == nil {
		s.tried = map[fork]bool{}
	}
	s.tried[place] = true
	return true
}

// continuing returns the candidates that go on with next after depth bytes. None goes on with nothing.
func continuing(candidates []string, depth int, next string) []string {
	if next == "" {
		return nil
	}
	candidates = candidates[sort.Search(len(candidates), func(i int) bool { return candidates[i][depth:] >= next }):]
	return candidates[:sort.Search(len(candidates), func(i int) bool {
		return !strings.HasPrefix(candidates[i][depth:], next)
	})]
}

// unescape reads one escape at the start of a text. plain is empty if there is none.
func unescape(text string) (plain string, width int) {
	switch text[0] {
	case '+':
		return " ", 1
	case '%':
		if decoded, err := hex.DecodeString(text[1:min(3, len(text))]); err == nil {
			return string(decoded), 3
		}
	case '\\':
		return unquote(text)
	case '&':
		width = strings.IndexByte(text[:min(len("&#x10ffff;"), len(text))], ';') + 1
		if plain = html.UnescapeString(text[:width]); plain != text[:width] {
			return plain, width
		}
	}
	return "", 0
}

// unquote reads an escape of Go, or one of the few more that JSON and Python have.
func unquote(text string) (plain string, width int) {
	const surrogatePair = len(`\ud800\udc00`)
	switch char, isRune, rest, err := strconv.UnquoteChar(text, '"'); {
	case err == nil && isRune:
		return string(char), len(text) - len(rest)
	case err == nil:
		return string([]byte{byte(char)}), len(text) - len(rest)
	case strings.HasPrefix(text, `\/`), strings.HasPrefix(text, `\'`):
		return text[1:2], 2
	case len(text) >= surrogatePair && text[1] == 'u':
		var decoded string
		_ = json.Unmarshal([]byte(`"`+text[:surrogatePair]+`"`), &decoded) // it stays empty for anything else
		return decoded, surrogatePair
	}
	return "", 0
}
