package skills

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// ShortName is the name without the plugin's prefix: "pdf" for "docs:pdf".
func (l Listing) ShortName() string {
	if l.Prefix == "" {
		return l.Name
	}
	return strings.TrimPrefix(l.Name, l.Prefix+":")
}

// InPlugin returns the listing as hosts name it within a plugin. A name that has the prefix does not get it twice.
func (l Listing) InPlugin(plugin string) Listing {
	if !strings.HasPrefix(l.Name, plugin+":") {
		l.Name, l.Prefix = plugin+":"+l.Name, plugin
	}
	return l
}

// Resolve returns the catalogue's name for what a user wrote: "docs:pdf" for "pdf", or the reverse where the project
// is itself that plugin. A name that fits no skill comes back as it is, for the caller to report in its own words.
// The error is for a short name that several plugins have.
func (c *Catalogue) Resolve(written string) (string, error) { return c.ResolveNear(written, "") }

// ResolveNear is Resolve for a name that was written in a file. Within a plugin's folder, a short name means
// that plugin's skill. Elsewhere a tie goes to the plugin that is under test, if there is one.
func (c *Catalogue) ResolveNear(written, path string) (string, error) {
	var fitting []*Skill
	for _, skill := range c.Skills {
		if skill.AnswersTo(written) {
			fitting = append(fitting, skill)
		}
	}
	for _, prefer := range []func(*Skill) bool{
		func(s *Skill) bool {
			return path != "" && s.Prefix != "" && s.Dir != "" &&
				realpath.Contains(realpath.Of(s.Dir), realpath.Of(path))
		},
		func(s *Skill) bool {
			return path != "" && s.Prefix != "" && realpath.Contains(s.PluginDir, realpath.Of(path))
		},
		func(s *Skill) bool { return c.preferred != "" && s.Plugin == c.preferred },
		func(s *Skill) bool { return s.Name == written },
	} {
		if len(fitting) > 1 && slices.ContainsFunc(fitting, prefer) {
			fitting = slices.DeleteFunc(fitting, func(s *Skill) bool { return !prefer(s) })
		}
	}
	switch len(fitting) {
	case 0:
		return written, nil
	case 1:
		return fitting[0].Name, nil
	default:
		choices := (&Catalogue{Skills: fitting}).Names()
		return written, fmt.Errorf("%q could be %s; write the one that you mean", written, strings.Join(choices, " or "))
	}
}

// ResolveAll replaces each name in the list with what Resolve makes of it.
func (c *Catalogue) ResolveAll(names []string) error {
	var ambiguous []error
	for i, written := range names {
		name, err := c.Resolve(written)
		if name != written {
			names[i] = name
		}
		ambiguous = append(ambiguous, err)
	}
	return errors.Join(ambiguous...)
}

// ResolveAmong is Resolve for a router, which has only the listings.
func ResolveAmong(listings []Listing, written string) (string, error) {
	among := &Catalogue{}
	for _, listing := range listings {
		if listing.Name == written || listing.ShortName() == written {
			among.Skills = append(among.Skills, &Skill{Listing: listing})
		}
	}
	return among.Resolve(written)
}

// ListingNamed returns a listing for a name that was stored alone, and may have a plugin's prefix.
func ListingNamed(name string) Listing {
	if plugin, short, found := strings.Cut(name, ":"); found {
		return Listing{Name: short}.InPlugin(plugin)
	}
	return Listing{Name: name}
}

// AnswersTo reports whether a name is the skill's, with or without its plugin's prefix.
func (s *Skill) AnswersTo(name string) bool {
	if s.Prefix != "" {
		return name == s.Name || isPrefixed(s.Name, s.Prefix, name)
	}
	return name == s.Name || s.Plugin != "" && isPrefixed(name, s.Plugin, s.Name)
}

// isPrefixed reports whether full is plugin:short. The lengths come first, since every label meets every skill.
func isPrefixed(full, plugin, short string) bool {
	return len(full) == len(plugin)+1+len(short) && strings.HasSuffix(full, short) && strings.HasPrefix(full, plugin+":")
}

// Plugins returns the names of the plugins that ship the skills, sorted.
func (c *Catalogue) Plugins() (names []string) {
	for _, skill := range c.Skills {
		if skill.Plugin != "" {
			names = append(names, skill.Plugin)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}
