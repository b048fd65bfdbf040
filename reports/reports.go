// Package reports draws results. It computes nothing, and whatever users or models wrote stays text.
package reports

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Format is a kind of report.
type Format string

// The formats.
const (
	Table    Format = "table"
	JSON     Format = "json"
	JUnit    Format = "junit"
	Markdown Format = "markdown"
	HTML     Format = "html"
)

// ParseFormat accepts one of the allowed formats, in any letter case.
func ParseFormat(text string, allowed ...Format) (Format, error) {
	if format := Format(strings.ToLower(text)); slices.Contains(allowed, format) {
		return format, nil
	}
	names := make([]string, len(allowed))
	for i, format := range allowed {
		names[i] = string(format)
	}
	meant := text
	if strings.EqualFold(text, "xml") { // which is spelt nearly as html is
		meant = string(JUnit)
	}
	return "", fmt.Errorf("unknown format %q%s", text, problem.Suggest(meant, names))
}

// Style is how a report is drawn.
type Style struct {
	Format  Format
	Verbose bool // list everything, instead of fitting one screen
	Colour  bool
	Width   int // of the terminal, in columns; zero for the default
}

// Write draws a result.
func Write(w io.Writer, result *harness.Result, style Style) error {
	switch style.Format {
	case JSON:
		return writeJSON(w, jsonOf(result))
	case JUnit:
		return writeJUnit(w, result)
	case HTML:
		return writeHTML(w, result)
	default:
		if result.Run.Drills != nil {
			return draw(w, drillPage(result, roomFor(style), style), style)
		}
		return draw(w, pageOf(result, roomFor(style)), style)
	}
}

func draw(w io.Writer, p page, style Style) error {
	var out bytes.Buffer
	drawPage := drawTerminal
	if style.Format == Markdown {
		drawPage = drawMarkdown
	}
	if err := drawPage(&out, p, style); err != nil {
		return err
	}
	_, err := out.WriteTo(w)
	return err
}

// WriteFolder writes every kind of report into a folder, with a copy of the record if it has a file.
func WriteFolder(dir string, result *harness.Result) error {
	for _, file := range []struct {
		name   string
		format Format
	}{{"report.json", JSON}, {"junit.xml", JUnit}, {"report.md", Markdown}, {"report.html", HTML}} { // HTML loads the raw replies, so it goes last
		if err := writeFile(filepath.Join(dir, file.name), result, Style{Format: file.format}); err != nil {
			return err
		}
	}
	if result.Record == "" {
		return nil
	}
	original, err := os.Open(result.Record)
	if err != nil {
		return err
	}
	defer original.Close()
	return textfile.ReplaceFrom(filepath.Join(dir, record.FileName), original)
}

// writeFile keeps no copy of the report, which may be large. A report that fails leaves the old file.
func writeFile(path string, result *harness.Result, style Style) error {
	report, drawing := io.Pipe()
	var drawn sync.WaitGroup
	defer drawn.Wait()
	defer report.Close()
	drawn.Go(func() { drawing.CloseWithError(Write(drawing, result, style)) })
	return textfile.ReplaceFrom(path, report)
}
