// Package observed makes routing cases from production: OpenTelemetry spans, chat logs and hosts' conversations.
// A label says what the agent did, which may have been wrong. Where a log does not show that, it gives no case.
package observed

import (
	"cmp"
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/harness/advice/casefile"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/secret"
	"github.com/skilldrill/skilldrill/skills"
)

// Options say what to import, and into which project.
type Options struct {
	Paths     []string // files and folders
	Dir       string   // the project's
	Catalogue *skills.Catalogue
	Cases     []golden.Case
	// PerSkill and Max cap the sample. Requests for no skill count as one more skill.
	PerSkill, Max int
	Seed          uint64
	DryRun        bool
	Progress      *Progress // may be nil
}

// Progress counts bytes, and may be read during the import.
type Progress struct{ Read, Total atomic.Int64 }

// Reason says why a request gave no case.
type Reason string

// The reasons.
const (
	Invoked    Reason = "called a skill or command by name"
	Attachment Reason = "came with an image or file"
	TooLong    Reason = "longer than 4,000 bytes"
	NoText     Reason = "no text of the request was logged"
	NoTools    Reason = "the model was offered no tools"
	NotOffered Reason = "the model was not offered all of the project's skills"
	SkillWork  Reason = "read a SKILL.md to work on it"
	Forced     Reason = "the program chose the tool, not the model"
	NoHistory  Reason = "followed turns that were not logged"
	Prompted   Reason = "a skill was chosen only after another message"
	UnseenCall Reason = "went to a subagent, or to a tool whose call could not be read"
	NoEnding   Reason = "neither a skill nor a whole answer was logged"
	Foreign    Reason = "went to a skill or tool that the project does not offer"
	AfterLoad  Reason = "followed a skill that was loaded already"
	Duplicate  Reason = "the same as another case, or nearly"
	Imported   Reason = "imported before"
	NotSampled Reason = "beyond the caps of the sample"
)

// Result says what became of every request.
type Result struct {
	Path     string         `json:"path"`
	DryRun   bool           `json:"dry_run"`
	Files    int            `json:"files"`
	Requests int            `json:"requests"`
	Added    map[string]int `json:"added"` // by label
	LeftOut  map[Reason]int `json:"left_out"`
	// Unknown counts the requests that used each tool or skill which is not the project's.
	Unknown  map[string]int  `json:"unknown"`
	Cases    []casefile.Case `json:"-"`
	Warnings problem.List    `json:"-"`
}

type importer struct {
	Options
	toolLoads, hostLoads agent.Loads
	masker               secret.Masker
	traces               traces
	pools                map[string]*pool // by skill
	result               Result
}

// Import adds a sample of the logs' requests to the project's observed cases. The result is never nil.
func Import(ctx context.Context, options Options) (*Result, error) {
	im := newImporter(options)
	result := &im.result
	if options.PerSkill < 1 || options.Max < 1 {
		return result, errors.New("--per-skill and --max-cases must be at least 1")
	}
	file, err := casefile.Open(options.Dir, golden.Observed, options.Cases)
	if err != nil {
		return result, err
	}
	paths, err := im.list(options.Paths)
	if err != nil {
		return result, err
	}
	for _, path := range paths {
		if err := im.readFile(ctx, path); ctx.Err() != nil {
			return result, ctx.Err()
		} else if err != nil {
			result.Warnings.Addf(problem.Position{Path: path}, "%v", err)
		}
	}
	if result.Files == 0 {
		return result, errors.New("none of the files could be read as a log")
	}
	im.finish(file)
	if options.DryRun {
		return result, nil
	}
	return result, file.Save()
}

func newImporter(options Options) *importer {
	options.Progress = cmp.Or(options.Progress, new(Progress))
	im := &importer{Options: options, pools: map[string]*pool{}, hostLoads: agent.NewLoads(options.Catalogue.Listings())}
	for _, skill := range options.Catalogue.Skills {
		if skill.Dir != "" {
			folder := []string{filepath.Base(skill.Dir)}
			im.hostLoads.LearnFolders([]agent.Skill{{Name: skill.Name, Plugin: skill.Plugin, Below: folder}})
		}
	}
	im.toolLoads = im.hostLoads
	im.toolLoads.ToolsAreSkills = true
	im.traces = traces{loads: im.toolLoads, done: im.observe}
	im.result = Result{DryRun: options.DryRun, Added: map[string]int{}, LeftOut: map[Reason]int{}, Unknown: map[string]int{}}
	return im
}

