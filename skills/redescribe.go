package skills

import (
	"errors"
	"fmt"
	"os"
	"slices"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills/hosts"
)

// OwnDescription is the description without when_to_use.
func (s *Skill) OwnDescription() string {
	if len(s.HostCopies) > 0 && s.HostCopies[0].Description+s.HostCopies[0].WhenToUse != "" {
		return s.HostCopies[0].Description
	}
	return phrase.OneLine(s.Description)
}

func (s *Skill) whenToUse() string {
	if len(s.HostCopies) == 0 {
		return ""
	}
	return s.HostCopies[0].WhenToUse
}

// LongestDescription is the most characters that no host would cut or refuse, beside the skill's when_to_use.
func (s *Skill) LongestDescription() int {
	var limits []int
	for _, host := range hosts.All() {
		if host.LongestDescription > 0 {
			limits = append(limits, host.LongestDescription)
		}
		if room := host.List.Description; room > 0 && host.ReadsWhenToUse {
			limits = append(limits, max(room-utf8.RuneCountInString(" "+s.whenToUse()), 0))
		} else if room > 0 {
			limits = append(limits, room)
		}
	}
	return slices.Min(limits)
}

// ListingWith returns the skill's listing as it would be after EditDescription, which keeps when_to_use.
func (s *Skill) ListingWith(listing Listing, description string) Listing {
	return s.relisted(listing, phrase.OneLine(description+" "+s.whenToUse()), func(file *hosts.File) {
		if file.Description == s.OwnDescription() {
			file.Description = description
		}
	})
}

// Edit is a change to one file.
type Edit struct{ Path, Before, After string }

// EditDescription works out the edits that give the skill another description, in each copy that has the present one.
// It reads the files afresh, and writes nothing.
func (s *Skill) EditDescription(description string) (edits []Edit, err error) {
	if s.Manifest != nil && s.Manifest.Live {
		return nil, errors.New("it is a tool of an MCP server, so its description is in the server's code")
	}
	old := s.OwnDescription()
	var places []problem.Position
	for _, written := range s.Written {
		for _, field := range descriptionFields(written.Node, old) {
			places = append(places, field.At)
		}
		if len(places) > 0 {
			break
		}
	}
	if len(places) == 0 {
		return nil, problem.New(s.Source, `there is no "description" with text to replace; add one`)
	}
	places = places[:1]
	for _, file := range s.HostCopies {
		if file.Description == old {
			places = append(places, problem.Position{Path: file.Path})
		}
	}
	for _, at := range places {
		if slices.ContainsFunc(edits, func(e Edit) bool { return realpath.Of(e.Path) == realpath.Of(at.Path) }) {
			continue
		}
		raw, err := os.ReadFile(at.Path)
		if err != nil {
			return nil, problem.OfFile(at.Path, err)
		}
		after, err := replaceDescription(string(raw), at, old, description)
		if err != nil {
			return nil, problem.New(at, "%v", err)
		}
		edits = append(edits, Edit{Path: at.Path, Before: string(raw), After: after})
	}
	return edits, nil
}

// ApplyAll makes every edit or, if one fails, takes back those before it, so that a skill's copies stay alike.
// It returns the files that are left changed.
func ApplyAll(edits []Edit) (changed []string, err error) {
	for i, edit := range edits {
		if err = edit.write(edit.After); err == nil {
			changed = append(changed, edit.Path)
			continue
		}
		changed = nil
		for _, made := range edits[:i] {
			if failure := made.write(made.Before); failure != nil {
				changed = append(changed, made.Path)
				err = errors.Join(err, fmt.Errorf("%s could not be put back: %w", made.Path, failure))
			}
		}
		break
	}
	return changed, err
}

// write replaces the file's text. A link stays a link, and the file keeps its permissions.
func (e Edit) write(text string) error {
	path := realpath.Of(e.Path)
	info, err := os.Stat(path)
	if err != nil {
		return err
	}
	if info.Mode()&0o200 == 0 {
		return fmt.Errorf("%s is read-only", e.Path)
	}
	return textfile.Replace(path, []byte(text))
}
