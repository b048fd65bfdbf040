package compare

import (
	"cmp"
	"fmt"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// RouterChanges describes how a user's own router differs. Nil is a model of another kind.
func RouterChanges(was, now *record.Router) (changes []string) {
	if before, after := routerName(was), routerName(now); before != after {
		changes = append(changes, fmt.Sprintf("router: %s -> %s", before, after))
	}
	if was != nil && now != nil && was.Files != now.Files {
		changes = append(changes, "the router's files")
	}
	return changes
}

func routerName(router *record.Router) string {
	if router == nil {
		return "a model"
	}
	return cmp.Or(router.URL, phrase.Command(router.Command...), string(router.Kind))
}
