package target

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/skilldrill/skilldrill/engine/agent"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
	"github.com/skilldrill/skilldrill/engine/transcript"
	"github.com/skilldrill/skilldrill/golden"
	"github.com/skilldrill/skilldrill/skills"
)

// choose runs the agent until it has chosen a skill, has answered, or has looked around for too long.
func (a *agentSession) choose(ctx context.Context, variant *Variant, request route.Request, c *golden.Case) (transcript.Transcript, error) {
	if len(request.History)+len(request.Profile) > 0 {
		return transcript.Transcript{}, errors.New(
			"an agent cannot be given a case's earlier turns or profile; run this case on a plain model")
	}
	s := start{Launch: agent.Launch{Prompt: request.Input, Skills: variant.installed(a.Agent.Host)}, variant: variant, turns: a.Agent.LookTurns}
	listings := variant.Listings
	if len(request.Skills) > 0 {
		listings, s.Skills = request.Skills, (&Variant{Listings: request.Skills}).installed(a.Agent.Host)
	}
	if a.Agent.Host != "" {
		place, err := openWorkspace()
		if err != nil {
			return transcript.Transcript{}, err
		}
		defer place.remove()
		s.Workspace = place.dir
	}
	loads, wanted := a.loadsAmong(listings), 1
	loads.LearnFolders(s.Skills)
	if c.All {
		wanted = len(c.Expect)
	}
	s.enough = func(conversation transcript.Conversation) bool {
		decision, rivals := readChoice(conversation, loads)
		// A helper that may fire on any case is not yet the choice.
		chosen := slices.DeleteFunc(decision.Fired, func(name string) bool {
			return !c.Names(name) && (slices.Contains(c.Neutral, name) || slices.Contains(a.options.Neutral, name))
		})
		return len(chosen)+len(rivals) >= wanted
	}
	t, end, err := a.run(ctx, s)
	failure, failed := errors.AsType[*model.Failure](err)
	callLost := failed && failure.CallLost
	if err != nil && !callLost {
		return t, err
	}
	decision, rivals := readChoice(t.Conversation, loads, loads.Invoked(end.Opening)...)
	last, names := lastReply(t.Conversation), make([]string, len(listings))
	for i, listing := range listings {
		names[i] = listing.Name
	}
	if callLost || len(decision.Fired)+len(rivals)+len(last.Calls) == 0 {
		decision.CheckUnparsed(model.Reply{Text: last.Text, CallLost: callLost}, names)
	}
	t.Fired, t.Calls, t.Malformed = decision.Fired, decision.Calls, cmp.Or(t.Malformed, decision.Malformed)
	if name := firstNotOffered(a.Agent.Host, s.Skills, t.Fired, end.Opening); name != "" {
		t.Malformed = fmt.Sprintf("chose %q, which the host does not offer", name)
	}
	for _, name := range rivals {
		if !bytes.Contains(end.Opening, []byte(name)) || name == "" {
			t.Malformed = fmt.Sprintf("chose %q, which is not on offer", name)
		} else if c.Positive() && len(decision.Fired) == 0 { // elsewhere, a host's own skill is no fault of the project's
			t.Fired = append(t.Fired, name+" (built in)")
		}
	}
	t.Text, t.Conversation = last.Text, shortened(t.Conversation)
	if len(t.Fired)+len(rivals) > 0 || t.Malformed != "" { // what the agent did after that does not matter
		return t, nil
	}
	if t.Malformed, err = end.CheckAbstention(names); t.Malformed != "" || end.Ended {
		return t, err
	}
	return t, cmp.Or(err, end.err)
}

func (a *agentSession) loadsAmong(listings []skills.Listing) agent.Loads {
	loads := agent.NewLoads(listings)
	loads.ToolsAreSkills = a.Agent.Host == ""
	return loads
}

// readChoice returns the project's skills that were chosen, and the names of any others.
// The earlier loads are those that were made before the model was asked.
func readChoice(c transcript.Conversation, loads agent.Loads, earlier ...agent.Load) (decision route.Decision, others []string) {
	all := slices.Clone(earlier)
	for _, call := range c.Calls() {
		all = append(all, loads.Of(call)...)
	}
	var withArguments []route.Call
	for _, load := range all {
		if !load.Known {
			others = append(others, load.Skill)
			continue
		}
		decision.Choose(load.Call, []skills.Listing{{Name: load.Skill}})
		if load.Arguments != "" { // loading a SKILL.md has none to judge
			withArguments = append(withArguments, load.Call)
		}
	}
	decision.Calls = withArguments
	return decision, others
}

func lastReply(conversation transcript.Conversation) transcript.Turn {
	for _, turn := range slices.Backward(conversation) {
		if turn.Role == model.Assistant && (!turn.Aside || conversation.Replies() == 0) {
			return turn
		}
	}
	return transcript.Turn{}
}

// shortened keeps a routing trial's record small. A result there is mostly a skill's whole body.
func shortened(conversation transcript.Conversation) transcript.Conversation {
	for _, turn := range conversation {
		for i := range turn.Calls {
			turn.Calls[i].Result = fmt.Sprintf("%.200s", turn.Calls[i].Result)
		}
	}
	return conversation
}
