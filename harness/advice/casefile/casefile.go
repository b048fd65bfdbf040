// Package casefile writes cases for a person to review. The file is theirs: cases are only ever added to its end,
// and one that they deleted or reworded does not come back.
package casefile

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Case is a routing case to be written.
type Case struct {
	Input   string
	History []model.Turn
	Expect  []string // skills, or skills.NoSkill
	All     bool     // every skill of Expect must fire
	Not     []string
	Tags    []string
	Note    string // a comment for the reviewer
}

// Outcome says what Add did with a case.
type Outcome int

// The outcomes.
const (
	Added     Outcome = iota
	Duplicate         // it is the same as another case, or nearly so
	Removed           // it was written before, and a person has deleted or reworded it
	Empty             // it has no input or no label
)

// File is the file of one origin, with the cases that wait to be saved. It is not safe for concurrent use.
type File struct {
	Path    string
	origin  golden.Origin
	known   index
	written map[string]bool // the fingerprints of all that was ever saved
	pending []Case
	marks   []string // of Remember, yet to be saved
	saved   string   // the text as it was last written, if that ended with a case of ours
}

// Open prepares to add to the origin's file in the project's folder, given the project's cases. It writes nothing.
func Open(dir string, origin golden.Origin, existing []golden.Case) (*File, error) {
	f := &File{Path: filepath.Join(dir, origin.File()), origin: origin, known: newIndex(), written: map[string]bool{}}
	text, err := f.read()
	if err != nil {
		return nil, err
	}
	items, err := f.parse(text)
	if err != nil {
		return nil, err
	}
	for _, line := range writtenLine().FindAllStringSubmatch(text, -1) {
		for id := range strings.FieldsSeq(line[1]) {
			f.written[id] = true
		}
	}
	for _, c := range existing {
		if c.Routes() {
			f.known.add(Case{Input: c.Input, History: c.Request().History, Expect: c.Expect, Not: c.Not})
		}
	}
	for _, item := range items { // --cases or exclude may have kept them out of the project's
		f.known.add(caseIn(item))
	}
	return f, nil
}

// caseIn reads as much of a case as tells its duplicates.
func caseIn(item *document.Node) Case {
	c := Case{
		Input:  strings.Join(textsIn(item.Get("input")), " "),
		Expect: append(textsIn(item.Get("expect")), textsIn(item.Get("expect_all"))...), Not: textsIn(item.Get("not")),
	}
	if history := item.Get("history"); history != nil {
		for _, turn := range history.Items {
			said := cmp.Or(turn.Get(model.User), turn.Get(model.Assistant), turn.Get("content"))
			c.History = append(c.History, model.Turn{Content: strings.Join(textsIn(said), " ")})
		}
	}
	return c
}

func textsIn(node *document.Node) (texts []string) {
	if node == nil {
		return nil
	} else if node.Kind != document.List {
		return []string{node.Text}
	}
	for _, item := range node.Items {
		texts = append(texts, item.Text)
	}
	return texts
}

// Add keeps a case for Save, unless it is nothing new.
func (f *File) Add(c Case) Outcome {
	c.Input = clean(c.Input)
	c.History = slices.Clone(c.History)
	for i := range c.History {
		c.History[i].Content = clean(c.History[i].Content)
	}
	c.History = slices.DeleteFunc(c.History, func(turn model.Turn) bool { return turn.Content == "" })
	if c.Input == "" || len(c.Expect)+len(c.Not) == 0 {
		return Empty
	}
	held, wrote := f.known.holds(c), f.Wrote(c)
	if wrote || !held {
		f.known.add(c) // of a removed or relabelled case too, so that no look-alike takes its place
	}
	if held {
		return Duplicate
	} else if wrote {
		return Removed
	}
	f.pending = append(f.pending, c)
	return Added
}

// Remember has Save note that some work is done, such as a question whose answer is in the file.
func (f *File) Remember(work ...string) {
	for _, one := range work {
		if !f.Remembers(one) {
			f.written[markOf(one)], f.marks = true, append(f.marks, markOf(one))
		}
	}
}

// Remembers reports whether Remember was ever called for this work.
func (f *File) Remembers(work string) bool { return f.written[markOf(work)] }

func markOf(work string) string { return fmt.Sprintf("%.6x", sha256.Sum256([]byte(work))) }

// Wrote reports whether the file has ever held the case.
func (f *File) Wrote(c Case) bool { return f.written[c.Fingerprint()] }

// Pending returns the cases that Save would write.
func (f *File) Pending() []Case { return f.pending }

// writtenLine is the comment that remembers what was saved. It is in the file so that it is committed with it.
var writtenLine = lazy.Regexp(`(?m)^# written v1:(.*)$`)

const header = `# Check each case: correct its label and set its origin to confirmed, or delete it.
# Until then it is compared with a baseline, and decides no threshold.
# Keep the "written" lines: they stop a deleted case from being added again.
`

