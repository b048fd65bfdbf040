package executor

import (
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// Node prints an error before its stack, so its own frames would push the error out of sight.
var nodeFrame = lazy.Regexp(`(?m)^ +at (?:.*\()?node:\S+`)

// logLength is how many characters of a program's log are shown.
const logLength = 600

// boundedOutput gives up on a program that prints more than any reply may hold.
type boundedOutput struct {
	text     []byte
	flooded  bool
	overflow func()
}

func (b *boundedOutput) Write(more []byte) (int, error) {
	if b.flooded = b.flooded || len(b.text)+len(more) > largestReply; b.flooded {
		b.overflow()
	} else {
		b.text = append(b.text, more...)
	}
	return len(more), nil
}

func (a *commandAttempt) log() string { return endOfLog(a.secrets.Text(a.stderr.String())) }

// endOfLog returns the last of what a program logged, on one line.
func endOfLog(log string) string {
	text := []rune(nodeFrame().ReplaceAllString(log, ""))
	if len(text) > logLength {
		text = append([]rune{'…'}, text[len(text)-logLength:]...)
	}
	return phrase.OneLine(string(text))
}

// withLog joins what a program answered and the end of its log. Either may be empty.
func withLog(answer, log string) string {
	if answer == "" || log == "" {
		return answer + log
	}
	return answer + "; its log ends: " + log
}
