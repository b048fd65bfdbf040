package main

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// showProgress draws a bar on a terminal and plain lines anywhere else, until stop is called.
func showProgress(w *world, read func() runner.Progress) (stop func()) {
	const barWidth, clearLine = 24, "\r\x1b[K"
	live := terminalWidth(w.stderr) > 0 && w.getenv("CI") == "" && w.getenv("TERM") != "dumb"
	interval := 5 * time.Second
	if live {
		interval = 100 * time.Millisecond
	}
	started, ticker, done := w.now(), time.NewTicker(interval), make(chan struct{})
	var drawing sync.WaitGroup
	drawing.Go(func() {
		for {
			select {
			case <-done:
				return
			case <-ticker.C:
			}
			p, elapsed := read(), w.now().Sub(started)
			line := fmt.Sprintf("%d/%d trials, %s, %s", p.Done, p.Total, phrase.Plural(p.Errors, "error"), elapsed.Round(time.Second))
			if filled := barWidth * p.Done / max(p.Total, 1); live {
				fmt.Fprintf(w.stderr, "%s[%s%s] %s", clearLine, strings.Repeat("=", filled), strings.Repeat(" ", barWidth-filled), line)
			} else {
				fmt.Fprintln(w.stderr, line)
				ticker.Reset(min(max(interval, elapsed/4), time.Minute)) // a long run must not flood the log
			}
		}
	})
	return func() {
		close(done)
		drawing.Wait()
		if ticker.Stop(); live {
			fmt.Fprint(w.stderr, clearLine)
		}
	}
}
