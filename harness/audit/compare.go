package audit

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/project"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Loss is a skill of which a host shows less than it did.
type Loss struct {
	Skill
	Was Shown
}

func (l Loss) String() string {
	text := fmt.Sprintf("%s was %s, and is now %s", l.Name, l.Was.Words(), l.Shown.Words())
	if l.Why != "" {
		text += ": " + l.Why
	}
	return text
}

// Words is the level as a person would write it.
func (s Shown) Words() string { return strings.ReplaceAll(string(s), "_", " ") }

// Lost counts the skills that some host shows less of.
func (r *Result) Lost() int {
	lost := map[string]bool{}
	for _, host := range r.Hosts {
		for _, loss := range host.Losses {
			lost[loss.Name] = true
		}
	}
	return len(lost)
}

// Passed is false if a change hid a skill, and nobody accepted that.
func (r *Result) Passed() bool { return r.Accepted || r.Lost() == 0 }

func (r *Result) find(name string) *Host {
	if i := slices.IndexFunc(r.Hosts, func(h Host) bool { return h.Host == name }); i >= 0 {
		return &r.Hosts[i]
	}
	return nil
}

// readBaseline returns nil for no path.
func readBaseline(path string) (*Result, error) {
	if path == "" {
		return nil, nil
	}
	text, err := textfile.Read(path)
	if err != nil {
		return nil, fmt.Errorf("the baseline %s: %w", path, err)
	}
	report := &Result{}
	isUnknown := func(s Skill) bool { return s.Name == "" || !slices.Contains(Levels(), s.Shown) }
	isBroken := func(h Host) bool { return len(h.Skills) == 0 || slices.ContainsFunc(h.Skills, isUnknown) }
	if json.Unmarshal(text, report) != nil || len(report.Hosts) == 0 || slices.ContainsFunc(report.Hosts, isBroken) {
		return nil, fmt.Errorf("%s is not the output of `skilldrill audit --format json`", path)
	}
	return report, nil
}

// compare notes each skill that is shown less than before. Deleting a skill hides nothing, but one whose file
// is still there and is no longer read is lost.
func (r *Result) compare(earlier *Result, passedOver []project.PassedOver) {
	for i := range r.Hosts {
		host := &r.Hosts[i]
		for _, was := range earlier.find(host.Host).Skills {
			now, exists := host.successor(was.Name, passedOver)
			switch {
			case exists && slices.Index(Levels(), now.Shown) > slices.Index(Levels(), was.Shown):
				host.Losses = append(host.Losses, Loss{now, was.Shown})
			case !exists && was.Shown != Absent && !slices.Contains(r.Removed, was.Name):
				r.Removed = append(r.Removed, was.Name)
			}
		}
	}
}

// successor finds a skill by its earlier name. A skill gains or loses its plugin's prefix as plugins come and go.
func (h *Host) successor(name string, passedOver []project.PassedOver) (Skill, bool) {
	short := name[strings.LastIndex(name, ":")+1:]
	if i := slices.IndexFunc(h.Skills, func(s Skill) bool { return s.Name == name }); i >= 0 {
		return h.Skills[i], true
	}
	for _, file := range passedOver {
		if filepath.Base(filepath.Dir(file.Path)) == short || filepath.Base(file.Path) == short {
			return Skill{Name: name, Shown: Absent, Why: file.Path + ": " + file.Why}, true
		}
	}
	for _, skill := range h.Skills {
		if skill.Name == short || strings.HasSuffix(skill.Name, ":"+name) {
			return skill, true
		}
	}
	return Skill{}, false
}
