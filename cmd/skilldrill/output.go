package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
	"golang.org/x/term"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/reports"
)

// output is where a result goes.
type output struct {
	style        reports.Style
	dir          string
	saveBaseline string
	accept       bool
}

func (o *output) formatFlag(flags *pflag.FlagSet, allowed ...reports.Format) {
	o.style.Format = reports.Table
	usage := "`FORMAT`: " + strings.ReplaceAll(strings.Trim(fmt.Sprint(allowed), "[]"), " ", ", ") + " (default table)"
	flags.Func("format", usage, func(text string) (err error) {
		o.style.Format, err = reports.ParseFormat(text, allowed...)
		return err
	})
	offer(flags, "format", allowed...)
}

func (o *output) reportFlags(flags *pflag.FlagSet) {
	o.formatFlag(flags, reports.Table, reports.JSON, reports.JUnit, reports.Markdown, reports.HTML)
	flags.BoolVarP(&o.style.Verbose, "verbose", "v", false, "list every gate, miss and skill")
	flags.StringVar(&o.dir, "out", "", "also write every report, and the record, into `DIR`")
}

func (o *output) flags(flags *pflag.FlagSet) {
	o.reportFlags(flags)
	flags.StringVar(&o.saveBaseline, "save-baseline", "", "save this run as the baseline in `FILE`")
	flags.BoolVar(&o.accept, "accept", false, "accept a worse baseline, or with --base a change that eases its own test")
}

// prepare finds out that a place cannot be written before any model is paid.
func (o *output) prepare() error {
	var dirs []string
	if o.dir != "" {
		dirs = append(dirs, o.dir)
	}
	if o.saveBaseline != "" {
		if err := harness.CheckBaselineTarget(o.saveBaseline); err != nil {
			return err
		}
		dirs = append(dirs, filepath.Dir(o.saveBaseline))
	}
	for _, dir := range dirs {
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		probe, err := os.CreateTemp(dir, ".probe-*")
		if err != nil {
			return fmt.Errorf("%s cannot be written: %w", dir, errors.Unwrap(err))
		}
		if err := errors.Join(probe.Close(), os.Remove(probe.Name())); err != nil {
			return err
		}
	}
	return nil
}

func (o *output) styleFor(w *world) reports.Style {
	style := o.style
	if style.Width = terminalWidth(w.stdout); style.Width > 0 {
		style.Colour = w.getenv("NO_COLOR") == "" && w.getenv("TERM") != "dumb"
	}
	return style
}

// deliver writes everything that it can, whatever the verdict, and ends with the verdict's exit code.
func (o *output) deliver(ctx context.Context, w *world, result *harness.Result, trouble error) error {
	if o.saveBaseline != "" {
		trouble = errors.Join(trouble, o.save(ctx, w, result))
	}
	if o.dir != "" {
		trouble = errors.Join(trouble, reports.WriteFolder(o.dir, result))
	}
	w.tellGitHub(result)
	style := o.styleFor(w)
	return verdictExit(result.Verdict, errors.Join(trouble, reports.Write(w.stdout, result, style)))
}

func (o *output) save(ctx context.Context, w *world, result *harness.Result) error {
	replaced, err := harness.SaveBaseline(ctx, result, o.saveBaseline)
	if replaced != nil {
		fmt.Fprintf(w.stderr, "against the baseline in %s:\n", reports.Plain(o.saveBaseline))
		err = errors.Join(err, reports.Write(w.stderr, replaced, reports.Style{Format: reports.Table}))
	}
	if err == nil {
		fmt.Fprintln(w.stderr, "baseline saved to", reports.Plain(o.saveBaseline))
	}
	return err
}

// terminalWidth is zero when the writer is not a terminal.
func terminalWidth(w io.Writer) int {
	file, ok := w.(*os.File)
	if !ok {
		return 0
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return max(width, 0)
}
