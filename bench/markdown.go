//go:build unix

package main

import (
	"fmt"
	"io"
	"runtime"
	"strconv"
)

func writeFigures(w io.Writer, results []result) {
	fmt.Fprintf(w, "%s, %s/%s, %d cores.\n\n", runtime.Version(), runtime.GOOS, runtime.GOARCH, runtime.NumCPU())
	fmt.Fprintln(w, "| Scenario | Tool | Wall | Wall ÷ skilldrill's | CPU | Peak memory | Correct | Requests | Rejected |")
	fmt.Fprintln(w, "|---|---|--:|--:|--:|--:|--:|--:|--:|")
	for _, r := range results {
		label := fmt.Sprintf("`%s`: %d cases, %s", r.name, r.cases, r.title)
		ours, _ := r.of(skilldrillName)
		for _, name := range []string{skilldrillName, bareName, promptfooName} {
			got, measured := r.of(name)
			if !measured {
				continue
			}
			over, correct := "", strconv.Itoa(got.correct)
			if got.Stopped {
				over, correct = "over ", "stopped"
			}
			fmt.Fprintf(w, "| %s | %s | %s%.2f s | %s%.2f | %.2f s | %.0f MiB | %s | %d | %d |\n",
				label, name, over, got.Wall.Seconds(), over, got.Wall.Seconds()/ours.Wall.Seconds(),
				got.CPU.Seconds(), got.PeakMiB, correct, got.requests, got.rejected)
			label = ""
		}
	}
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
