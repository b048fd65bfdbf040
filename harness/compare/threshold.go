package compare

import (
	"cmp"
	"fmt"

	"github.com/skilldrill/skilldrill/engine/route/lexical"
)

// ThresholdChanges describes the change, if any, in the confidence from which a router fires. Zero is the default.
func ThresholdChanges(was, now float64) []string {
	if was, now = cmp.Or(was, lexical.DefaultBar), cmp.Or(now, lexical.DefaultBar); was == now {
		return nil
	}
	return []string{fmt.Sprintf("threshold: %v -> %v", was, now)}
}
