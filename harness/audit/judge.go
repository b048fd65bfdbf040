package audit

import (
	"errors"
	"fmt"
	"html"
	"path/filepath"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/skills"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// finding is one of the project's skills, and its place in a list.
type finding struct {
	Skill
	folder      string
	names       []string // that the host may call it by
	description string   // all that the host could show
	withheld    string   // why the table of hosts expects it to be left out
	entry       *entry   // nil if it is not in the list
}

// judge says how a request shows each skill, and what would make room for the rest.
func judge(host hosts.Host, listings []skills.Listing, opening target.Opening) ([]Skill, []string, error) {
	dialect, installed := dialects()[host.Name], map[string]bool{}
	findings := make([]*finding, len(listings))
	for i, listing := range listings {
		findings[i] = newFinding(host.Name, listing, opening.Folders[listing.Name])
		installed[findings[i].folder] = true
	}
	list := dialect.listIn(gjson.ParseBytes(opening.Request))
	entries := dialect.read(list, installed)
	if len(entries) == 0 { // every host lists some skills of its own
		return nil, nil, errors.New("its request holds no list of skills in a form that skilldrill knows")
	}
	match(findings, entries)
	isFull := isFull(host, list)
	judged := make([]Skill, len(findings))
	for i, f := range findings {
		f.Shown = f.shown()
		f.Why = f.cause(host, isFull)
		judged[i] = f.Skill
	}
	return judged, advise(host, findings), nil
}

func newFinding(host hosts.Name, listing skills.Listing, folder string) *finding {
	view := listing.For(host)
	f := &finding{Skill: Skill{Name: listing.Name}, folder: folder, description: view.Description}
	if view.Hidden {
		f.description, f.withheld = listing.Description, "it is hidden from routing, as disable-model-invocation does"
		if why := listing.Hosts[host].Withheld; why != "" {
			f.withheld = why
		}
	}
	switch byFolderName := dialects()[host].byFolderName; {
	case folder == "":
	case byFolderName && listing.Prefix != "":
		f.names = []string{listing.Prefix + ":" + filepath.Base(folder), listing.Name}
	case byFolderName:
		f.names = []string{filepath.Base(folder)}
	default:
		f.names = []string{listing.Name, strings.TrimPrefix(listing.Name, listing.Prefix+":")}
	}
	return f
}

// match gives each entry to one skill at most, on the surest evidence first.
func match(findings []*finding, entries []entry) {
	taken, lastOwn := make([]bool, len(entries)), -1
	claim := func(fits func(f *finding, place int, e *entry) bool) {
		for _, f := range findings {
			for i := 0; i < len(entries) && f.entry == nil; i++ {
				e := &entries[i]
				isCandidate := e.folder == "" && slices.Contains(f.names, e.name) || e.folder != "" && e.folder == f.folder
				if isCandidate && !taken[i] && fits(f, i, e) {
					f.entry, taken[i] = e, true
					if !strings.Contains(e.name, ":") { // a plugin's skills may follow the built-in ones
						lastOwn = max(lastOwn, i)
					}
				}
			}
		}
	}
	claim(func(f *finding, _ int, e *entry) bool {
		return e.folder != "" || strings.Contains(e.name, ":") || startsWith(f.description, e.description)
	})
	claim(func(f *finding, _ int, e *entry) bool {
		return f.withheld == "" && (e.description == "" || f.description == "")
	})
	// What is left may be a built-in skill of the same name. Hosts list those after the project's.
	claim(func(_ *finding, place int, _ *entry) bool { return place < lastOwn })
}

// letters drops what hosts change in a description: escapes, line ends, separators, and the mark of a cut.
func letters(text string) string {
	for plain := html.UnescapeString(text); plain != text; plain = html.UnescapeString(text) {
		text = plain
	}
	return strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.L, unicode.N, unicode.So) {
			return r
		}
		return -1
	}, text)
}

// startsWith allows for a cut that fell inside an escape.
func startsWith(description, shown string) bool {
	if i := strings.LastIndex(shown, "&"); i > 0 && len(shown)-i <= len("&quot…") {
		shown = shown[:i]
	}
	return shown != "" && strings.HasPrefix(letters(description), letters(shown))
}

func (f *finding) shown() Shown {
	if f.entry == nil {
		return Absent
	}
	whole, shown := letters(f.description), letters(f.entry.description)
	// Codex's list does not mark where a name with a colon in it ends.
	rest, found := strings.CutPrefix(f.entry.name+": "+f.entry.description, f.Name+":")
	if found && f.entry.name != f.Name {
		shown = letters(rest)
	}
	switch {
	case whole == "":
		return NameOnly
	case strings.Contains(shown, whole) || strings.HasSuffix(letters(f.entry.lead), whole):
		return Described
	case shown == "":
		return NameOnly
	default:
		return Cut
	}
}

// cause is empty for a skill that is described, or that only lacks room in the list.
func (f *finding) cause(host hosts.Host, listIsFull bool) string {
	limit := host.List.Description
	switch {
	case f.Shown == Absent && f.withheld != "":
		return f.withheld
	case f.Shown == Absent && f.folder == "":
		return "another skill has the same name, and " + host.Title + " gives neither a prefix"
	case f.Shown == Absent && !listIsFull:
		return host.Title + " left it out; check that its front matter is valid YAML, and its name plain and unique"
	case f.Shown == NameOnly && letters(f.description) == "":
		return host.Title + " finds no description in it"
	case f.Shown == Cut && !startsWith(f.description, f.entry.description):
		return host.Title + " shows other words than its description; check its front matter"
	case f.Shown == Cut && limit > 0 && length(f.entry.description) >= limit:
		return fmt.Sprintf("its description has %d characters; shorten it to %d", length(f.description), limit)
	default:
		return ""
	}
}

// isFull reports whether a host may have left skills out for lack of room. Copilot says so, and Codex does not.
func isFull(host hosts.Host, list string) bool {
	return moreNames().MatchString(list) || host.List.Overflow == hosts.Shorten && len(list) >= host.List.Size*9/10
}
