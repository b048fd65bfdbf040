// Package project finds and reads a user's project: its file, skills, cases and models.
package project

import (
	"cmp"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/project/gitsource"
	"github.com/skilldrill/skilldrill/harness/record"
	"github.com/skilldrill/skilldrill/harness/target"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/filekind"
	"github.com/skilldrill/skilldrill/internal/glob"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// FileName is the name of the project file.
const FileName = "skilldrill.yaml"

// None turns off the baseline, cache or judge that the project file names.
const None = "none"

const defaultTimeout = 30 * time.Second

// Settings can come from the project file or from flags. A zero field is unset.
type Settings struct {
	Skills        []string       `json:"skills"`
	Cases         []string       `json:"cases"`
	Exclude       []string       `json:"exclude"` // globs, relative to the project's folder
	Plugin        string         `json:"plugin"`  // the one plugin whose skills are tested
	Workflows     []string       `json:"workflows"`
	Stubs         []string       `json:"stubs"`
	Environment   string         `json:"default_environment"`
	Tasks         Tasks          `json:"tasks"`
	Drills        Drills         `json:"drills"`
	Release       Release        `json:"release"`
	Lint          Lint           `json:"lint"`
	Sandbox       Sandbox        `json:"sandbox"`
	PlainEnv      []string       `json:"plain_env"` // variables that programs get, and that are not secret
	DefaultModels []string       `json:"default_models"`
	Judge         string         `json:"judge"`         // a model, for the statements of agent cases
	SystemPrompt  string         `json:"system_prompt"` // a file
	Neutral       []string       `json:"neutral_skills"`
	Repeat        *int           `json:"repeat"`
	Concurrency   *int           `json:"concurrency"`
	Timeout       skills.Seconds `json:"timeout"`
	Gates         record.Gates   `json:"gates"`
	Baseline      string         `json:"baseline"`
	Cache         string         `json:"cache"`
	MaxCalls      *int           `json:"max_calls"`
	MaxCost       *float64       `json:"max_cost"`

	SharedSkills []gitsource.Source `json:"shared_skills"`
}

// Flags override the project file. Their paths are relative to the current folder.
type Flags struct {
	Settings
	Config    string
	BaseURL   string
	APIKeyEnv string
	SignIn    bool
	Writer    string // the model that drafts cases or proposes descriptions
	Offering  target.Offering
	Use       []string // each is SKILL@VERSION
}

// Project is a project file with flags laid over it, and its paths made relative to the current folder.
type Project struct {
	Settings
	Dir  string
	File string // empty when there is none

	flags        Flags
	getenv       func(string) string
	place        func(string) string // where an absolute path of the project file is read
	root         *document.Node
	mappings     []*golden.Mapping // the maps under cases; Cases holds only the plain paths
	entries      map[string]target.Entry
	fileJudge    string
	environments map[string]map[string]string
	servers      *executor.MCPServers
	credentials  *executor.Credentials
	routers      *target.Processes
	sharedPaths  []string // set by Connect
	partial      bool     // some skills are out of reach; see LoadOffline
	thorough     bool     // see skills.Search
}

// Open reads the project file, if there is one. After an error the project is still as complete as
// it can be, so that the mistakes in its other files can be reported at once.
func Open(flags Flags, getenv func(string) string) (*Project, error) {
	return open(flags, getenv, filepath.Clean)
}

func open(flags Flags, getenv func(string) string, place func(string) string) (*Project, error) {
	p := &Project{Dir: ".", File: flags.Config, flags: flags, getenv: getenv, place: place, servers: &executor.MCPServers{}}
	p.routers = &target.Processes{}
	if info, err := os.Stat(p.File); p.File == "" || err == nil && info.IsDir() {
		p.Dir = cmp.Or(p.File, ".")
		p.File = FileIn(p.Dir)
	}
	var problems problem.List
	if p.File != "" {
		p.Dir = filepath.Dir(p.File)
		var err error
		if p.root, err = document.Read(p.File); err != nil {
			return nil, err
		}
		problems = filekind.Project.Explain(p.root, p.readFile())
	}
	p.override(flags.Settings)
	p.check(&problems)
	p.checkTasks(&problems)
	p.Drills.check(&problems)
	problems = append(problems, gitsource.Check(p.SharedSkills)...)
	p.checkRelease(&problems)
	return p, problems.Err()
}

func (p *Project) readFile() problem.List {
	var file struct {
		Settings
		Cases        []*document.Node             `json:"cases"` // paths and mappings
		Models       map[string]target.Entry      `json:"models"`
		Environments map[string]map[string]string `json:"environments"`
		MCPServers   *document.Node               `json:"mcp_servers"`
	}
	problems := document.Decode(p.root, &file)
	p.Settings, p.entries, p.environments = file.Settings, file.Models, file.Environments
	problems = append(problems, p.readCaseEntries(file.Cases)...)
	for _, paths := range [][]string{p.Skills, p.Cases, p.Workflows, p.Stubs} {
		for i := range paths {
			paths[i] = p.resolve(paths[i])
		}
	}
	p.SystemPrompt, p.Baseline, p.Cache = p.resolve(p.SystemPrompt), p.resolve(p.Baseline), p.resolve(p.Cache)
	var mistakes problem.List
	p.servers, mistakes = executor.ParseMCPServers(file.MCPServers)
	return append(problems, mistakes...)
}

// NamedPaths lists the paths and patterns in the project file and the flags that a run cannot start without.
func (p *Project) NamedPaths() []string {
	paths := slices.Concat(p.Skills, p.Cases, p.Workflows, p.Stubs, []string{p.Baseline})
	for _, mapping := range p.mappings {
		paths = append(paths, mapping.Paths...)
	}
	return slices.DeleteFunc(paths, func(path string) bool { return path == "" || path == None })
}

func (p *Project) resolve(path string) string {
	switch {
	case path == "" || path == None:
		return path
	case filepath.IsAbs(path):
		return p.place(path)
	default:
		return filepath.Join(p.Dir, path)
	}
}

func (p *Project) override(flags Settings) {
	list := func(file *[]string, flag []string) {
		if len(flag) > 0 {
			*file = flag
		}
	}
	list(&p.Skills, flags.Skills)
	list(&p.Cases, flags.Cases)
	list(&p.DefaultModels, flags.DefaultModels)
	if p.fileJudge, p.Judge = p.Judge, cmp.Or(flags.Judge, p.Judge); p.Judge == None {
		p.Judge = ""
	}
	p.Plugin = cmp.Or(flags.Plugin, p.Plugin)
	p.Environment = cmp.Or(flags.Environment, p.Environment)
	p.SystemPrompt = cmp.Or(flags.SystemPrompt, p.SystemPrompt)
	p.Repeat, p.Concurrency = cmp.Or(flags.Repeat, p.Repeat, new(1)), cmp.Or(flags.Concurrency, p.Concurrency)
	p.Timeout = cmp.Or(flags.Timeout, p.Timeout, skills.Seconds(defaultTimeout))
	p.MaxCalls, p.MaxCost = cmp.Or(flags.MaxCalls, p.MaxCalls), cmp.Or(flags.MaxCost, p.MaxCost)
	p.Gates = p.Gates.Override(flags.Gates)
	if p.Baseline = cmp.Or(flags.Baseline, p.Baseline); p.Baseline == None {
		p.Baseline = ""
	}
	if p.Cache = cmp.Or(flags.Cache, p.Cache); p.Cache == None {
		p.Cache = ""
	}
}

func (p *Project) check(problems *problem.List) {
	flags := p.flags
	within := func(key string, value, flag *int, most int) {
		if value != nil && (*value < 1 || *value > most) {
			problems.Addf(p.at(key, flag != nil), "%s must be from 1 to %d, not %d", key, most, *value)
		}
	}
	for _, pattern := range p.Exclude {
		if err := glob.Check(pattern); err != nil {
			problems.Addf(p.at("exclude", false), "exclude: %v", err)
		}
	}
	within("repeat", p.Repeat, flags.Repeat, record.MaxRepeat)
	within("concurrency", p.Concurrency, flags.Concurrency, target.MaxConcurrency)
	within("max_calls", p.MaxCalls, flags.MaxCalls, 1e9)
	if p.MaxCost != nil && !(*p.MaxCost > 0) {
		problems.Addf(p.at("max_cost", flags.MaxCost != nil), "max_cost must be above 0, not %g", *p.MaxCost)
	}
}

// at is where a setting was given: nowhere in particular for a flag.
func (p *Project) at(key string, byFlag bool) problem.Position {
	if node := p.root.Get(key); node != nil && !byFlag {
		return node.At
	}
	return problem.Position{}
}

// Exclusions are the paths that hold neither skills nor cases, whatever they look like.
func (p *Project) Exclusions() glob.Exclusions {
	return glob.Exclusions{Dir: p.Dir, Patterns: p.Exclude}
}

// Store is where the project's runs accumulate.
func (p *Project) Store() record.Store {
	return record.Store{Dir: filepath.Join(p.Dir, record.StateDir)}
}

// FileIn returns the path of a folder's project file, or "" if it has none.
func FileIn(dir string) string { return cmp.Or(existing(dir, skills.ProjectFiles()...)...) }

func existing(dir string, names ...string) []string {
	var paths []string
	for _, name := range names {
		path := filepath.Join(dir, name)
		if _, err := os.Stat(path); !errors.Is(err, os.ErrNotExist) {
			paths = append(paths, path)
		}
	}
	return paths
}