func (im *importer) finish(file *casefile.File) {
	im.traces.age()
	im.traces.age()
	im.choose(file)
	r := &im.result
	r.Path, r.Cases = file.Path, file.Pending()
	named := r.Unknown // a model may pass anything for a skill's name
	r.Unknown = map[string]int{}
	for name, count := range named {
		r.Unknown[im.masker.Personal(name)] += count
	}
	rest := r.Requests - len(r.Cases)
	for _, count := range r.LeftOut {
		rest -= count
	}
	if rest > 0 {
		r.LeftOut[NotSampled] = rest
	}
}

// delegation matches the hosts' tools that start a subagent, which may load a skill out of sight.
var delegation = lazy.Regexp(`(?i)^(?:task|agent|(?:spawn|invoke|delegate_to)_agent)$`)

// observeOnHost is observe for a host, whose own tools, such as its shell, say nothing about skills.
// Those of its MCP servers may be the project's skills.
func (im *importer) observeOnHost(r *request) {
	r.unoffered = im.missingFromList(r.listed)
	r.usedTool = slices.ContainsFunc(r.otherTools, delegation().MatchString)
	r.otherTools = slices.DeleteFunc(r.otherTools, func(tool string) bool {
		return !slices.ContainsFunc(im.Catalogue.Skills, func(skill *skills.Skill) bool {
			return skill.Dir == "" && strings.HasSuffix(tool, strings.TrimPrefix(skill.Name, skill.Prefix+":"))
		})
	})
	if len(r.skills) == 0 && len(r.otherTools) > 0 && strings.HasPrefix(r.otherTools[0], "mcp__") && !r.prompted {
		if loads := im.toolLoads.Of(transcript.ToolCall{Name: r.otherTools[0]}); len(loads) > 0 {
			r.skills, r.otherTools = []string{loads[0].Skill}, r.otherTools[1:]
		}
	}
	im.observe(r)
}

func (im *importer) observe(r *request) {
	const mostUnknown = 1000
	im.result.Requests++
	others := slices.Concat(r.otherSkills, r.otherTools)
	for _, name := range others {
		if _, counted := im.result.Unknown[name]; counted || len(im.result.Unknown) < mostUnknown {
			im.result.Unknown[name]++
		}
	}
	c := casefile.Case{Input: r.input, History: r.history, Expect: r.skills, All: true, Note: "from " + r.source}
	isHidden := func(name string) bool { skill := im.Catalogue.Find(name); return skill == nil || skill.Hidden }
	switch {
	case r.leftOut != "":
		im.result.LeftOut[r.leftOut]++
	case slices.ContainsFunc(r.skills, isHidden):
		im.result.LeftOut[Foreign]++
	case r.worksOnSkill():
		im.result.LeftOut[SkillWork]++
	case len(r.skills) > 0:
		if slices.Sort(c.Expect); len(others) > 0 {
			c.Note += "; also used " + phrase.List(others, 3)
		}
		im.offer(c)
	case len(others) > 0: // it may be one of the project's skills under another name
		im.result.LeftOut[Foreign]++
	case r.answer == "":
		im.result.LeftOut[NoEnding]++
	case r.usedTool:
		im.result.LeftOut[UnseenCall]++
	case r.afterLoad:
		im.result.LeftOut[AfterLoad]++
	case r.unoffered != "":
		if im.result.LeftOut[NotOffered]++; im.result.LeftOut[NotOffered] == 1 {
			const format = "the model was not offered %s, so no such request is labelled no_skill"
			im.result.Warnings.Addf(problem.Position{Path: r.source}, format, r.unoffered)
		}
	default:
		c.Expect = []string{skills.NoSkill}
		im.offer(c)
	}
}
