package skills

import (
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/skills/hosts"
)

// HostCopy is one SKILL.md of a skill. A repository may keep a copy in each host's folder.
type HostCopy struct {
	hosts.File
	Path string
	// Folder is the host's folder that holds it, such as .claude. It is empty for a skill that is yet to be installed.
	Folder string
}

// CopyFor returns the SKILL.md that a host would read, and whether it lies where that host can get it.
// It returns nil for a skill in another format.
func (s *Skill) CopyFor(host hosts.Host) (file *HostCopy, reachable bool) {
	i := slices.IndexFunc(s.HostCopies, func(c HostCopy) bool { return host.Reads(c.Folder) })
	if i < 0 {
		i = slices.IndexFunc(s.HostCopies, func(c HostCopy) bool { return c.Folder == "" })
	}
	if len(s.HostCopies) == 0 {
		return nil, false
	}
	return &s.HostCopies[max(i, 0)], i >= 0
}

// For returns the listing as a host shows it. The empty name stands for no host in particular.
func (l Listing) For(host hosts.Name) Listing {
	if view, differs := l.Hosts[host]; differs {
		l.Description, l.Hidden = view.Description, view.Withheld != ""
	}
	l.Hosts = nil
	return l
}

// WithNotes returns the listing with more lines after its description, for every host.
func (l Listing) WithNotes(notes []string) Listing {
	noted := func(description string) string { return strings.Join(append([]string{description}, notes...), "\n") }
	views := l.Hosts
	l.Description, l.Hosts = noted(l.Description), nil
	for host, view := range views {
		l.setView(host, hosts.View{Description: noted(view.Description), Withheld: view.Withheld})
	}
	return l
}

// relisted gives a listing another description, and each host its view of the edited files.
func (s *Skill) relisted(listing Listing, description string, edit func(*hosts.File)) Listing {
	before := listing
	listing.Description, listing.Hosts = description, nil
	for _, host := range hosts.All() {
		file, _ := s.CopyFor(host)
		if file == nil {
			continue
		}
		edited, view := file.File, before.Hosts[host.Name]
		edit(&edited)
		if view.Withheld == "" || view == host.View(file.File) { // otherwise it is withheld for where it lies
			view = host.View(edited)
		}
		if withheld := view.Withheld != ""; withheld != listing.Hidden || !withheld && view.Description != description {
			listing.setView(host.Name, view)
		}
	}
	return listing
}

func (l *Listing) setView(host hosts.Name, view hosts.View) {
	if l.Hosts == nil {
		l.Hosts = map[hosts.Name]hosts.View{}
	}
	l.Hosts[host] = view
}

// addHostViews works out what each host makes of each SKILL.md, given the paths that were searched.
func (r *reading) addHostViews(catalogue *Catalogue, searched []string) {
	table, places := hosts.All(), newPlacer(searched)
	placed := map[string][]HostCopy{} // by path
	copies := map[string][]string{}   // the paths for each name
	foldersInUse := map[string]bool{}
	for _, defined := range r.definitions {
		if len(defined.HostCopies) == 0 {
			continue
		}
		file := defined.HostCopies[0]
		placed[file.Path] = places.place(file)
		for _, one := range placed[file.Path] {
			foldersInUse[one.Folder] = true
		}
		if !defined.nested {
			copies[defined.Name] = append(copies[defined.Name], file.Path)
		}
	}
	for _, name := range catalogue.Names() {
		versions := catalogue.Versions(name)
		for i, skill := range versions {
			if len(skill.HostCopies) == 0 {
				continue
			}
			own := skill.HostCopies[0].Path
			skill.HostCopies = slices.Clone(placed[own])
			// A host reads the file in its own folder, even if that is a lower version.
			for _, path := range copies[name] {
				if i == 0 && path != own {
					skill.HostCopies = append(skill.HostCopies, placed[path]...)
				}
			}
			skill.addViews(table, foldersInUse)
		}
	}
}

// addViews keeps only the views that differ from the listing.
func (s *Skill) addViews(table []hosts.Host, foldersInUse map[string]bool) {
	for _, host := range table {
		file, reachable := s.CopyFor(host)
		view := host.View(file.File)
		// Where a host's folders hold no skills at all, the user is asking how it would treat these once installed.
		if !reachable && slices.ContainsFunc(host.Folders, func(folder string) bool { return foldersInUse[folder] }) {
			view = hosts.View{Withheld: "it lies in " + file.Folder + ", where " + host.Title + " does not look"}
		}
		if withheld := view.Withheld != ""; withheld != s.Hidden || !withheld && view.Description != s.Description {
			s.setView(host.Name, view)
		}
	}
}
