package skills

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/skills/hosts"
)

// placer finds where a SKILL.md lies, as hosts would judge it.
type placer struct {
	searched map[string]bool
	folders  []string // in which any host looks
}

func newPlacer(searched []string) placer {
	p := placer{searched: map[string]bool{}}
	for _, path := range searched {
		p.searched[filepath.Clean(path)] = true
	}
	for _, host := range hosts.All() {
		p.folders = union(p.folders, host.Folders)
	}
	return p
}

// place returns a copy for each host's folder that links to the file, and then the file with its place filled in.
func (p placer) place(file HostCopy) (copies []HostCopy) {
	skillsDir := skillsFolderOf(file.Path)
	if skillsDir == "" {
		return []HostCopy{file}
	}
	dir, project := filepath.Dir(file.Path), filepath.Dir(skillsDir)
	if below, _ := filepath.Rel(skillsDir, dir); below != "." && !p.isNamedBelow(skillsDir, file.Path) {
		file.Below = strings.Split(filepath.ToSlash(below), "/")
	}
	if isHostFolder(filepath.Base(project)) {
		file.Folder, project = filepath.Base(project), filepath.Dir(project)
	}
	if file.Folder == "" && len(file.Below) <= 1 {
		return []HostCopy{file} // every host can get it already
	}
	// A file is loaded once however many links lead to it, so the links are looked for here.
	for _, folder := range p.folders {
		link := filepath.Join(project, folder, "skills", filepath.Base(dir), file.FileName)
		if link != file.Path && isSameFile(link, file.Path) {
			linked := file
			linked.Folder, linked.Below = folder, []string{filepath.Base(dir)}
			copies = append(copies, linked)
		}
	}
	return append(copies, file)
}

// isNamedBelow reports whether a plugin or the user named a folder that is deeper than skills/NAME, or a group
// such as skills/design. Hosts are then pointed at that folder, so how deep it lies does not matter.
func (p placer) isNamedBelow(skillsDir, file string) bool {
	skillDir := filepath.Dir(file)
	if filepath.Dir(skillDir) == skillsDir {
		return false
	}
	if p.searched[file] {
		return true
	}
	for dir := skillDir; dir != skillsDir; dir = filepath.Dir(dir) {
		if p.searched[dir] && (dir == skillDir || !exists(filepath.Join(dir, "SKILL.md"))) {
			return true
		}
	}
	return false
}

func isSameFile(a, b string) bool {
	first, err := os.Stat(a)
	if err != nil {
		return false
	}
	second, err := os.Stat(b)
	return err == nil && os.SameFile(first, second)
}
