package stage

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
)

// Dir is the folder, beside the project file, of the stages and the kept versions. Its dot keeps
// agent hosts, Go and the search for skills out of the copies.
const Dir = ".releases"

// Unnamed is the environment of a project that declares none.
const Unnamed = "default"

const (
	formatVersion  = 1
	baselineSuffix = ".baseline.json"
)

// File is the stages of one environment.
type File struct {
	FormatVersion int               `json:"format_version"`
	Environment   string            `json:"environment"`
	Skills        map[string]*Skill `json:"skills"`

	Path  string     `json:"-"`
	Shelf kept.Shelf `json:"-"`
}

// Read returns an environment's stages, which are empty until a first promotion.
func Read(project, environment string) (*File, error) {
	environment = cmp.Or(environment, Unnamed)
	f := &File{Path: filepath.Join(project, Dir, url.QueryEscape(environment)+".json")}
	f.Shelf = kept.Shelf{Dir: filepath.Join(project, Dir, "kept"), Project: project, Scratch: filepath.Join(project, record.StateDir, "kept")}
	err := f.read()
	f.FormatVersion, f.Environment = formatVersion, environment
	if f.Skills == nil {
		f.Skills = map[string]*Skill{}
	}
	return f, err
}

func (f *File) read() error {
	at := problem.Position{Path: f.Path}
	if _, err := os.Stat(f.Path); errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	text, err := textfile.Read(f.Path)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(text))
	decoder.DisallowUnknownFields()
	switch err := decoder.Decode(f); {
	case f.FormatVersion > formatVersion:
		return problem.New(at, "format version %d is from a newer skilldrill; upgrade it", f.FormatVersion)
	case bytes.Contains(text, []byte("\n<<<<<<< ")):
		return problem.New(at, "it holds a merge conflict; take one side, and promote the other's skills again")
	case err != nil:
		return problem.New(at, "not a file of stages: %v", err)
	case f.FormatVersion < 1:
		return problem.New(at, "not a file of stages: it has no format_version")
	}
	for name, skill := range f.Skills {
		if skill == nil || slices.ContainsFunc(skill.All(), func(one Staged) bool { return one.Name != name || one.Content == "" || one.Evidence.Run == "" }) {
			return problem.New(at, "the entry of %s is damaged; restore the file from version control", name)
		}
	}
	return nil
}

// Names returns the skills that have been promoted, sorted.
func (f *File) Names() []string { return slices.Sorted(maps.Keys(f.Skills)) }

// BaselinePath is where the run behind the latest promotion to live is kept as a baseline.
func (f *File) BaselinePath() string { return strings.TrimSuffix(f.Path, ".json") + baselineSuffix }

// Clone returns stages that can be moved without changing these.
func (f *File) Clone() *File {
	clone := *f
	clone.Skills = make(map[string]*Skill, len(f.Skills))
	for name, skill := range f.Skills {
		clone.Skills[name] = new(*skill)
	}
	return &clone
}

// Environments returns the stages of every environment of a project that has any.
func Environments(project string) (all []*File, err error) {
	entries, _ := os.ReadDir(filepath.Join(project, Dir))
	for _, entry := range entries {
		escaped, isJSON := strings.CutSuffix(entry.Name(), ".json")
		if name, _ := url.QueryUnescape(escaped); isJSON && !strings.HasSuffix(entry.Name(), baselineSuffix) {
			one, unreadable := Read(project, name)
			all, err = append(all, one), errors.Join(err, unreadable)
		}
	}
	return all, err
}

// Save writes the stages, and removes the copies that no environment needs any more.
func (f *File) Save() error {
	text, err := json.MarshalIndent(f, "", "  ")
	if err != nil {
		return err
	}
	if err := textfile.Replace(f.Path, append(text, '\n')); err != nil {
		return err
	}
	all, err := Environments(f.Shelf.Project)
	if err != nil {
		return nil //nolint:nilerr // what an unreadable environment needs is unknown, so every copy stays
	}
	var wanted []kept.Key
	for _, environment := range all {
		for _, skill := range environment.Skills {
			for _, one := range skill.All() {
				wanted = append(wanted, one.Key)
			}
		}
	}
	return f.Shelf.Prune(wanted)
}
