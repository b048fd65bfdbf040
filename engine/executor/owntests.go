package executor

import (
	"cmp"
	_ "embed"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

const ownTestTimeout = 2 * time.Minute

//go:embed owntest_runner.py
var ownTestRunner string

var (
	testFile         = lazy.Regexp(`^(test_.*|.*_test)\.py$`) // as pytest finds them
	selfTestFunction = lazy.Regexp(`(?m)^(?:async\s+)?def\s+(_?(?:run_)?self_?tests?)\(\s*\)`)
	selfTestFlag     = lazy.Regexp(`(?m)^[^#\n]*(?:add_argument\(|argv.*)["'](--self-?test|--test)["']` +
		`|["'](--self-?test|--test)["']\s+in\s+(?:sys\.)?argv`)
)

// OwnTests returns, for each test that comes with a skill, a skill of the same name that runs it:
// one for each test file under tests/, and one for a self-test in its Python code. spec may be nil.
func OwnTests(skill *skills.Skill, spec *Spec) (runners []*skills.Skill) {
	if skill.Dir == "" {
		return nil
	}
	add := func(test skills.OwnTest) {
		runner := *skill
		runner.InputSchema, runner.Manifest = nil, &skills.Manifest{
			Source: problem.Position{Path: filepath.Join(skill.Dir, test.File), Line: 1}, Scope: skills.ScopeSandbox,
			Runtime: skills.Runtime{Timeout: ownTestTimeout, RetryPolicy: skills.NoAutoRetry}, OwnTest: &test,
		}
		if spec.IsProgram() {
			test.Read = spec.command.access.readable
			if spec.command.confined { // or they hold what it really changes
				test.Folders = spec.command.access.folders
			}
		}
		runners = append(runners, &runner)
	}
	_ = fs.WalkDir(os.DirFS(skill.Dir), "tests", func(file string, entry fs.DirEntry, err error) error {
		switch {
		case errors.Is(err, fs.ErrNotExist): // most skills have no such folder
		case entry == nil, errors.Is(err, fs.ErrPermission): // running it reports why it cannot be read
			add(skills.OwnTest{File: file})
		case entry.IsDir() && (file == "tests/fixtures" || strings.HasPrefix(entry.Name(), ".")):
			return fs.SkipDir
		case !entry.IsDir() && testFile().MatchString(entry.Name()):
			add(skills.OwnTest{File: file})
		}
		return nil
	})
	if file := spec.pythonEntry(); file != "" {
		source, _ := os.ReadFile(spec.command.path(file)) // a call reports a file that is missing
		if flag := selfTestFlag().FindSubmatch(source); flag != nil {
			add(skills.OwnTest{File: file, Start: cmp.Or(string(flag[1]), string(flag[2]))})
		} else if function := selfTestFunction().FindSubmatch(source); function != nil {
			add(skills.OwnTest{File: file, Start: string(function[1])})
		}
	}
	return runners
}

func (s *Spec) pythonEntry() string {
	switch {
	case !s.IsProgram():
		return ""
	case len(s.command.args) > 0 && strings.HasSuffix(s.command.args[0], ".py"):
		return filepath.Clean(s.command.args[0])
	default:
		return s.command.pythonFile
	}
}

// ownTest is always confined, and gets no network and no variable.
func (p *parser) ownTest(test *skills.OwnTest) {
	spec := p.newCommand()
	spec.dir, _ = filepath.Abs(p.skill.Dir) // newCommand has reported a missing current folder
	spec.pythonFile, spec.pythonRunner, spec.args = test.File, ownTestRunner, []string{test.Start}
	spec.access.folders = test.Folders
	for _, path := range test.Read {
		spec.access.read = append(spec.access.read, p.template(textNode(path, p.spec.At)))
	}
	p.spec.Kind, p.spec.command = Python, spec
}
