package drill

import (
	"regexp"
	"strings"
)

// crash says how a program crashed, or is empty if it did not. Each language ends with its own code after an error
// that nothing caught, so a program that logs a trace and exits with another code has failed in good order.
func (e ending) crash() string {
	const firstSignal, lastSignal = 128 + 4, 128 + 11 // as a shell reports SIGILL to SIGSEGV
	trace, known := map[int]string{
		// Python, Node and the JVM, and Ruby.
		1:   `Traceback \(most recent call last\)|^\s*(SyntaxError|IndentationError): |^\s+at .+:\d+\)?\s*\{?$|^\S+:\d+:in .`,
		2:   `^goroutine \d+ \[`,
		101: `panicked at`,
		255: `Fatal error: +Uncaught`,
	}[e.code]
	switch {
	case e.code < 0 || e.code >= firstSignal && e.code <= lastSignal:
		return "was ended by a signal" + lastWords(e.log)
	case known && regexp.MustCompile("(?m)"+trace).MatchString(e.log):
		return "crashed with a stack trace" + lastWords(e.log)
	default:
		return ""
	}
}

// lastWords picks the line of a log that most likely says what went wrong.
func lastWords(log string) string {
	lines := strings.Split(strings.TrimSpace(log), "\n")
	chosen, cause := lines[len(lines)-1], regexp.MustCompile(`^(panic|[\w.]*(Error|Exception)):`)
	for _, line := range lines {
		if cause.MatchString(line) {
			chosen = line
		}
	}
	const mostWords = 30 // a word is never cut, since part of a secret would not be masked
	words := strings.Fields(strings.ToValidUTF8(chosen, ""))
	return strings.TrimSuffix(": "+strings.Join(words[:min(len(words), mostWords)], " "), ": ")
}
