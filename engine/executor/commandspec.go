package executor

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/schema"
	"github.com/skilldrill/skilldrill/skills"
)

// commandSpec is a program that is started once a call.
type commandSpec struct {
	// Exactly one of these three is set. Paths are as written.
	program, goPackage, pythonFile string
	pythonRunner                   string // what is given pythonFile, if not the code that calls its execute

	args     []string
	dir      string // absolute; the folder that relative paths start from
	keptFrom string // for a kept version, the folder that dir is a copy of
	access   access
	confined bool
	// outputFields are those of the output schema, which may take the names of an envelope's for its own.
	outputFields []string
}

func (p *parser) command(node *document.Node) *commandSpec {
	spec := p.newCommand()
	if node.Kind != document.Map {
		spec.program, spec.args = p.argv(node)
		return spec
	}
	var written struct {
		writtenAccess
		Run   *document.Node   `json:"run"`
		Go    string           `json:"go"`
		Args  []string         `json:"args"`
		Hosts []*document.Node `json:"hosts"`
	}
	decoded := p.decode(node, &written)
	spec.access = p.access(written.writtenAccess)
	p.hosts(spec, written.Hosts)
	switch {
	case !decoded:
	case (written.Run == nil) == (written.Go == ""):
		p.problems.Addf(p.spec.At, "command needs exactly one of run and go")
	case written.Run != nil:
		spec.program, spec.args = p.argv(written.Run)
	}
	spec.goPackage, spec.args = written.Go, append(spec.args, written.Args...)
	return spec
}

func (p *parser) newCommand() *commandSpec {
	manifest := p.skill.Manifest
	dir, err := filepath.Abs(filepath.Dir(manifest.Source.Path))
	p.problems.Add(p.spec.At, err)
	return &commandSpec{
		dir:          dir,
		keptFrom:     p.skill.KeptFrom,
		confined:     manifest.Scope != skills.ScopeWrite && manifest.Scope != skills.ScopeProduction && len(manifest.SideEffects) == 0,
		outputFields: schema.ShapeOf(manifest.OutputSchema).Fields(),
	}
}

func (p *parser) argv(node *document.Node) (program string, args []string) {
	var words []string
	if node.Kind == document.String {
		var err error
		if words, err = SplitWords(node.Text); err != nil {
			p.problems.Addf(node.At, "command: %v", err)
			return "", nil
		}
	} else if !p.decode(node, &words) {
		return "", nil
	}
	if len(words) == 0 || words[0] == "" {
		p.problems.Addf(node.At, "command is empty")
		return "", nil
	}
	return words[0], words[1:]
}

// path returns a declared path in absolute form.
func (c *commandSpec) path(written string) string { return pathFrom(c.dir, written) }

func pathFrom(dir, written string) string {
	if rest, inHome := strings.CutPrefix(written+"/", "~/"); inHome {
		if home, err := os.UserHomeDir(); err == nil {
			return filepath.Join(home, rest)
		}
	}
	if filepath.IsAbs(written) {
		return filepath.Clean(written)
	}
	return filepath.Join(dir, written)
}

// goFolder returns where the Go package really lies, since its go.mod is above that and not above a link to it.
func (c *commandSpec) goFolder() string {
	folder := c.path(c.goPackage)
	if resolved, err := filepath.EvalSymlinks(folder); err == nil {
		return resolved
	}
	return folder // building it says what is wrong
}

// ownFile returns the absolute form of a word that names a file relative to the skill's folder, or "".
// A word with no dot or slash, or with nothing but dots, is more likely to be a verb or a pattern.
func (c *commandSpec) ownFile(word string) string {
	if filepath.IsAbs(word) || !strings.ContainsAny(word, `./\`) || strings.Trim(word, ".") == "" {
		return ""
	}
	path := filepath.Join(c.dir, word)
	if !exists(path) {
		return ""
	}
	return path
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
