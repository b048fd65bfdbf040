package skills

import (
	"cmp"
	"maps"
	"slices"

	"github.com/skilldrill/skilldrill/internal/realpath"
)

// catalogue settles, name by name, which definitions are one skill, which are versions, and which clash.
func (r *reading) catalogue() *Catalogue {
	byName := map[string][]definition{}
	for _, defined := range r.definitions {
		byName[defined.Name] = append(byName[defined.Name], defined)
	}
	r.warnOfSplitFolders()
	catalogue := &Catalogue{older: map[string][]*Skill{}}
	for _, name := range slices.Sorted(maps.Keys(byName)) {
		namesakes := r.joinFolders(byName[name])
		slices.SortStableFunc(namesakes, func(a, b definition) int {
			return cmp.Or(CompareVersions(b.Version, a.Version), cmp.Compare(a.format, b.format), nestedLast(a, b))
		})
		versions := r.distinctVersions(r.joinRegistry(namesakes))
		catalogue.Skills = append(catalogue.Skills, versions[0])
		if len(versions) > 1 {
			catalogue.older[name] = versions[1:]
		}
	}
	return catalogue
}

func nestedLast(a, b definition) int {
	switch {
	case a.nested == b.nested:
		return 0
	case a.nested:
		return 1
	default:
		return -1
	}
}

// warnOfSplitFolders finds a SKILL.md and a manifest that share a folder but, perhaps by a slip, not a name.
func (r *reading) warnOfSplitFolders() {
	first := map[string]definition{}
	for _, defined := range r.definitions {
		if other, shared := first[defined.Dir]; !shared {
			first[defined.Dir] = defined
		} else if defined.Dir != "" && other.Name != defined.Name {
			r.warnings.Addf(defined.Source, "skill %q shares its folder with %q (%s); give both one name if they are one skill", defined.Name, other.Name, other.Source)
		}
	}
}

// joinFolders makes one skill of a SKILL.md and the manifest beside it.
func (r *reading) joinFolders(namesakes []definition) []definition {
	var joined []definition
	for _, defined := range namesakes {
		i := slices.IndexFunc(joined, func(other definition) bool {
			return defined.Dir != "" && other.Dir != "" && defined.format != other.format &&
				(defined.Manifest == nil || other.Manifest == nil) && realpath.Of(defined.Dir) == realpath.Of(other.Dir)
		})
		if i < 0 {
			joined = append(joined, defined)
			continue
		}
		markdown, manifest := joined[i], defined
		if markdown.format != markdownFormat {
			markdown, manifest = manifest, markdown
		}
		// Hosts show the SKILL.md's description, but the manifest's version is the one that is released.
		r.warnOfOtherVersion(markdown, manifest)
		markdown.Version = cmp.Or(manifest.Version, markdown.Version)
		markdown.content += manifest.content
		joined[i] = markdown.filledFrom(manifest)
	}
	return joined
}

// joinRegistry folds registry entries into the skills that they name. It keeps the order.
func (r *reading) joinRegistry(namesakes []definition) []definition {
	isOwn := func(defined definition) bool {
		return defined.format == markdownFormat || defined.format == manifestFormat
	}
	highest := slices.IndexFunc(namesakes, isOwn)
	if highest < 0 {
		return namesakes
	}
	for _, entry := range namesakes {
		if entry.format != registryFormat {
			continue
		}
		version := entry.Version
		if !slices.ContainsFunc(namesakes, func(own definition) bool { return isOwn(own) && CompareVersions(own.Version, version) == 0 }) {
			version = namesakes[highest].Version
			r.warnOfOtherVersion(entry, namesakes[highest])
		}
		for i, own := range namesakes {
			if isOwn(own) && CompareVersions(own.Version, version) == 0 { // every copy, so that they stay copies
				namesakes[i] = own.filledFrom(entry)
			}
		}
	}
	return slices.DeleteFunc(namesakes, func(defined definition) bool { return defined.format == registryFormat })
}

func (r *reading) warnOfOtherVersion(ignored, used definition) {
	if ignored.Version != "" && used.Version != "" && CompareVersions(ignored.Version, used.Version) != 0 {
		r.warnings.Addf(ignored.Source, "version %s of %q is ignored: %s says %s", ignored.Version, used.Name, used.Source, used.Version)
	}
}

// filledFrom takes from other whatever d does not say.
func (d definition) filledFrom(other definition) definition {
	skill := *d.Skill
	skill.Version = cmp.Or(skill.Version, other.Version)
	skill.Description = cmp.Or(skill.Description, other.Description)
	skill.Author = cmp.Or(other.Author, skill.Author)
	skill.Priority = cmp.Or(skill.Priority, other.Priority)
	skill.Routing = skill.Routing.with(other.Routing)
	skill.Hidden = skill.Hidden || other.Hidden && other.Manifest != nil // it says `internal`
	skill.Manifest = cmp.Or(skill.Manifest, other.Manifest)
	if other.Manifest != nil && other.Manifest.Unsupported != "" {
		skill.Manifest = new(*skill.Manifest)
		skill.Manifest.Unsupported = other.Manifest.Unsupported
	}
	skill.Examples = union(skill.Examples, other.Examples)
	skill.Keywords = union(skill.Keywords, other.Keywords)
	skill.Written = slices.Concat(skill.Written, other.Written)
	if skill.InputSchema == nil {
		skill.InputSchema = other.InputSchema
	}
	d.Skill, d.incomplete = &skill, d.incomplete || other.incomplete
	return d
}

func union(first, second []string) []string {
	all := slices.Clone(first)
	for _, phrase := range second {
		if !slices.Contains(first, phrase) {
			all = append(all, phrase)
		}
	}
	return all
}

// distinctVersions drops copies and reports clashes among namesakes, which come highest version first.
func (r *reading) distinctVersions(namesakes []definition) []*Skill {
	var kept definition
	var versions []*Skill
	for _, defined := range namesakes {
		switch {
		case len(versions) == 0 || CompareVersions(kept.Version, defined.Version) != 0:
			if len(versions) > 0 && parseVersion(defined.Version) == nil && !defined.incomplete {
				r.warnings.Addf(defined.Source, "skill %q has no semantic version here, so the one at %s is used", defined.Name, versions[0].Source)
			}
			if len(versions) > 0 {
				r.passOverVersion(defined, versions[0])
			}
			r.checkDescription(defined)
			kept, versions = defined, append(versions, defined.Skill)
		case kept.incomplete || defined.incomplete:
		case kept.isCopyOf(defined) || kept.isHostCopyOf(defined):
			r.passOverCopy(defined, kept)
		case defined.nested:
			r.skip(defined.Source, "skipped as a page of the skill around it, since %s has the name %q too",
				kept.Source, kept.Name)
		default:
			r.problems.Addf(defined.Source, "skill %q is also defined, differently, at %s; rename one or give it another version", defined.Name, kept.Source)
		}
	}
	return versions
}

func (d definition) isCopyOf(other definition) bool {
	return d.Hash() == other.Hash() && (d.content == other.content || d.content == "" || other.content == "")
}

// checkDescription is a warning in the formats whose own hosts would load the skill.
func (r *reading) checkDescription(defined definition) {
	const message = `skill %q has no "description", so a router has only its name to go by`
	defined.NeedsDescription = defined.format != markdownFormat && defined.format != toolsFormat
	switch {
	case defined.Description != "" || defined.Hidden || defined.incomplete:
	case !defined.NeedsDescription:
		r.warnings.Addf(defined.Source, message, defined.Name)
	default:
		r.problems.Addf(defined.Source, message, defined.Name)
	}
}
