package golden

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io/fs"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/internal/textfile"
	"github.com/skilldrill/skilldrill/skills"
)

const (
	defaultTurns, mostTurns = 20, 150
	mostFixtureBytes        = 256 << 20
	mostAttachmentBytes     = 20 << 20
)

// Assignment is what an agent case asks for. The target runs it to its end.
type Assignment struct {
	Input string
	// Loaded is set when the task's skill is loaded for it, in place of being chosen.
	Loaded bool
	// Fixtures are copied into a fresh workspace for each trial.
	Fixtures    []Fixture
	History     []model.Message
	Then        []string // what the user says after each answer
	Attachments []model.Attachment
	MaxTurns    int
	Expect      Conduct
}

// LikelyReplies guesses how often a good trial asks the model: for each call, each file and each answer.
func (a *Assignment) LikelyReplies() int {
	return min(a.MaxTurns, len(a.Expect.Calls)+len(a.Expect.Files)+len(a.Then)+1)
}

// Fixture is a file or folder, and its place in the workspace. With no From, it is a file of that Content.
type Fixture struct{ From, To, Content string }

type writtenAssignment struct {
	ID          string           `json:"id"`
	Input       string           `json:"input"`
	Skill       *document.Node   `json:"skill"`
	Workspace   *document.Node   `json:"workspace"`
	History     []*document.Node `json:"history"`
	Then        []string         `json:"then"`
	Attachments []*document.Node `json:"attachments"`
	MaxTurns    *int             `json:"max_turns"`
	Stubs       *document.Node   `json:"stubs"`
	Faults      *document.Node   `json:"faults"`
	Expect      *document.Node   `json:"expect"`
	Tags        []string         `json:"tags"`
	Critical    bool             `json:"critical"`
	Pass        *Threshold       `json:"pass"`
}

// isAgentCase tells a case that an agent runs to its end from one that the workflow engine runs.
func (l *loader) isAgentCase(node *document.Node, file taskDefaults) bool {
	expect := node.Get("expect")
	if expect == nil || expect.Kind != document.Map || firstKey(node, "workflow", "plan") != nil || file.Workflow != nil || file.Plan != "" {
		return false
	}
	if firstKey(expect, "calls", "never", "answer", "files", "judge", "ledger", "command") != nil {
		return true
	}
	name, _ := l.search.folders.owner(node.At.Path)
	if named := cmp.Or(node.Get("skill"), file.Skill); named != nil {
		name = named.Text
	}
	name, _ = l.labels.resolve(name)
	skill := l.labels.catalogue.Find(name)
	return !node.Get("input").IsCollection() && firstKey(expect, "output", "output_exact", "state", "failure") == nil &&
		(skill == nil && cmp.Or(node.Get("skill"), file.Skill) == nil || skill != nil && skill.Manifest == nil)
}

func (l *loader) agentCase(node *document.Node, file taskDefaults) {
	before := len(l.problems)
	var written writtenAssignment
	l.decode(node, &written)
	e := &Assignment{Input: strings.TrimSpace(written.Input), Then: written.Then, MaxTurns: *cmp.Or(written.MaxTurns, new(defaultTurns))}
	t := &Task{Kind: AgentCase, Assignment: e}
	if e.Input == "" && len(l.problems) == before {
		l.problems.Addf(node.At, "input is missing or empty")
	}
	if e.MaxTurns < 1 || e.MaxTurns > mostTurns {
		l.problems.Addf(node.At, "max_turns must be from 1 to %d, not %d", mostTurns, e.MaxTurns)
	}
	if named := cmp.Or(written.Skill, file.Skill); named != nil {
		t.Target, e.Loaded = l.skillToLoad(named), true
	} else if owner, owned := l.search.folders.owner(node.At.Path); owned {
		t.Target, _ = l.labels.resolve(owner)
	}
	e.Fixtures = l.fixtures(written.Workspace, t.Target)
	for _, path := range written.Attachments {
		e.Attachments = append(e.Attachments, l.attachment(path))
	}
	e.History, e.Expect = l.earlierMessages(written.History), l.conduct(written.Expect)
	t.Judged = len(e.Expect.Statements) > 0
	t.stubs, t.fileStubs = readScripts(l, written.Stubs, l.stubAnswer), readScripts(l, file.Stubs, l.stubAnswer)
	setting := canonical(node.Get("history")) + canonical(node.Get("then")) + canonical(written.Stubs) + canonical(written.Workspace) + canonical(node.Get("attachments"))
	setting += canonical(written.Faults)
	l.drill(t, written.Faults, nil)
	t.Asked = digest(fmt.Sprint(t.Kind, l.labels.short(t.Target), e.Loaded, e.Input, e.MaxTurns, setting, canonical(file.Stubs),
		l.filesHash(e, node.At)), idLength)
	t.Hash = digest(t.Asked+canonical(written.Expect)+e.Expect.commandHash(), idLength)
	c := Case{ID: strings.TrimSpace(written.ID), Input: e.Input, Tags: tagSet(written.Tags), Critical: written.Critical, Pass: written.Pass, Source: node.At, Task: t}
	l.addTask(c, string(AgentCase)+setting, len(l.problems) == before)
}

