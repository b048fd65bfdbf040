package reports

import (
	"fmt"
	"io"

	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteReplay says whether a task went the same way again, and where it did not.
func WriteReplay(w io.Writer, replay *taskview.Replay, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, replay)
	}
	on := "the versions that it started with"
	if replay.Current {
		on = "the project's present files"
	}
	p := page{headline: fmt.Sprintf("task %s goes the same way on %s, and is %s again", replay.ID, on, replay.State)}
	if !replay.Same {
		p = page{headline: fmt.Sprintf("task %s shows %s on %s", replay.ID, phrase.Plural(len(replay.Differences), "difference"), on)}
	}
	var s section
	for _, difference := range replay.Differences {
		text := difference.What
		if difference.Step != "" {
			text = "step " + difference.Step + ": " + text
		}
		s.say(text)
	}
	p.add(s)
	return draw(w, p, style)
}
