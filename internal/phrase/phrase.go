// Package phrase words figures the same way in gates, notes and reports.
package phrase

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
)

// Share writes hits/total as "79.9% (799/1000)", or "no data".
func Share(hits, total int) string {
	if total == 0 {
		return "no data"
	}
	return fmt.Sprintf("%s (%d/%d)", Percent(float64(hits)/float64(total)), hits, total)
}

// Percent writes a share with one decimal, and never rounds to 0% or 100% what is not.
func Percent(share float64) string {
	if share > 0 && share < 1 {
		share = min(max(share, 0.001), 0.999)
	}
	return strconv.FormatFloat(100*share, 'f', 1, 64) + "%"
}

// Plural writes "1 case" or "2 cases".
func Plural(count int, noun string) string {
	if count != 1 {
		noun += "s"
	}
	return fmt.Sprintf("%d %s", count, noun)
}

// List writes the first few names, and counts the rest.
func List(names []string, most int) string {
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

var plainWord = lazy.Regexp(`^[\w@%+=:,./-]+$`)

// Command writes words as a line for a POSIX shell, in which each stays one word.
func Command(words ...string) string {
	quoted := make([]string, len(words))
	for i, word := range words {
		if quoted[i] = word; !plainWord().MatchString(word) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

// Number writes a mean with about four significant digits, and never with an exponent from 1,000 up.
func Number(value float64) string {
	if math.Abs(value) >= 1000 {
		return fmt.Sprintf("%.0f", value)
	}
	return fmt.Sprintf("%.4g", value)
}
