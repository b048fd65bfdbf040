package jsonvalue

import (
	"encoding/json"
	"fmt"
	"math/big"
	"slices"
	"strconv"
)

// Diff lists, sorted, how got differs from want; each line starts with its path, unless that is the
// whole value. With subset, objects at any depth may have more fields than are wanted. Lists match
// by position and length. Numbers match when they are at most tolerance apart.
func Diff(want, got any, subset bool, tolerance float64) []string {
	d := differ{subset: subset, tolerance: tolerance}
	d.compare(nil, want, got)
	slices.Sort(d.lines)
	return d.lines
}

type differ struct {
	subset    bool
	tolerance float64
	lines     []string
}

func (d *differ) compare(path []string, want, got any) {
	switch want := want.(type) {
	case map[string]any:
		if got, ok := got.(map[string]any); ok {
			d.compareObjects(path, want, got)
			return
		}
	case []any:
		if got, ok := got.([]any); ok {
			d.compareLists(path, want, got)
			return
		}
	case float64, json.Number:
		if d.isNear(want, got) {
			return
		}
	case nil, bool, string:
		if want == got {
			return
		}
	}
	wantText, gotText := excerpts(Encode(want), Encode(got))
	d.report(path, "want %s, got %s", wantText, gotText)
}

func (d *differ) compareObjects(path []string, want, got map[string]any) {
	for key, wanted := range want {
		if found, ok := got[key]; ok {
			d.compare(append(path, key), wanted, found)
		} else {
			d.report(append(path, key), "want %s, got no such field", excerpt(Encode(wanted), 0))
		}
	}
	if d.subset {
		return
	}
	for key, found := range got {
		if _, ok := want[key]; !ok {
			d.report(append(path, key), "want no such field, got %s", excerpt(Encode(found), 0))
		}
	}
}

func (d *differ) compareLists(path []string, want, got []any) {
	if len(want) != len(got) {
		d.report(path, "want length %d, got %d", len(want), len(got))
	}
	for i := range min(len(want), len(got)) {
		d.compare(append(path, strconv.Itoa(i)), want[i], got[i])
	}
}

// isNear compares numbers as they are written, so that 1.01 is within 0.01 of 1.
func (d *differ) isNear(want, got any) bool {
	if want == got {
		return true
	}
	a, b, limit := decimal(want), decimal(got), decimal(d.tolerance)
	return a != nil && b != nil && limit != nil && a.Abs(a.Sub(a, b)).Cmp(limit) <= 0
}

// decimal returns nil for anything but a number.
func decimal(value any) *big.Rat {
	switch value.(type) {
	case float64, json.Number:
		exact, _ := new(big.Rat).SetString(Text(value))
		return exact
	default:
		return nil
	}
}

func (d *differ) report(path []string, format string, args ...any) {
	line := fmt.Sprintf(format, args...)
	if len(path) > 0 {
		line = PathText(path) + ": " + line
	}
	d.lines = append(d.lines, line)
}

// excerptLength is the most characters of one value that a line shows.
const excerptLength = 200

// excerpts shortens two long values to the part where they start to differ.
func excerpts(a, b []byte) (string, string) {
	same := 0
	for x, y := []rune(string(a)), []rune(string(b)); same < min(len(x), len(y)) && x[same] == y[same]; {
		same++
	}
	if same < excerptLength {
		return excerpt(a, 0), excerpt(b, 0)
	}
	return excerpt(a, same-excerptLength/4), excerpt(b, same-excerptLength/4)
}

func excerpt(text []byte, start int) string {
	shown := []rune(string(text))[start:]
	if len(shown) > excerptLength {
		shown = append(shown[:excerptLength], '…')
	}
	if start > 0 {
		return "…" + string(shown)
	}
	return string(shown)
}
