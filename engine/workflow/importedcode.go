package workflow

import (
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/realpath"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

var (
	// loadsCode finds the lines with which a script loads other code, or says where to look for it.
	loadsCode = lazy.Regexp(`^\s*(?:import|from|source|\.)\s|\brequire|sys\.path|__file__|__dirname|SKILL_DIR` +
		`|\bfrom\s+['"]`)
	fileStem = lazy.Regexp(`[\pL\pN_-]+`)
)

// importedCode lists the code that a script can load without declaring it, and that it names where it loads code.
// So `import rates` counts rates.py beside a list of skills, and a path to ../../lib counts that folder.
func (s *Skill) importedCode(top string) (paths []string) {
	folders := s.undeclaredFolders(top)
	if len(folders) == 0 {
		return nil
	}
	anchor, asked := s.Anchor(), map[string]bool{}
	unread, _ := s.Executor.Sources()
	for _, file := range s.Files() {
		unread = append(unread, filepath.Join(anchor, file))
	}
	for ; len(unread) > 0; unread = unread[1:] {
		for _, word := range s.disk.imports.get(unread[0], wordsOfImports) {
			if asked[word] {
				continue
			}
			asked[word] = true
			for _, folder := range folders {
				for _, path := range s.disk.stems.get(folder, entriesByStem)[word] {
					if !realpath.Contains(path, anchor) {
						found := s.disk.codeAt(top, path)
						paths, unread = append(paths, found...), append(unread, found...)
					}
				}
			}
		}
	}
	return paths
}

// undeclaredFolders are where a program may load code that is neither in a folder of its own nor under read.
// An entry of a list shares its folder, and a program that is not confined can reach all of the project.
func (s *Skill) undeclaredFolders(top string) (folders []string) {
	if !s.Executor.IsProgram() {
		return nil
	}
	anchor := s.Anchor()
	if s.Dir == "" {
		code, _ := s.Executor.Sources()
		for _, file := range slices.DeleteFunc(code, func(file string) bool { return !IsCode(file) }) {
			folders = append(folders, filepath.Dir(file))
		}
		folders = append(folders, anchor)
	}
	for dir := anchor; !s.Executor.Confined() && dir != filepath.Dir(dir); {
		if dir = filepath.Dir(dir); !isOwn(top, dir) {
			break
		}
		folders = append(folders, dir)
	}
	return slices.Compact(folders)
}

func wordsOfImports(file string) (words []string) {
	if !IsCode(file) && (filepath.Ext(file) != "" || !isScript(file)) {
		return nil
	}
	text, _ := textfile.Read(file) // running the skill reports what cannot be read
	for line := range strings.Lines(string(text)) {
		if loadsCode().MatchString(line) {
			words = append(words, fileStem().FindAllString(line, -1)...)
		}
	}
	return words
}

// entriesByStem lists a folder's entries under their names, less any extension.
func entriesByStem(folder string) map[string][]string {
	paths := map[string][]string{}
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		stem := strings.TrimSuffix(entry.Name(), filepath.Ext(entry.Name()))
		paths[stem] = append(paths[stem], filepath.Join(folder, entry.Name()))
	}
	return paths
}