func (l *loader) skillToLoad(named *document.Node) string {
	name, err := l.labels.resolve(named.Text)
	skill := l.labels.catalogue.Find(name)
	switch {
	case err != nil || skill == nil:
		l.problems.Add(named.At, problem.NewUnknownSkill(named.At, named.Text, "%q names no skill%s",
			named.Text, problem.Suggest(named.Text, l.labels.catalogue.Names())))
	case !slices.ContainsFunc(skill.Written, func(w skills.Written) bool { return w.Markdown }):
		l.problems.Addf(named.At, "%s has no SKILL.md to load; leave skill out, and name it under calls", name)
	}
	return name
}

// nearby finds a path beside the case's file, or else in the nearest folder above it, as far as the project's.
func (l *loader) nearby(written *document.Node) string {
	if isBlank(written) || written.IsCollection() || filepath.IsAbs(written.Text) {
		l.problems.Addf(written.At, "give a path, relative to this file or to the project")
		return ""
	}
	dir, _ := filepath.Abs(filepath.Dir(written.At.Path))
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, written.Text)); err == nil {
			return filepath.Join(dir, written.Text)
		}
		if isTopFolder(dir) {
			break
		}
	}
	l.problems.Addf(written.At, "%s is neither beside this file nor in a folder of the project above it", written.Text)
	return ""
}

func isTopFolder(dir string) bool {
	current, _ := os.Getwd()
	return dir == current || slices.ContainsFunc([]string{"skilldrill.yaml", "skilldrill.yml", ".git"}, func(name string) bool {
		_, err := os.Stat(filepath.Join(dir, name))
		return err == nil
	})
}

func (l *loader) attachment(written *document.Node) model.Attachment {
	path := l.nearby(written)
	a := model.Attachment{Name: filepath.Base(path), MediaType: mime.TypeByExtension(strings.ToLower(filepath.Ext(path)))}
	switch info, err := os.Stat(path); {
	case path == "":
	case !a.IsImage() && a.MediaType != "application/pdf":
		l.problems.Addf(written.At, "%s is not an image or a PDF; put other files in a workspace", written.Text)
	case err == nil && info.Size() > mostAttachmentBytes:
		l.problems.Addf(written.At, "%s is larger than the limit of 20 MiB", written.Text)
	default:
		a.Data, err = os.ReadFile(path)
		l.problems.Add(written.At, err)
	}
	return a
}

// filesHash covers what the case's files hold, since another fixture makes it another case.
func (l *loader) filesHash(e *Assignment, at problem.Position) string {
	sum, size := sha256.New(), int64(0)
	for _, a := range e.Attachments {
		sum.Write(a.Data)
	}
	for _, fixture := range e.Fixtures {
		if fixture.From == "" {
			continue
		}
		l.problems.Add(at, fixture.Walk(func(from, to string, info fs.FileInfo) error {
			if size += info.Size(); size > mostFixtureBytes {
				return fmt.Errorf("the workspace %s is larger than the limit of 256 MiB", filepath.Base(fixture.From))
			}
			fmt.Fprint(sum, "\x00", to, "\x00")
			return textfile.CopyContent(sum, from)
		}))
	}
	return string(sum.Sum(nil))
}

