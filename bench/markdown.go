//go:build unix

package main

import (
	"fmt"
	"io"
	"runtime"
	"strconv"
	"time"
)

func writeFigures(w io.Writer, results []result) {
	fmt.Fprintf(w, "%s, %s/%s, %d cores.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(w, "| Scenario | Tool | Wall | Wall ÷ skilldrill's | CPU | Peak memory | Correct | Requests | Rejected |")
	fmt.Fprintln(w, "|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range results {
		label := r.label()
		ours, _ := r.of(skilldrillName)
		for _, name := range []string{skilldrillName, bareName, promptfooName} {
			got, measured := r.of(name)
			if !measured {
				continue
			}
			over, correct := "", strconv.Itoa(got.correct)
			if got.Stopped {
				over, correct = "over ", "stopped"
			} else if r.verb != running {
				correct = ""
			}
			fmt.Fprintf(w, "| %s | %s | %s%s | %s%.2f | %s | %.0f MiB | %s | %d | %d |\n",
				label, name, over, seconds(got.Wall), over, got.Wall.Seconds()/ours.Wall.Seconds(),
				seconds(got.CPU), got.PeakMiB, correct, got.requests, got.rejected)
			label = ""
		}
	}
}

func seconds(d time.Duration) string {
	if d < 100*time.Millisecond {
		return fmt.Sprintf("%.3f s", d.Seconds())
	}
	return fmt.Sprintf("%.2f s", d.Seconds())
}

func writeTargets(w io.Writer, results []result) (missed int) {
	header := "\n| Scenario | Target | Measured | Verdict |\n|---|---|--:|---|\n"
	for _, r := range results {
		ours, _ := r.of(skilldrillName)
		for _, t := range r.targets {
			measured, verdict := "", "not judged: needs "+t.against
			if theirs, ran := r.of(t.against); ran || t.against == "" {
				figure := t.figure(ours, theirs)
				measured, verdict = fmt.Sprintf(t.format, figure), "met"
				if !t.met(figure) {
					verdict = "**missed**"
					missed++
				}
			}
			fmt.Fprintf(w, "%s| `%s` | %s | %s | %s |\n", header, r.name, t, measured, verdict)
			header = ""
		}
	}
	return missed
}
