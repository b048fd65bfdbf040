package observed

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

const (
	mostTurns     = 4    // of a case's history
	mostTextBytes = 4000 // of a request
)

// request is what a person asked, and what the agent did about it.
type request struct {
	input, source string
	history       []model.Turn
	skills        []string // the first that were chosen, in one reply
	chosenIn      string   // that reply's id
	otherTools    []string
	otherSkills   []string
	answer        string // the text that the agent ended on
	leftOut       Reason
	afterLoad     bool // a SKILL.md was loaded for an earlier request, and need not be loaded again
	usedTool      bool // the log has a sign of a call, perhaps in a shape that cannot be read
	prompted      bool // the agent has since been told something else, which a later choice may answer

	listed    map[string]bool // the skills that a host listed; nil if the log has no list
	unoffered string          // a skill that the model was not offered
	// Reading a SKILL.md is a way to load it, and also the first step of editing it.
	readSkillFile, wroteSkillFile bool
}

// conversation turns messages into requests.
type conversation struct {
	loads  agent.Loads
	source string
	// done gets each request as it ends. Without it, all but the last are only history.
	done    func(*request)
	current *request
	history []model.Turn
	loaded  bool
	listed  map[string]bool
}

// command matches /name at the start, but not a path, and $name anywhere.
var command = lazy.Regexp(`^/[\w:-]+(?:\s|$)|<command-name>|\$([A-Za-z][\w:-]*)`)

// add takes a message in any maker's shape.
func (c *conversation) add(message gjson.Result) {
	if c.current != nil && showsTool(message) {
		c.current.usedTool = true
	}
	switch message.Get("role").Str {
	case model.User:
		c.user(message)
	case model.Assistant, "model":
		c.reply(message)
	case "":
		if strings.HasSuffix(message.Get("type").Str, "_call") {
			c.reply(message)
		}
	}
}

func (c *conversation) user(message gjson.Result) {
	text, hasAttachment := userText(message)
	if text != "" || hasAttachment {
		c.end()
		c.current = &request{input: cut(text), source: c.source, history: c.history, afterLoad: c.loaded}
	} else {
		c.notAsked(message)
	}
	marked := strings.Contains(message.Raw, "name>") // far cheaper than the search that follows
	switch {
	case marked && len(c.loads.Invoked([]byte(message.Raw))) > 0:
		c.invoked()
	case c.callsByName(text):
		c.current.leftOut = Invoked
	case hasAttachment:
		c.current.leftOut = Attachment
	case len(text) > mostTextBytes:
		c.current.leftOut = TooLong
	}
}

func (c *conversation) callsByName(text string) bool {
	return strings.ContainsAny(text, "/$") &&
		slices.ContainsFunc(command().FindAllStringSubmatch(text, -1), func(match []string) bool {
			return match[1] == "" || c.load(match[1]).Known
		})
}

// load finds a skill by any name that an agent may have for it.
func (c *conversation) load(name string) agent.Load {
	return c.loads.Of(transcript.ToolCall{Name: "skill", Arguments: `{"name":` + strconv.Quote(name) + `}`})[0]
}

// notAsked takes a user's message that no person wrote. After an answer, it says that the answer was cut short,
// or sets the agent going again, as a notification does.
func (c *conversation) notAsked(message gjson.Result) {
	if c.current == nil || c.current.answer == "" {
		return
	}
	if c.prompted(); interruption().MatchString(first(message, "content.0.text", "content").Str) {
		c.current.answer = ""
	}
}

func (c *conversation) prompted() {
	if c.current != nil {
		c.current.prompted = true
	}
}

// invoked notes that the person, and not the model, chose a skill.
func (c *conversation) invoked() {
	if c.loaded = true; c.current != nil {
		c.current.leftOut = Invoked
	}
}

func (c *conversation) reply(message gjson.Result) {
	turn, whole := replyOf(message)
	c.act(message.Get("id").Str, turn, whole)
}

var (
	writes      = lazy.Regexp(`(?i)write|edit|patch|replace|create`)
	patch       = lazy.Regexp(`\*\*\* Update File: \S*SKILL\.md`)
	aboutSkills = lazy.Regexp(`(?i)\bskills?\b`)
)

// worksOnSkill reports whether the agent read a SKILL.md as the subject of the request, and not to follow it.
func (r *request) worksOnSkill() bool {
	return r.readSkillFile && (r.wroteSkillFile || aboutSkills().MatchString(r.input))
}

// act takes a reply, or one piece of the reply with that id.
func (c *conversation) act(id string, turn transcript.Turn, whole bool) {
	r := c.current
	if r == nil {
		return
	}
	if r.answer = ""; whole && len(turn.Calls) == 0 {
		r.answer = cut(strings.TrimSpace(turn.Text))
	}
	// A server that fails to parse an open model's call passes it on as text.
	r.usedTool = r.usedTool || strings.Contains(turn.Text, "<tool_call>") || strings.Contains(turn.Text, "[TOOL_CALLS]")
	choosing := len(r.skills) == 0 || id != "" && id == r.chosenIn
	for _, call := range turn.Calls {
		loads := c.loads.Of(call)
		if len(loads) == 0 {
			r.otherTools = with(r.otherTools, call.Name)
		}
		if strings.Contains(call.Arguments, "SKILL.md") {
			r.readSkillFile = r.readSkillFile || len(loads) > 0 && choosing
			r.wroteSkillFile = r.wroteSkillFile || writes().MatchString(call.Name) || patch().MatchString(call.Arguments)
		}
		for _, load := range loads {
			c.loaded = c.loaded || load.Known && load.Arguments == "" && call.Arguments != ""
			switch {
			case !load.Known:
				r.otherSkills = with(r.otherSkills, load.Skill)
			case choosing && r.prompted:
				r.leftOut = cmp.Or(r.leftOut, Prompted)
			case choosing:
				r.skills, r.chosenIn = with(r.skills, load.Skill), strings.Clone(id)
			}
		}
	}
}

func (c *conversation) end() {
	r := c.current
	if c.current = nil; r == nil {
		return
	}
	if r.leftOut != Invoked {
		c.history = append(slices.Clone(c.history), model.Turn{Role: model.User, Content: r.input})
		if r.answer != "" {
			c.history = append(c.history, model.Turn{Role: model.Assistant, Content: r.answer})
		}
		c.history = c.history[max(len(c.history)-mostTurns, 0):]
	}
	if r.listed = c.listed; c.done != nil {
		c.done(r)
	}
}

// with adds to a short set of names. Like cut, it copies, or a name would keep its whole record in memory.
func with(names []string, more ...string) []string {
	for _, name := range more {
		if name != "" && len(names) < 50 && !slices.Contains(names, name) {
			names = append(names, cut(name))
		}
	}
	return names
}

// cut ends a long text at a space, so that half a key does not slip past the masker.
func cut(text string) string {
	if len(text) > mostTextBytes {
		text = text[:mostTextBytes]
		if end := strings.LastIndexAny(text, " \n。"); end >= 0 {
			text = text[:end]
		}
	}
	return strings.Clone(text)
}
