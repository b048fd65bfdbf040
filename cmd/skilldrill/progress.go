package main

import (
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/harness/runner"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/reports"
)

const clearLine = "\r\x1b[K"

func (w *world) drawsBar() bool {
	return terminalWidth(w.stderr) > 0 && w.getenv("CI") == "" && w.getenv("TERM") != "dumb"
}

func (w *world) draw(format string, args ...any) {
	w.drawing.Lock()
	defer w.drawing.Unlock()
	fmt.Fprintf(w.stderr, format, args...)
}

// announcedPrograms explains the wait for a slow build, during which no trial of its skills ends.
func announcedPrograms(w *world) *executor.Programs {
	var start string
	if w.drawsBar() {
		start = clearLine
	}
	return &executor.Programs{SlowBuild: func(dir string) { w.draw("%sbuilding the Go program %s\n", start, reports.Plain(dir)) }}
}

// showProgress draws a bar on a terminal and plain lines anywhere else, until stop is called.
func showProgress(w *world, read func() runner.Progress) (stop func()) {
	return showProgressOf(w, "trials", read)
}

func showProgressOf(w *world, unit string, read func() runner.Progress) (stop func()) {
	live := w.drawsBar()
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
			line := fmt.Sprintf("%d/%d %s, %s, %s", p.Done, p.Total, unit, phrase.Plural(p.Errors, "error"), elapsed.Round(time.Second))
			if live {
				w.draw("%s%s", clearLine, progressBar(p, line, terminalWidth(w.stderr)))
			} else {
				w.draw("%s\n", line)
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

// progressBar stays within the terminal's columns, since a line that wraps cannot be redrawn.
func progressBar(p runner.Progress, line string, columns int) string {
	const widest = 24
	room := max(columns-1, 0)
	width := min(widest, room-len("[] ")-len(line))
	if width <= 0 {
		return line[:min(len(line), room)]
	}
	filled := width * min(p.Done, p.Total) / max(p.Total, 1)
	return fmt.Sprintf("[%s%s] %s", strings.Repeat("=", filled), strings.Repeat(" ", width-filled), line)
}
