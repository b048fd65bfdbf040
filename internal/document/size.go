package document

import (
	"strings"

	"github.com/skilldrill/skilldrill/internal/problem"
)

// A value takes up to 200 bytes of memory however short it is, so a file's size alone does not bound what reading
// it takes. These keep that under 2 GiB. Values are counted by their punctuation, before any is read.
const (
	maxValues     = 4_000_000
	maxYAMLValues = maxValues / 2 // the library makes a larger node, and one for each key too
	maxEntries    = 500_000       // of one list or map, where each may become a case or a message
)

// CheckJSONSize refuses JSON, or JSON Lines, with too many values.
func CheckJSONSize(text []byte, at problem.Position) error {
	values, inString := 0, false
	for i := 0; i < len(text) && len(text) > maxValues; i++ {
		switch c := text[i]; {
		case c == '\n':
			inString = false // a broken line must not hide those after it
			if i == 0 || text[i-1] != ',' {
				values++
			}
		case inString && c == '\\':
			i++
		case c == '"':
			inString = !inString
		case !inString && (c == ',' || c == '[' || c == '{'):
			values++
		}
	}
	return checkValues(at, values, maxValues)
}

// CheckTableSize refuses a CSV or TSV file with too many cells, or items in them.
func CheckTableSize(text []byte, at problem.Position) error {
	values := 0
	for _, c := range text {
		if strings.IndexByte(",;|\t\n[{", c) >= 0 {
			values++
		}
	}
	return checkValues(at, values, maxValues)
}

func checkYAMLSize(text []byte, at problem.Position) error {
	values, startsWord := 0, true
	for _, c := range text {
		opens := c == ',' || c == '[' || c == '{' || c == ':'
		if opens || startsWord && (c == '-' || c == '?') {
			values++
		}
		startsWord = opens || c <= ' '
	}
	return checkValues(at, values, maxYAMLValues)
}

func checkValues(at problem.Position, values, most int) error {
	if values > most {
		return problem.New(at, "holds more than the limit of %d million values; split it into smaller files", most/1_000_000)
	}
	return nil
}

func checkEntries(node *Node, entries int) error {
	if entries > maxEntries {
		return problem.New(node.At, "%s has more than the limit of %d entries; split it", node.Kind, maxEntries)
	}
	return nil
}
