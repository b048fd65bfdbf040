package workflow

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// body is the part of a workflow file that a manifest does not have. A plan has only this.
type body struct {
	Steps      []*document.Node `json:"steps"`
	Output     *document.Node   `json:"output"`
	MaxSeconds skills.Seconds   `json:"max_seconds"`

	maxSecondsAt problem.Position
}

// writtenStep is any kind of step.
type writtenStep struct {
	At        problem.Position `json:"-"`
	ID        string           `json:"id"`
	Goal      string           `json:"goal"` // for readers
	When      *document.Node   `json:"when"`
	DependsOn []*document.Node `json:"depends_on"`
	OnFailure *document.Node   `json:"on_failure"`
	Timeout   skills.Seconds   `json:"timeout_seconds"`

	Skill       *document.Node `json:"skill"`
	Version     *document.Node `json:"version"`
	Inputs      *document.Node `json:"inputs"`
	MaxRetries  *int           `json:"max_retries"`
	Placeholder *document.Node `json:"placeholder"`
	Locks       []string       `json:"resource_lock"`
	Requires    []string       `json:"requires"`

	ForEach  *document.Node `json:"for_each"`
	MaxItems *int           `json:"max_items"`
	Undo     *document.Node `json:"undo"`

	Approval *document.Node `json:"approval"`
	Expires  skills.Seconds `json:"expires_seconds"`

	Fail *document.Node `json:"fail"`

	Parallel []*document.Node `json:"parallel"`
	Limit    *int             `json:"limit"`
	Join     Join             `json:"join"`

	Branches []struct {
		At    problem.Position `json:"-"`
		When  *document.Node   `json:"when"`
		Steps []*document.Node `json:"steps"`
	} `json:"branches"`

	standsIn string // why this is the fallback of the step that was written
}

// files lists the workflow files at a path, or with cases set, the case files among them.
func files(path string, cases bool, problems *problem.List) []string {
	if info, err := os.Stat(path); err != nil || !info.IsDir() {
		return slices.DeleteFunc([]string{path}, func(string) bool { return cases }) // reading it says what is wrong
	}
	var found []string
	err := filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
		switch hidden := err == nil && strings.HasPrefix(entry.Name(), ".") && filepath.Clean(file) != filepath.Clean(path); {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case !hidden && !entry.IsDir() && isCaseFile(file) == cases && slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(file))):
			found = append(found, file)
		}
		return nil
	})
	problems.Add(problem.Position{Path: path}, err)
	return found
}

// CaseFiles lists the files among workflows that hold cases, such as NAME.cases.yaml.
func CaseFiles(paths ...string) []string {
	var found []string
	for _, path := range paths {
		found = append(found, files(path, true, &problem.List{})...) // Load reports what cannot be read
	}
	return found
}

func isCaseFile(path string) bool {
	name := strings.ToLower(filepath.Base(path))
	return strings.HasSuffix("."+strings.TrimSuffix(name, filepath.Ext(name)), ".cases")
}

// readFile splits a workflow file into the skill that it is and the steps that carry it out.
func readFile(path string, problems *problem.List) (*skills.Skill, *body) {
	root, err := document.Read(path)
	if problems.Add(problem.Position{Path: path}, err); err != nil {
		return nil, nil
	}
	if root.Get("steps") == nil {
		problems.Addf(root.At, "not a workflow: it needs a name and steps")
		return nil, nil
	}
	own, rest := *root, *root
	isOwn := func(f document.Field) bool {
		return slices.Contains([]string{"steps", "output", "max_seconds"}, strings.ToLower(f.Key))
	}
	own.Fields = slices.DeleteFunc(slices.Clone(root.Fields), func(f document.Field) bool { return !isOwn(f) })
	rest.Fields = slices.DeleteFunc(slices.Clone(root.Fields), isOwn)
	written := &body{}
	*problems = append(*problems, document.Decode(&own, written)...)
	if most := root.Get("max_seconds"); most != nil {
		written.maxSecondsAt = most.At
	}
	skill, mistakes := skills.Composite(&rest, root)
	*problems = append(*problems, mistakes...)
	if len(written.Steps) == 0 {
		problems.Addf(root.Get("steps").At, "the workflow has no steps")
	}
	return skill, written
}
