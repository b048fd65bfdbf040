package target

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/internal/phrase"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	readTool, writeTool = "read_file", "write_file"
	mostReadBytes       = 256 << 10
	mostFilesNamed      = 200
)

// plainTools are what a plain model can call in an agent case. Each skill is a tool: a SKILL.md answers with its
// body, and any other from the case's stubs. Nothing real is reached, and no script is run.
type plainTools struct {
	offered  []model.Tool
	briefing string // for the system prompt

	variant    *Variant
	task       *golden.Task
	place      *workspace
	skillOf    map[string]string // by the tool's name
	references map[string]string // where each file of a loaded skill really is
	called     map[string]int
}

func newPlainTools(variant *Variant, task *golden.Task, place *workspace) *plainTools {
	p := &plainTools{variant: variant, task: task, place: place, references: map[string]string{}, called: map[string]int{}}
	listings, loaded := slices.Clone(variant.Listings), variant.loadedFor(task)
	if loaded != nil {
		p.briefing = p.load(loaded)
		listings = slices.DeleteFunc(listings, func(l skills.Listing) bool { return l.Name == loaded.Name })
	}
	if len(place.before) > 0 {
		p.briefing += "\n\nThe workspace holds: " + phrase.List(slices.Sorted(maps.Keys(place.before)), mostFilesNamed)
	}
	add := func(name, description, parameters string) {
		if !slices.ContainsFunc(listings, func(l skills.Listing) bool { return l.Name == name || l.Name == l.Prefix+":"+name }) {
			listings = append(listings, skills.Listing{Name: name, Description: description, InputSchema: json.RawMessage(parameters)})
		}
	}
	for _, name := range task.StubbedTools() {
		add(name, "", `{"type":"object","properties":{},"additionalProperties":true}`)
	}
	add(readTool, "Reads a text file of the workspace, or of a skill that is loaded.",
		`{"type":"object","properties":{"path":{"type":"string"}},"required":["path"]}`)
	add(writeTool, "Writes a text file in the workspace.",
		`{"type":"object","properties":{"path":{"type":"string"},"content":{"type":"string"}},"required":["path","content"]}`)
	p.offered, p.skillOf = route.Tools(listings)
	return p
}

func (p *plainTools) load(skill *workflow.Skill) string {
	folder, files := path.Join(loadedFolder, filepath.Base(skill.Anchor())), skill.Files()
	for _, file := range files { // a body names them from its own folder
		p.references[file], p.references[path.Join(folder, file)] = filepath.Join(skill.Dir, file), filepath.Join(skill.Dir, file)
	}
	return instructions(skill, folder)
}

func (p *plainTools) answer(made model.Call) transcript.ToolCall {
	call := transcript.ToolCall{Name: made.Name, Arguments: made.Arguments, Answered: true}
	name, offered := p.skillOf[made.Name]
	skill := p.variant.Skill(name)
	if skill != nil {
		call.Skills = []string{name}
	} else if offered {
		call.Name = name // as the case spells it: orders.delete is offered as orders_delete
	}
	var arguments struct{ Path, Content string }
	unreadable := json.Unmarshal([]byte(cmp.Or(made.Arguments, "{}")), &arguments)
	result, stubbed := p.task.StubbedResult(name, p.called[name])
	if short := name[strings.LastIndex(name, ":")+1:]; !stubbed {
		result, stubbed = p.task.StubbedResult(short, p.called[name])
	}
	var err error
	switch p.called[name]++; {
	case !offered:
		err = fmt.Errorf("there is no tool %q", made.Name)
	case stubbed:
	case bodyOf(skill) != nil:
		result = p.load(skill)
	case skill != nil:
		err = fmt.Errorf("%s is not available: the case has no stub for it", name)
	case unreadable != nil:
		err = unreadable
	case name == readTool:
		result, err = p.read(path.Clean(arguments.Path))
	default:
		result, err = "Written.", p.place.write(path.Clean(arguments.Path), []byte(arguments.Content))
	}
	if call.Result = result; err != nil {
		call.Result = "Error: " + err.Error()
	}
	return call
}

func (p *plainTools) read(name string) (string, error) {
	content, err := p.place.root.ReadFile(name)
	if path, isReference := p.references[name]; err != nil && isReference {
		content, err = os.ReadFile(path)
	}
	switch {
	case err != nil: // its own words hold a path that differs from trial to trial, which would spoil a recording
		return "", fmt.Errorf("there is no file %q", name)
	case len(content) > mostReadBytes || !utf8.Valid(content):
		return "", fmt.Errorf("%s is not a text of at most 256 KiB", name)
	default:
		return string(content), nil
	}
}
