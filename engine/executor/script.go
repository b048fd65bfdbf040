package executor

import (
	"bytes"
	"cmp"
	_ "embed"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

const defaultPythonFile = "execute.py"

//go:embed python_runner.py
var pythonRunner string

var definesExecute = lazy.Regexp(`(?m)^(?:(?:async\s+)?def\s+execute\b|execute\s*[:=]|from\s+\S+\s+import\s.*\bexecute\b)`)

func (p *parser) python(node *document.Node) *commandSpec {
	var written struct {
		writtenAccess
		Entry string           `json:"entry"`
		Hosts []*document.Node `json:"hosts"`
	}
	if node.Kind == document.String {
		written.Entry = node.Text
	} else {
		p.decode(node, &written)
	}
	spec := p.newCommand()
	spec.pythonFile, spec.access = cmp.Or(written.Entry, defaultPythonFile), p.access(written.writtenAccess)
	p.hosts(spec, written.Hosts)
	return spec
}

// implied finds the executor of a manifest that has no executor key. It leaves the kind empty if there is none.
func (p *parser) implied() {
	var script skills.Script
	if declared := p.skill.Manifest.Script; declared != nil {
		script = *declared
	}
	switch {
	case script.Entry != "" || script.Language != "":
		p.script(script)
	case p.skill.Dir != "" && exists(filepath.Join(p.skill.Dir, defaultPythonFile)):
		script.Entry = defaultPythonFile
		p.script(script)
	}
}

func (p *parser) script(script skills.Script) {
	interpreters := map[string]string{
		"python": "python3", "python3": "python3", "py": "python3", "bash": "bash", "shell": "bash", "sh": "bash",
		"node": "node", "nodejs": "node", "javascript": "node", "js": "node", "mjs": "node", "cjs": "node",
	}
	language := strings.ToLower(cmp.Or(script.Language, strings.TrimPrefix(filepath.Ext(script.Entry), ".")))
	spec := p.newCommand()
	spec.program, spec.access = interpreters[language], access{anyNetwork: script.AllowNetwork, anyFile: script.AllowFilesystem}
	spec.access.folders, spec.access.readsOnly = script.Folders, p.skill.Manifest.Scope == skills.ScopeReadOnly
	p.spec.Kind, p.spec.command = Command, spec
	if spec.program == "python3" {
		script.Entry = cmp.Or(script.Entry, defaultPythonFile)
	}
	source, err := os.ReadFile(spec.path(script.Entry))
	switch {
	case spec.program == "":
		p.problems.Addf(p.spec.At, "execution: unknown language %q%s", language, problem.Suggest(language, slices.Sorted(maps.Keys(interpreters))))
	case script.Entry == "":
		p.problems.Addf(p.spec.At, "execution needs an entry")
	case err != nil:
		p.problems.Addf(p.spec.At, "execution: %v", err)
	case spec.program == "python3" && isPythonFunction(script.Entry, source):
		p.spec.Kind, spec.program, spec.pythonFile = Python, "", script.Entry
	case filepath.IsAbs(script.Entry):
		spec.args = []string{script.Entry}
	default:
		spec.args = []string{"./" + script.Entry}
	}
}

// isPythonFunction tells a file that offers execute(inputs) from a script that reads standard input.
func isPythonFunction(entry string, source []byte) bool {
	return definesExecute().Match(source) || entry == defaultPythonFile && !bytes.Contains(source, []byte("stdin"))
}
