package golden

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/group"
	"github.com/skilldrill/skilldrill/internal/problem"
)

// candidate is a file that was not taken and may hold cases.
type candidate struct {
	path    string
	certain bool // its name or place is reason enough to mention it
	// unlikely is set when nothing hints at cases, so that it is mentioned only if it is in a known format.
	unlikely bool
	why      string // empty when only its name or place kept it out
}

// largestPeeked is the size in bytes past which a file that nobody named is not opened.
const largestPeeked = 2 << 20

// reportPassedOver lists every file that looks like cases and was not read, and warns once for each reason.
func (l *loader) reportPassedOver() {
	s := l.search
	l.Warnings = append(l.Warnings, s.warnings...)
	var foreign []*shape
	var unread problem.List
	note := func(path, why string) { unread.Addf(problem.Position{Path: path}, "%s", why) }
	for _, file := range s.unread() {
		root := peek(file.path)
		if root != nil && isOwnOutput(root) {
			continue
		}
		found, known := recognise(file.path, root)
		switch pattern := s.Exclude.Match(file.path); {
		case !file.certain && !known && (file.unlikely || !l.holdsRequests(found)):
		case pattern != "": // the user asked for this, so it needs no warning
			l.PassedOver.Addf(problem.Position{Path: file.path}, "excluded by %s", pattern)
		case s.amongSamples(file.path):
			note(file.path, "it lies among fixtures; name it under cases or under exclude")
		case found.hasRequests() && !known:
			foreign = append(foreign, found)
		case file.why != "":
			note(file.path, file.why)
		case known:
			note(file.path, "it holds cases; name it under cases in skilldrill.yaml to run them, or under exclude")
		default:
			note(file.path, "it may hold cases; if so, name it or map it under cases, and if not, name it under exclude")
		}
	}
	for _, files := range groupShapes(foreign) {
		why := l.suggestMapping(files)
		for _, file := range files {
			at := problem.Position{Path: file.path}
			unread = append(unread, problem.Problem{At: at, Message: why, Kind: problem.NeedsMapping})
		}
	}
	for _, alike := range group.By(unread, func(one problem.Problem) string { return one.Message }) {
		warning := alike[0]
		warning.Message = "not read" + problem.AndMore(len(alike)-1) + ": " + warning.Message
		l.Warnings = append(l.Warnings, warning)
	}
	l.PassedOver = append(l.PassedOver, unread...)
	slices.SortFunc(l.PassedOver, func(a, b problem.Problem) int { return strings.Compare(a.At.Path, b.At.Path) })
}

// unread gives each candidate that no other route took, once and in order.
func (s *search) unread() (files []candidate) {
	places := map[string]int{}
	for _, file := range s.candidates {
		resolved := s.real.Of(file.path)
		if i, met := places[resolved]; met && (file.why != "" || !files[i].certain) {
			files[i] = file
		} else if !met && !s.taken[resolved] {
			places[resolved], files = len(files), append(files, file)
		}
	}
	slices.SortFunc(files, func(a, b candidate) int { return strings.Compare(a.path, b.path) })
	return files
}

// peek reads a file that nobody named. It is nil for one that is large or broken.
func peek(path string) *document.Node {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() > largestPeeked {
		return nil
	}
	root, err := readData(path, tableKeys())
	if err != nil {
		return nil
	}
	return root
}

// recognise takes what peek gave. known is set for cases in a format that needs no mapping.
func recognise(path string, root *document.Node) (found *shape, known bool) {
	if root == nil {
		return nil, false
	}
	found = shapeOf(path, root)
	if !isTable(path) && isSurelyInFormat(root) {
		return found, true
	}
	if found == nil || found.isForeign() {
		return found, false
	}
	labelled := func(row *document.Node) bool {
		return row.Get("input") != nil &&
			(row.Get("expect") != nil || row.Get("not") != nil || row.Get("expect_all") != nil)
	}
	return found, slices.ContainsFunc(found.rows, labelled)
}

// tableKeys are the columns by which the header of an unknown table is found.
func tableKeys() (keys []string) {
	others := []string{shouldTriggerKey, "id", "label"}
	for _, key := range slices.Concat(inputKeys(), expectedKeys(), subjectKeys(), others) {
		keys = append(keys, key, strings.ReplaceAll(key, "_", " "))
	}
	return keys
}

// isOwnOutput recognises baselines, records and reports, which quote cases.
func isOwnOutput(root *document.Node) bool {
	if len(root.Items) > 0 {
		root = root.Items[0]
	}
	return root.Get("format_version") != nil
}

// holdsRequests tells rows of requests from other data, which may well have a key such as text or message.
func (l *loader) holdsRequests(found *shape) bool {
	if !found.hasRequests() {
		return false
	}
	l.labels.enter(found.path)
	saysRequest := isAmong(found.input, []string{"prompt", "query", "question", "utterance", "request"})
	place := filepath.Join(filepath.Base(filepath.Dir(found.path)), filepath.Base(found.path))
	labelled := l.skillInRows(found.rows) != "" || triggerCondition(found.rows) != "" || l.listsBySkill(found)
	if found.isOneRow() && !l.search.liesBelow(found.path, evalWord().MatchString) {
		return saysRequest && labelled // a file with one prompt is more often a template or a setting
	}
	return labelled || saysRequest && caseWord().MatchString(place) || l.skillOfFiles([]*shape{found}) != ""
}
