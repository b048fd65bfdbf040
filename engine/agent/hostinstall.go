package agent

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

const skillFileName = "SKILL.md"

var (
	unsafeInFolder = lazy.Regexp(`^\.|[^\pL\pN_.-]`)
	// listedField matches a field of front matter that hosts list, with the lines that continue it.
	listedField = lazy.Regexp(`(?m)^["']?(?:description|when_to_use)["']?[ \t]*:.*\n(?:(?:[ \t-].*)?\n)*`)
	frontMatter = lazy.Regexp(`(?s)\A(\s*---[ \t]*\n)(.*?\n)??((?:---|\.\.\.)[ \t]*(?:\n.*)?)\z`)
)

func pluginApart(at places, plugin string) string { return filepath.Join(at.pluginsFolder, plugin) }

func (s Skill) shortName() string { return strings.TrimPrefix(s.Name, s.Plugin+":") }

// Folder is where the skill lies below skills/.
func (s Skill) Folder() string { return cmp.Or(filepath.Join(s.Below...), folderName(s.shortName())) }

func folderName(name string) string { return unsafeInFolder().ReplaceAllString(name, "-") }

// install puts the skills where the host looks for them, and returns the names of the plugins' folders.
func (h *host) install(all []Skill, at places) (plugins []string, err error) {
	// Without prefixes, a host shows only one of two namesakes. That is the project's own, or else the first.
	all = slices.Clone(all)
	slices.SortStableFunc(all, func(a, b Skill) int { return min(len(a.Plugin), 1) - min(len(b.Plugin), 1) })
	taken := map[string]bool{}
	for _, skill := range all {
		root := filepath.Join(at.workspace, h.folder)
		if skill.Plugin != "" && h.pluginFolder != nil {
			plugin := folderName(skill.Plugin)
			root = h.pluginFolder(at, plugin)
			if !slices.Contains(plugins, plugin) {
				plugins = append(plugins, plugin)
				manifest := []byte(jsonText(object{"name": skill.Plugin}))
				if err := writeFile(filepath.Join(root, ".claude-plugin", "plugin.json"), manifest, 0o644); err != nil {
					return nil, err
				}
			}
		}
		folder, name := filepath.Join(root, "skills", skill.Folder()), root+":"+skill.shortName()
		if taken[name] {
			continue
		}
		for taken[folder] { // two skills from different places may have folders of one name
			folder += "-2"
		}
		taken[name], taken[folder] = true, true
		if skill.OnInstall != nil {
			skill.OnInstall(folder)
		}
		if err := skill.copyTo(folder); err != nil {
			return nil, fmt.Errorf("install the skill %s: %w", skill.Name, err)
		}
	}
	return plugins, nil
}

func (s Skill) copyTo(folder string) error {
	// Hosts skip a skill.md in lower case, and writing a SKILL.md beside it would hide that.
	own := slices.IndexFunc(s.Files, func(file string) bool { return strings.EqualFold(file, skillFileName) })
	if own < 0 && s.Hidden {
		return nil
	}
	for _, file := range s.Files {
		if err := copyFile(filepath.Join(s.Dir, file), filepath.Join(folder, file)); err != nil {
			return err
		}
	}
	description := "description: " + jsonText(s.Description) + "\n"
	if own < 0 {
		text := fmt.Sprintf("---\nname: %s\n%s---\n%s\n", jsonText(s.shortName()), description, s.Description)
		return writeFile(filepath.Join(folder, skillFileName), []byte(text), 0o644)
	}
	if s.Description == "" {
		return nil
	}
	text, err := textfile.Read(filepath.Join(s.Dir, s.Files[own]))
	if err != nil {
		return err
	}
	parts := frontMatter().FindStringSubmatch(string(text))
	if parts == nil {
		return fmt.Errorf("%s has no front matter", s.Files[own])
	}
	edited := parts[1] + listedField().ReplaceAllString(parts[2], "") + description + parts[3]
	return writeFile(filepath.Join(folder, s.Files[own]), []byte(edited), 0o644)
}

// copyFile keeps a script runnable. It leaves a file that is already there, which is that of a nested skill.
func copyFile(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer source.Close()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := create(to, os.O_EXCL, info.Mode().Perm()|0o600)
	if errors.Is(err, fs.ErrExist) {
		return nil
	} else if err != nil {
		return err
	}
	_, err = target.ReadFrom(source)
	return errors.Join(err, target.Close())
}

func writeFile(path string, content []byte, mode os.FileMode) error {
	file, err := create(path, os.O_TRUNC, mode)
	if err != nil {
		return err
	}
	_, err = file.Write(content)
	return errors.Join(err, file.Close())
}

// create makes a file's folders too.
func create(path string, flag int, mode os.FileMode) (*os.File, error) {
	flag |= os.O_WRONLY | os.O_CREATE
	if file, err := os.OpenFile(path, flag, mode); !errors.Is(err, fs.ErrNotExist) {
		return file, err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return nil, err
	}
	return os.OpenFile(path, flag, mode)
}
