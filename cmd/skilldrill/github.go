package main

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports"
)

func (w *world) onGitHub() bool {
	return w.getenv("GITHUB_ACTIONS") == "true" && w.getenv("SKILLDRILL_GITHUB") != "off"
}

// tellGitHub gives GitHub Actions a result's annotations, summary and step outputs.
// The runner reads commands from standard error too, so standard output stays the report's.
func (w *world) tellGitHub(result *harness.Result) {
	if !w.onGitHub() {
		return
	}
	w.annotate(reports.Annotations(result))
	w.summarise(func(out io.Writer, style reports.Style) error { return reports.Write(out, result, style) })
	w.appendTo("GITHUB_OUTPUT", func(int) []byte {
		unmeasured := result.Run.Unmeasured != nil && result.Verdict.Status == gate.Pass
		return fmt.Appendf(nil, "verdict=%s\nonly-unmeasured=%t\n", result.Verdict.Status, unmeasured)
	})
}

// tellGitHubOf does the same for the error that a verb ended with.
func (w *world) tellGitHubOf(err error) {
	if chosen, ok := errors.AsType[exit](err); ok {
		err = chosen.cause
	}
	if err == nil || errors.Is(err, context.Canceled) || !w.onGitHub() {
		return
	}
	var problems problem.List
	problems.Add(problem.Position{}, err)
	annotations := make([]reports.Annotation, len(problems))
	for i, one := range problems {
		annotations[i] = reports.Annotation{Error: true, At: one.At, Title: "skilldrill", Lines: []string{one.Message}}
	}
	w.annotate(annotations)
	w.summarise(func(out io.Writer, style reports.Style) error { return reports.WriteProblems(out, problems, style) })
}

// show draws a page on standard output, and in GitHub's step summary.
func (o *output) show(w *world, draw func(io.Writer, reports.Style) error) error {
	w.summarise(draw)
	return draw(w.stdout, o.styleFor(w))
}

func (w *world) annotate(annotations []reports.Annotation) {
	_ = reports.WriteAnnotations(w.stderr, annotations, w.inWorkspace) // there is nowhere left to complain
}

// inWorkspace gives the path by which GitHub knows a file, or "" for one that is not in the checkout.
func (w *world) inWorkspace(path string) string {
	resolve := func(path string) (string, error) {
		absolute, err := filepath.Abs(path)
		if err != nil {
			return "", err
		}
		return filepath.EvalSymlinks(absolute)
	}
	root, noRoot := resolve(cmp.Or(w.getenv("GITHUB_WORKSPACE"), "."))
	file, noFile := resolve(path)
	relative, unrelated := filepath.Rel(root, file)
	if path == "" || errors.Join(noRoot, noFile, unrelated) != nil || !filepath.IsLocal(relative) {
		return ""
	}
	return filepath.ToSlash(relative)
}

func (w *world) summarise(draw func(io.Writer, reports.Style) error) {
	w.appendTo("GITHUB_STEP_SUMMARY", func(held int) []byte {
		var page bytes.Buffer
		if held > 0 {
			page.WriteString("\n")
		}
		if err := draw(&page, reports.Style{Format: reports.Markdown}); err != nil {
			w.complain("warning", err)
		}
		return reports.CutMarkdown(page.Bytes(), reports.LongestStepSummary-held)
	})
}

// appendTo adds to one of the runner's files, which holds so many bytes already. Trouble there changes no verdict.
func (w *world) appendTo(variable string, content func(held int) []byte) {
	path := w.getenv(variable)
	if path == "" || !w.onGitHub() {
		return
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err == nil {
		held, _ := file.Seek(0, io.SeekEnd) // zero for a pipe
		_, err = file.Write(content(int(held)))
		err = errors.Join(err, file.Close())
	}
	if err != nil {
		w.complain("warning", fmt.Errorf("%s: %w", variable, err))
	}
}
