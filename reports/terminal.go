package reports

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"unicode"

	"github.com/olekukonko/tablewriter"
	"github.com/olekukonko/tablewriter/pkg/twwidth"
	"github.com/olekukonko/tablewriter/tw"

	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/worddiff"
)

const defaultWidth, deepestIndent, linesOfDiff = 140, 6, 3

// A runner's comparison of text may skip invisible characters.
var (
	commandAtStart = lazy.Regexp(`^[\p{Cf} ]*:\p{Cf}*:`)
	commandInLine  = lazy.Regexp(`(#\p{Cf}*#)(\p{Cf}*(?:vso)?\[)`)
)

// Plain puts text on one line, with nothing in it that a terminal or a CI runner would obey.
func Plain(text string) string {
	text = strings.Map(func(r rune) rune {
		if obeyed(r) && !unicode.IsSpace(r) {
			return unicode.ReplacementChar
		}
		return r
	}, text)
	text = strings.Join(strings.Fields(text), " ")
	if strings.Contains(text, "#") {
		text = commandInLine().ReplaceAllString(text, "$1 $2")
	}
	if commandAtStart().MatchString(text) {
		return "'" + text
	}
	return text
}

func label(status gate.Status) string {
	return strings.ToUpper(strings.ReplaceAll(string(status), "_", " "))
}

func paint(status gate.Status, style Style) string {
	if !style.Colour {
		return label(status)
	}
	return "\x1b[1;" + cmp.Or(map[gate.Status]string{gate.Pass: "32", gate.Fail: "31"}[status], "33") + "m" + label(status) + "\x1b[0m"
}

func drawTerminal(out *bytes.Buffer, p page, style Style) error {
	columns := cmp.Or(style.Width, defaultWidth) - deepestIndent
	fit := func(text string, cut bool) string {
		switch text = Plain(text); {
		case !cut || style.Verbose:
			return text
		case worddiff.IsLine(text):
			lines := wrap(worddiff.Shorten(text, linesOfDiff*columns*9/10), columns)
			return strings.Join(mapped(lines, Plain), "\n"+strings.Repeat(" ", deepestIndent))
		default:
			return clip(text, columns)
		}
	}
	if p.status != "" {
		out.WriteString(paint(p.status, style) + ": ")
	}
	fmt.Fprintln(out, Plain(p.headline))
	if p.subtitle != "" {
		fmt.Fprintln(out, Plain(p.subtitle))
	}
	for _, s := range p.sections {
		fmt.Fprintln(out)
		indent := ""
		if s.title != "" {
			fmt.Fprintln(out, Plain(s.title))
			indent = "  "
		}
		if err := drawTable(out, s); err != nil {
			return err
		}
		for _, entry := range s.items {
			out.WriteString(indent)
			if entry.status != "" {
				out.WriteString(paint(entry.status, style) + " ")
			}
			fmt.Fprintln(out, fit(entry.text, entry.long))
			for _, line := range entry.below {
				fmt.Fprintf(out, "%s    %s\n", indent, fit(line, len(s.rows) == 0 && !s.uncut)) // below a table are errors, which are never cut
			}
		}
		if s.more > 0 {
			fmt.Fprintf(out, "%s... and %d more (--verbose lists all)\n", indent, s.more)
		}
	}
	return nil
}

func clip(text string, columns int) string {
	if twwidth.Width(text) <= columns {
		return text
	}
	return twwidth.Truncate(text, max(columns, 20), "...")
}

// wrap breaks a text at its spaces, and anywhere in a word that is wider than a line.
func wrap(text string, columns int) (lines []string) {
	for twwidth.Width(text) > max(columns, 20) {
		line := twwidth.Truncate(text, max(columns, 20), "")
		if space := strings.LastIndexByte(line, ' '); space > 0 {
			line = line[:space]
		}
		if line == "" || !strings.HasPrefix(text, line) {
			break
		}
		lines, text = append(lines, line), strings.TrimSpace(text[len(line):])
	}
	return append(lines, text)
}

func drawTable(out *bytes.Buffer, s section) error {
	if len(s.rows) == 0 {
		return nil
	}
	gap := "  "
	if s.tight {
		gap = " "
	}
	var drawn bytes.Buffer
	table := tablewriter.NewTable(&drawn,
		tablewriter.WithHeaderAutoFormat(tw.Off), tablewriter.WithHeaderAlignment(tw.AlignLeft), tablewriter.WithRowAutoWrap(tw.WrapNone),
		tablewriter.WithEastAsian(tw.Off), tablewriter.WithPadding(tw.Padding{Right: gap, Overwrite: true}),
		tablewriter.WithRendition(tw.Rendition{
			Borders: tw.BorderNone, Symbols: tw.NewSymbols(tw.StyleASCII),
			Settings: tw.Settings{Separators: tw.SeparatorsNone, Lines: tw.Lines{ShowHeaderLine: tw.On}},
		}))
	table.Header(mapped(s.header, Plain))
	for _, row := range s.rows {
		if err := table.Append(mapped(row, Plain)); err != nil {
			return err
		}
	}
	err := table.Render()
	for line := range strings.Lines(drawn.String()) {
		fmt.Fprintln(out, strings.TrimRight(line, " \n"))
	}
	return err
}
