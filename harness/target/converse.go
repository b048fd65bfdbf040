package target

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/internal/hash"
)

// conversation is an agent case on a plain model, for which skilldrill is the agent.
type conversation struct {
	*session
	job      Job
	tools    *plainTools
	question model.Question
	transcript.Transcript
	reused int // replies from the recording
}

// converse asks the model, and answers its calls, until it has answered each of the user's turns.
func (s *session) converse(ctx context.Context, variant *Variant, job Job) (transcript.Transcript, error) {
	if !s.Prompts {
		return transcript.Transcript{}, errors.New("an agent case needs a language model or an agent, such as --model openai:NAME")
	}
	asked, started := job.Task.Assignment, time.Now()
	place, err := openWorkspace(asked.Fixtures...)
	if err != nil {
		return transcript.Transcript{}, err
	}
	defer place.remove()
	c := &conversation{session: s, job: job, tools: newPlainTools(variant, job.Task, place)}
	c.question = model.Question{Messages: slices.Clone(asked.History), Tools: c.tools.offered}
	c.question.System = strings.TrimSpace(s.Endpoint.SystemPrompt + "\n\n" + c.tools.briefing)
	answered := true
	for i, text := range append([]string{asked.Input}, asked.Then...) {
		said := model.Message{Role: model.User, Content: text}
		if i == 0 {
			said.Attachments = asked.Attachments
		}
		c.question.Messages = append(c.question.Messages, said)
		c.Conversation = append(c.Conversation, transcript.Turn{Role: model.User, Text: text})
		if answered, err = c.untilAnswered(ctx, asked.MaxTurns); err != nil {
			return c.Transcript, err
		} else if !answered {
			break
		}
	}
	c.Cached = c.reused > 0 && c.Attempts == 0
	var all model.Usage // a recorded reply costs nothing now, but it says what the agent would spend
	for _, turn := range c.Conversation {
		all.Add(turn.Tokens)
	}
	c.Work = s.newWork(started, all)
	if c.Work.Files = place.files(asked.Expect.Files); answered {
		c.Work.Answer = lastReply(c.Conversation).Text
	} else {
		c.Work.Unfinished = tooManyTurns(asked)
	}
	return c.Transcript, nil
}

func (c *conversation) untilAnswered(ctx context.Context, mostTurns int) (answered bool, err error) {
	for c.Conversation.Replies() < mostTurns {
		reply, err := c.ask(ctx)
		if err != nil {
			return false, err
		}
		turn := transcript.Turn{Role: model.Assistant, Text: reply.Text, Tokens: reply.Usage}
		if reply.Text != "" || len(reply.Calls) > 0 { // providers refuse an empty message
			said := model.Message{Role: model.Assistant, Content: reply.Text, Calls: reply.Calls}
			c.question.Messages = append(c.question.Messages, said)
		}
		for _, made := range reply.Calls {
			call := c.tools.answer(made)
			turn.Calls = append(turn.Calls, call)
			c.question.Messages = append(c.question.Messages, model.Message{Role: model.ToolResult, CallID: made.ID, Content: call.Result})
			if len(call.Skills) > 0 && !slices.Contains(c.Fired, call.Skills[0]) {
				c.Fired = append(c.Fired, call.Skills[0])
			}
		}
		if c.Conversation = append(c.Conversation, turn); len(reply.Calls) > 0 {
			continue
		}
		if reply.CallLost || model.AnswerIsCall(reply.Text, slices.Collect(maps.Keys(c.tools.skillOf))) {
			c.Malformed = "the endpoint could not parse the model's call"
		}
		return true, nil
	}
	return false, nil
}

// ask takes the reply from the recording if it has one for the whole conversation so far.
func (c *conversation) ask(ctx context.Context) (reply model.Reply, err error) {
	at := slot{caseID: c.job.ID, request: hash.Of([]model.Question{c.question}), repeat: c.job.Repeat}
	defer func() { c.Served = reply.Served }()
	if raw, recorded := c.prompter.recorded(at); recorded {
		if reply, err = c.prompter.llm.Replay(ctx, []byte(raw)); err == nil || c.endsInSilence(err) {
			c.reused++
			return reply, nil
		}
	}
	if c.prompter.offline {
		return reply, errNotRecorded
	}
	outcome, err := c.call(ctx)
	if c.endsInSilence(err) { // one empty reply may be the endpoint's fault, but two are the model's answer
		outcome, err = c.call(ctx)
	}
	if err != nil && !c.endsInSilence(err) {
		return outcome.Reply, err
	}
	c.noteUnstored(c.prompter.record(at, string(outcome.Raw)))
	return outcome.Reply, nil
}

func (c *conversation) call(ctx context.Context) (model.Outcome, error) {
	outcome, err := c.prompter.llm.Call(ctx, c.question)
	c.Attempts, c.LatencyMS = c.Attempts+outcome.Attempts, c.LatencyMS+float64(outcome.Latency.Microseconds())/1000
	c.Tokens.Add(outcome.Usage)
	return outcome, err
}

// endsInSilence reports whether the model had nothing to add to a tool's result, which is one way to finish a task.
func (c *conversation) endsInSilence(err error) bool {
	failure, failed := errors.AsType[*model.Failure](err)
	return failed && failure.Empty && c.question.Messages[len(c.question.Messages)-1].Role == model.ToolResult
}