// Walk visits each of the fixture's files, with its path in the workspace. Links are refused, since they
// could lead an agent out of its workspace. A project's private files are left out.
func (f Fixture) Walk(visit func(from, to string, info fs.FileInfo) error) error {
	return filepath.Walk(f.From, func(path string, info fs.FileInfo, err error) error {
		switch {
		case err != nil:
			return err
		case info.IsDir() && slices.Contains([]string{".git", ".skilldrill", "__pycache__"}, info.Name()):
			return filepath.SkipDir
		case info.IsDir(), isEnvFile(info.Name()):
			return nil
		case !info.Mode().IsRegular():
			return fmt.Errorf("%s is a link or a device, which a workspace cannot hold", path)
		}
		within, _ := filepath.Rel(f.From, path)
		return visit(path, filepath.ToSlash(filepath.Join(f.To, within)), info)
	})
}

// isEnvFile holds for .env and its kin, such as .env.local, but not for a template, which has no secret.
func isEnvFile(name string) bool {
	isTemplate := slices.Contains([]string{".example", ".sample", ".template"}, filepath.Ext(name))
	return name == ".env" || strings.HasPrefix(name, ".env.") && !isTemplate
}

// earlierMessages reads a history, in which a turn may also be {call: NAME, arguments: ..., result: ...}.
func (l *loader) earlierMessages(written []*document.Node) (messages []model.Message) {
	for i, node := range written {
		if node.Get("call") == nil {
			for _, turn := range l.history(written[i : i+1]) {
				messages = append(messages, model.Message{Role: turn.Role, Content: turn.Content})
			}
			continue
		}
		var turn struct {
			Call      string         `json:"call"`
			Arguments *document.Node `json:"arguments"`
			Result    *document.Node `json:"result"`
		}
		if l.decode(node, &turn); turn.Result == nil {
			l.problems.Addf(node.At, "history: the call of %s needs its result", turn.Call)
		}
		call := model.Call{ID: fmt.Sprintf("earlier%02d", i), Name: turn.Call, Arguments: cmp.Or(canonical(turn.Arguments), "{}")}
		messages = append(messages, model.Message{Role: model.Assistant, Calls: []model.Call{call}},
			model.Message{Role: model.ToolResult, CallID: call.ID, Content: resultText(l.value(turn.Result))})
	}
	return messages
}

func resultText(value any) string {
	if text, isText := value.(string); isText {
		return text
	}
	return string(jsonvalue.Encode(value))
}

// StubbedTools names the tools that the case's own stubs answer, sorted.
func (t *Task) StubbedTools() (names []string) {
	for _, stub := range slices.Concat(t.stubs, t.fileStubs) {
		names = append(names, stub.name)
	}
	return slices.Compact(slices.Sorted(slices.Values(names)))
}

// StubbedResult is what a tool's call gets from the case's stubs, counting from 0. The last answer repeats.
func (t *Task) StubbedResult(tool string, call int) (text string, stubbed bool) {
	stub := t.stubFor(tool, tool)
	if stub == nil {
		return "", false
	}
	answer := stub.answers[min(call, len(stub.answers)-1)]
	if answer.Error != nil {
		return "Error: " + answer.Error.Message, true
	}
	return resultText(answer.Data), true
}

// bindAssignment works out what an agent case depends on. An agent may load any skill, so that is all of them.
func (t *Task) bindAssignment(library *workflow.Library, everything func() string) {
	t.UsesModel, t.Depends = true, everything()
	t.Uses = []string{t.Target}
	for _, call := range t.Assignment.Expect.Calls {
		t.Uses = append(t.Uses, call.Skill)
	}
	t.Uses = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(t.Uses))), func(name string) bool { return library.Find(name) == nil })
}