// Save appends the pending cases to the file as it is now, in one step. It may be called again after more are added.
func (f *File) Save() error {
	if len(f.pending)+len(f.marks) == 0 {
		return nil
	}
	before, err := f.read()
	if err != nil {
		return err
	}
	text := cmp.Or(before, header+"\n")
	if !strings.HasSuffix(text, "\n") {
		text += "\n"
	}
	indent, added := indentOf(text), strings.Builder{}
	for _, c := range f.pending {
		for _, line := range c.lines(f.origin) {
			added.WriteString(indent + line + "\n")
		}
	}
	text = f.remembering(text) + added.String()
	// A draft saves after every reply, so the whole file is parsed only if somebody else has changed it.
	untouched := f.saved != "" && before == f.saved
	if untouched {
		err = f.checkGrowth("", added.String())
	} else {
		err = f.checkGrowth(before, text)
	}
	if err != nil {
		return err
	}
	if err := f.write(text); err != nil {
		return err
	}
	if untouched || len(f.pending) > 0 {
		f.saved = text
	}
	f.pending, f.marks = nil, nil
	return nil
}

// checkGrowth makes sure that the later text holds the pending cases too.
func (f *File) checkGrowth(earlier, later string) error {
	items, err := f.parse(earlier)
	if err != nil {
		return err
	}
	if after, err := f.parse(later); err != nil || len(after) != len(items)+len(f.pending) {
		return problem.New(problem.Position{Path: f.Path},
			"cases cannot be added to it: it must end with its list of cases, each starting with a dash")
	}
	return nil
}

// write keeps the file's line ends.
func (f *File) write(text string) error {
	if raw, _ := os.ReadFile(f.Path); bytes.Contains(raw, []byte("\r\n")) { // a new file has none to keep
		text = strings.ReplaceAll(text, "\n", "\r\n")
	}
	return textfile.Replace(realpath.Of(f.Path), []byte(text))
}

// indentOf returns the spaces before the first item of a list.
func indentOf(text string) string {
	for line := range strings.Lines(text) {
		if rest := strings.TrimLeft(line, " "); strings.HasPrefix(rest, "-") && strings.IndexAny(rest, " \t\n") == 1 {
			return line[:len(line)-len(rest)]
		}
	}
	return ""
}

// remembering adds the pending cases' fingerprints to the comments at the top, out of the way of a person's edits.
func (f *File) remembering(text string) string {
	var lines strings.Builder
	ids := slices.Clone(f.marks)
	for _, c := range f.pending {
		ids = append(ids, c.Fingerprint())
	}
	for some := range slices.Chunk(ids, 8) {
		lines.WriteString("# written v1: " + strings.Join(some, " ") + "\n")
	}
	at := 0
	for strings.HasPrefix(text[at:], "#") {
		at += strings.IndexByte(text[at:], '\n') + 1 // Save has ended the last line
	}
	return text[:at] + lines.String() + text[at:]
}

func (f *File) read() (string, error) {
	if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	content, err := textfile.Read(f.Path)
	return string(content), err
}

func (f *File) parse(text string) ([]*document.Node, error) {
	if text == "" {
		return nil, nil
	}
	root, err := document.Parse(f.Path, []byte(text))
	if err != nil {
		return nil, err
	}
	if list := root.Get("cases"); list != nil {
		return list.Items, nil
	}
	return root.Items, nil
}

// lines quotes all text. YAML reads every escape that Go writes for valid UTF-8.
func (c Case) lines(origin golden.Origin) []string {
	lines := []string{"- input: " + strconv.Quote(c.Input)}
	if c.Note != "" {
		quoted := strconv.Quote(c.Note)
		lines = append(lines, "  # "+strings.ReplaceAll(quoted[1:len(quoted)-1], `\"`, `"`))
	}
	if len(c.History) > 0 {
		lines = append(lines, "  history:")
	}
	for _, turn := range c.History {
		lines = append(lines, fmt.Sprintf("    - %s: %q", name(turn.Role), turn.Content))
	}
	list := func(key string, values []string) {
		names := make([]string, len(values))
		for i, value := range values {
			names[i] = name(value)
		}
		if len(names) == 1 && key == "expect" {
			lines = append(lines, "  expect: "+names[0])
		} else if len(names) > 0 {
			lines = append(lines, "  "+key+": ["+strings.Join(names, ", ")+"]")
		}
	}
	if c.All && len(c.Expect) > 1 {
		list("expect_all", c.Expect)
	} else {
		list("expect", c.Expect)
	}
	list("not", c.Not)
	list("tags", c.Tags)
	return append(lines, "  origin: "+string(origin))
}

var (
	plainName = lazy.Regexp(`^[A-Za-z][\w-]*$`)
	yamlWord  = lazy.Regexp(`(?i)^(null|true|false|yes|no|on|off|y|n)$`)
)

func name(text string) string {
	if plainName().MatchString(text) && !yamlWord().MatchString(text) {
		return text
	}
	return strconv.Quote(clean(text))
}

func clean(text string) string { return strings.TrimSpace(strings.ToValidUTF8(text, "\uFFFD")) }
