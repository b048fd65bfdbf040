package project

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

//go:embed starter
var starter embed.FS

// Init writes what a folder lacks to be a project, and returns the paths written. It replaces nothing.
func Init(dir string) ([]string, error) {
	if found := existing(dir, FileName, "skilldrill.yml"); len(found) > 0 {
		return nil, fmt.Errorf("%s exists already", found[0])
	}
	p := &Project{Dir: dir, servers: &executor.MCPServers{}}
	files, _ := fs.Sub(starter, "starter")
	content := func(name string) string {
		text, _ := fs.ReadFile(files, name) // embedded above
		return string(text)
	}
	wanted := [][2]string{{FileName, content(FileName)}}
	if len(p.SkillPaths()) == 0 {
		for _, name := range []string{"skills/order-summary/SKILL.md", "skills/order-lookup/SKILL.md", "golden/orders.yaml"} {
			wanted = append(wanted, [2]string{name, content(name)})
		}
	} else {
		library, err := p.LoadLibrary()
		if err != nil {
			return nil, err
		}
		catalogue := library.Catalogue
		if suite, err := p.LoadCases(catalogue); err == nil && len(suite.Cases) == 0 {
			wanted = append(wanted, [2]string{"golden/cases.yaml", strings.ReplaceAll(content("cases.yaml"), "SKILL", strconv.Quote(catalogue.Skills[0].Name))})
		}
	}
	var written []string
	for _, file := range wanted {
		path := filepath.Join(dir, file[0])
		if _, err := os.Lstat(path); !errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := textfile.Replace(path, []byte(file[1])); err != nil {
			return written, err
		}
		written = append(written, path)
	}
	return written, nil
}

// Exists reports whether a folder has a project file.
func Exists(dir string) bool { return len(existing(dir, FileName, "skilldrill.yml")) > 0 }
