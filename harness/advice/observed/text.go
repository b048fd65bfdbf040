package observed

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/phrase"
)

// String is the result for a person to read. Text from the logs is quoted.
func (r *Result) String() string {
	var out strings.Builder
	verb := "Added"
	if r.DryRun {
		verb = "Would add"
	}
	fmt.Fprintf(&out, "Read %s in %s.\n%s %s to %s\n", phrase.Plural(r.Requests, "request"),
		phrase.Plural(r.Files, "file"), verb, phrase.Plural(len(r.Cases), "case"), r.Path)
	writeCounts(&out, "", "%s", r.Added)
	writeCounts(&out, "Left out\n", "%s", r.LeftOut)
	writeCounts(&out, "Not skills of this project\n", "%q", r.Unknown)
	if r.LeftOut[NoText] > 0 {
		out.WriteString("Most instrumentations record messages only when told to capture their content.\n")
	}
	for _, c := range r.Cases {
		if r.DryRun {
			fmt.Fprintf(&out, "%s: %q\n", strings.Join(c.Expect, " + "), phrase.Shorten(c.Input, 80))
		}
	}
	if len(r.Cases) > 0 {
		out.WriteString("The labels are what production did: check each, and set its origin to confirmed.\n" +
			"Read the text before you commit it. Names and street addresses are not masked.\n")
	}
	return out.String()
}

func writeCounts[K ~string](out *strings.Builder, title, format string, counts map[K]int) {
	if len(counts) > 0 {
		out.WriteString(title)
	}
	mostFirst := func(a, b K) int { return cmp.Or(counts[b]-counts[a], cmp.Compare(a, b)) }
	for _, key := range slices.SortedFunc(maps.Keys(counts), mostFirst) {
		fmt.Fprintf(out, "%8d  "+format+"\n", counts[key], key)
	}
}
