package main

import (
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
	flags.StringVar(&o.saveBaseline, "save-baseline", "", "accept this run as the baseline in `FILE`")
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
func (o *output) deliver(w *world, result *harness.Result, trouble error) error {
	if o.dir != "" {
		trouble = errors.Join(trouble, reports.WriteFolder(o.dir, result))
	}
	if o.saveBaseline != "" {
		err := harness.SaveBaseline(result, o.saveBaseline)
		if trouble = errors.Join(trouble, err); err == nil {
			fmt.Fprintln(w.stderr, "baseline saved to", reports.Plain(o.saveBaseline))
		}
	}
	w.tellGitHub(result)
	style := o.styleFor(w)
	return verdictExit(result.Verdict, errors.Join(trouble, reports.Write(w.stdout, result, style)))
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
