package golden

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	triggerKey = lazy.Regexp(`(?i)trigger|activat|invoke|fire|^(should|expect|expected|label|type|kind|polarity)$`)
	negatedKey = lazy.Regexp(`(?i)(^|[-_ ])(no|not|never)([-_ ]|$)|should_?not|shouldnt|negative`)
)

// triggerCondition finds a key whose values only say yes or no, and gives the condition for yes, or "".
func triggerCondition(rows []*document.Node) (condition string) {
	yes := []string{"true", "yes", "1", "trigger", "should_trigger", "positive", "activate"}
	no := []string{"false", "no", "0", "no_trigger", "not_trigger", "should_not_trigger", "negative", "no_activate"}
	for _, key := range keysIn(rows...) {
		isOther := func(v *document.Node) bool { return !isBlank(v) && !isAmong(v.Text, yes) && !isAmong(v.Text, no) }
		if !triggerKey().MatchString(key) && !negatedKey().MatchString(key) || countRows(rows, key, isOther) > 0 {
			continue
		}
		negative := no
		if negatedKey().MatchString(key) {
			negative = yes
		}
		var spellings []string
		for _, row := range rows {
			if value := row.Get(key); value != nil && isAmong(value.Text, negative) {
				spelling := string(value.JSON())
				if value.Kind == document.String {
					spelling = celText(value.Text)
				}
				spellings = append(spellings, selector("row", key)+" != "+spelling)
			}
		}
		if len(spellings) > 0 {
			return strings.Join(slices.Compact(slices.Sorted(slices.Values(spellings))), " && ")
		}
		// With no negative yet, the mapping must still read one that is added later.
		isTrue := func(v *document.Node) bool { return string(v.JSON()) == "true" }
		if !negatedKey().MatchString(key) && countRows(rows, key, isTrue) > 0 {
			condition = selector("row", key) + " != false"
		}
	}
	return condition
}

// listConditions gives the conditions for a row to lie in one of the lists, and in one that holds positives.
func listConditions(keys []string) (where, fires string) {
	var all, negatives []string
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		if all = append(all, celText(key)); negatedKey().MatchString(key) {
			negatives = append(negatives, "key != "+celText(key))
		}
	}
	return "key in [" + strings.Join(all, ", ") + "]", strings.Join(negatives, " && ")
}
