package golden

import (
	"path/filepath"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// Suite is the cases of a run, in the order of their files and lines.
type Suite struct {
	Cases []Case
	// Warnings say what was passed over, or read in a way that the user may not expect.
	Warnings problem.List
	// PassedOver holds each file that looked like cases and was not read, with the reason.
	PassedOver problem.List
	// BringsSkills is set when a case, sound or not, defines skills of its own.
	BringsSkills bool
}

// loader is the state of one Load.
type loader struct {
	Suite
	problems      problem.List
	labels        *labels
	search        *search
	explicitIDs   map[string]problem.Position
	unnamed       []int            // the places in Cases of those whose id was derived, and may still be shared
	inputs        map[string]input // by schema, so that each is compiled once
	readLater     int              // files that are read at another point: BFCL's answers, and evals that were not named
	tooMany       bool             // cases, past mostCases
	sawStatements bool             // an evals.json had some for the judge
	unknown       []*shape         // files in no known format
}

func newLoader(labels *labels, search *search) *loader {
	return &loader{
		labels: labels, search: search, explicitIDs: map[string]problem.Position{}, inputs: map[string]input{},
	}
}

// decode fills out from a node, and notes the mistakes.
func (l *loader) decode(node *document.Node, out any) {
	l.problems = append(l.problems, document.Decode(node, out)...)
}

// setAside keeps a file that is in some other format, so that it gets one message and not one for each row.
func (l *loader) setAside(found *shape) bool {
	if found == nil || !found.isForeign() {
		return false
	}
	if own := filekind.Own(found.root); own != "" { // a mapping for it would make nonsense of cases
		l.problems = append(l.problems, filekind.Cases.Instead(own, found.path))
	} else {
		l.unknown = append(l.unknown, found)
	}
	return true
}

// mostMistakes ends the reading of a file of rows, which past it is likely some other kind of data.
const mostMistakes = 10_000

// These keep a run, with its trials and reports, under 2 GiB of memory.
const (
	mostCases      = 300_000
	longestRequest = 4 << 20 // about a million tokens
)

// tooManyMistakes is nil until the file, which began with so many problems known, has reached the limit.
func (l *loader) tooManyMistakes(path string, before int) error {
	if len(l.problems)-before < mostMistakes {
		return nil
	}
	return problem.New(problem.Position{Path: path}, "reading stopped at the limit of %d mistakes; is this a case file?", mostMistakes)
}

// produced counts all that reading has produced so far.
func (l *loader) produced() int {
	return len(l.Cases) + len(l.Warnings) + len(l.problems) + len(l.unknown) + l.readLater
}

func (l *loader) file(path string) {
	whole, before := problem.Position{Path: path}, l.produced()
	l.labels.enter(path)
	l.problems.Add(whole, l.read(path))
	if l.produced() == before {
		l.Warnings.Addf(whole, "holds no cases")
	}
}

// read picks the syntax by the file's extension. Its error is one that ends the reading of the file.
func (l *loader) read(path string) error {
	if err := checkExtension(path); err != nil {
		return err
	}
	if skill := l.routedOnlyOwner(path); skill != nil && isExecutionTests(filepath.Base(path)) {
		// Another tool's tests, in whatever shape, must not stop a routing run.
		l.Warnings.Addf(problem.Position{Path: path}, "not run: %s can be routed to but not executed, since it has no executor", skill.Name)
		return nil
	}
	text, err := readText(path)
	if err != nil {
		return err
	}
	// skilldrill's own tables and lines are read a row at a time, with no tree of the file.
	if isTable(path) {
		return l.table(path, text)
	} else if isLines(path, text) {
		return l.jsonLines(path, text)
	}
	root, err := document.Parse(path, text)
	if err != nil {
		return err
	}
	return l.document(root)
}
