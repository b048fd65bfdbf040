package reports

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/golden/grade"
	"github.com/skilldrill/skilldrill/harness"
	"github.com/skilldrill/skilldrill/harness/gate"
	"github.com/skilldrill/skilldrill/harness/summary"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/reports/overview"
)

// GitHub's limits. It drops annotations past the first in silence, and refuses a summary or comment whole.
const (
	annotationsOfALevel = 10
	LongestStepSummary  = 1 << 20
	LongestComment      = 65536
)

const longestAnnotationLine, longestAnnotationTitle, mostAnnotationLines = 400, 200, 8

// Annotation is a remark that GitHub shows on a line of a file.
type Annotation struct {
	Error bool // otherwise a warning
	At    problem.Position
	Title string
	Lines []string
}

// Annotations lists what to look at, the most important first. A run that passed has no errors among them.
func Annotations(result *harness.Result) []Annotation {
	var all []Annotation
	for _, g := range result.Verdict.Gates {
		if g.Status == gate.Pass || g.Status == gate.NotJudged {
			continue
		}
		lines := append([]string{g.Detail}, linesBelow(result, g, roomFor(Style{}))...)
		title := label(g.Status) + " " + overview.Prefix(result, g.Model) + g.Title()
		all = append(all, Annotation{Error: g.Status == gate.Fail, At: g.Source, Title: title, Lines: lines})
	}
	for i := range modelsOf(result) {
		model := &result.Models[i]
		failed := slices.ContainsFunc(result.Verdict.Gates, func(g gate.Gate) bool { return g.Model == model.Name && g.Status == gate.Fail })
		for _, miss := range newsOf(result, model) {
			own := result.Verdict.Case(model.Name, &miss)
			if own.Gate == nil || own.Status == gate.Pass || own.Status == gate.NotJudged { // otherwise its gate is listed
				title := overview.Prefix(result, model.Name) + describeMiss(&miss)
				all = append(all, Annotation{Error: failed, At: miss.Source, Title: title, Lines: exchangeOf(&miss)})
			}
		}
	}
	return all
}

// newsOf leaves out the misses that the baseline had too, and the errors, which are no fault of a case.
func newsOf(result *harness.Result, model *summary.Model) []summary.Result {
	compared, worse := result.Comparison.Find(model.Name), map[string]bool{}
	if compared != nil {
		for _, flip := range compared.Flips {
			worse[flip.ID] = flip.Worse
		}
		for _, id := range slices.Concat(result.Comparison.Added, result.Comparison.Relabelled) {
			worse[id] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(model.Misses), func(miss summary.Result) bool {
		return miss.Kind == grade.Errored || compared != nil && !worse[miss.ID]
	})
}

// WriteAnnotations writes workflow commands. place gives a path as the repository has it, or "" for one outside.
func WriteAnnotations(w io.Writer, all []Annotation, place func(path string) string) error {
	data := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	property := strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
	// The runner adds an error of its own when the step fails.
	free := map[string]int{"error": annotationsOfALevel - 1, "warning": annotationsOfALevel}
	var out bytes.Buffer
	left := 0
	for _, a := range all {
		level := "warning"
		if a.Error {
			level = "error"
		}
		if free[level]--; free[level] < 0 {
			left++
			continue
		}
		lines, _ := overview.First(a.Lines, mostAnnotationLines)
		lines = mapped(lines, func(line string) string { return clip(Plain(line), longestAnnotationLine) })
		fmt.Fprintf(&out, "::%s ", level)
		if path := place(a.At.Path); path != "" && !strings.ContainsFunc(path, obeyed) {
			fmt.Fprintf(&out, "file=%s,line=%d,", property.Replace(path), max(a.At.Line, 1))
		} else if a.At.Path != "" {
			lines = append(lines, Plain(a.At.String()))
		}
		fmt.Fprintf(&out, "title=%s::%s\n", property.Replace(clip(Plain(a.Title), longestAnnotationTitle)), data.Replace(strings.Join(lines, "\n")))
	}
	if left > 0 {
		fmt.Fprintf(&out, "::notice title=skilldrill::%d more than GitHub would show; --verbose lists all\n", left)
	}
	_, err := out.WriteTo(w)
	return err
}

// WriteProblems draws why a verb gave no verdict.
func WriteProblems(w io.Writer, problems problem.List, style Style) error {
	var s section
	problems, s.more = overview.First(problems, roomFor(style).gates)
	for _, one := range problems {
		s.say(one.Error())
	}
	return draw(w, page{status: "error", headline: "skilldrill could not do its job", sections: []section{s}}, style)
}

// CutMarkdown keeps the whole lines that fit in so many bytes, and says that it did. It gives nothing if not even that fits.
func CutMarkdown(text []byte, most int) []byte {
	const notice = "\n... cut to fit; the log and the `--out` folder have the rest\n"
	if len(text) <= most {
		return text
	} else if most < len(notice) {
		return nil
	}
	end := bytes.LastIndexByte(text[:most-len(notice)], '\n') + 1
	return slices.Concat(text[:end], []byte(notice))
}
