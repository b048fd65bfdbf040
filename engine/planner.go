package engine

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

const plannerInstructions = `Plan the request below as steps that each run one of the listed skills. Reply with JSON alone:
{"steps": [{"id": "a_name", "skill": "a listed skill", "goal": "why", "depends_on": ["earlier ids"], "inputs": {"field": "value"}}]}
Steps run in the order written. An input is a literal, "${user_input}" for the request's text, "${input.FIELD}" for its data,
or "${ID.output.data.FIELD}" for an earlier step's output. If no skill fits, reply {"steps": []}.
`

// askPlanner has a model write a plan. Its raw reply is kept, whatever becomes of it.
func (p *taskData) askPlanner(ctx context.Context, command task.Command, event *task.Event) (*workflow.Workflow, *failure.Failure) {
	if p.engine.Model == nil {
		why := failure.New(failure.Misconfigured, "writing a plan needs a language model; name one with --model")
		if cause := command.Cause; cause != nil {
			why.Message = fmt.Sprintf("step %s: %s; %s", cause.Step, cause.Message, why.Message)
		}
		p.attempts = append(p.attempts, Attempt{Step: planStep, Attempt: command.Plan, Backend: ModelBackend, Failure: why})
		return nil, why
	}
	prompt, offered := p.plannerPrompt(command.Cause)
	started := time.Now()
	reply, why := p.engine.Model.Complete(ctx, prompt, p.private.any())
	p.attempts = append(p.attempts, Attempt{Step: planStep, Attempt: command.Plan, Backend: ModelBackend, Took: time.Since(started), Failure: why})
	if why != nil {
		if reply != "" { // it was cut off
			p.attempts[len(p.attempts)-1].Exchanges = []executor.Exchange{{Target: "model", Body: reply}}
		}
		return nil, why
	}
	event.Data = p.keep(event.Address, "plan", reply)
	text := reply
	if first, last := strings.Index(reply, "{"), strings.LastIndex(reply, "}"); 0 <= first && first < last {
		text = reply[first : last+1] // models wrap JSON in a fence, or in a sentence
	}
	plan, err := p.engine.Library.Plan([]byte(text), offered)
	switch {
	case err != nil:
		return nil, failure.New(failure.BadPlan, "%s", strings.ReplaceAll(err.Error(), "\n", "; ")).By(failure.Model)
	case plan == nil:
		return nil, failure.New(failure.NoSkill, "no skill fits the request").By(failure.Model)
	}
	p.byModel, p.planText = true, text
	return plan, nil
}

func (p *taskData) plannerPrompt(cause *task.Report) (prompt string, offered []string) {
	var out strings.Builder
	out.WriteString(plannerInstructions + "\nSkills:\n")
	offered = []string{}
	var hidden []string
	if p.engine.Hidden != nil {
		hidden = p.engine.Hidden(p.request.context())
	}
	for _, listing := range p.engine.Library.Catalogue.Listings() {
		skill := p.engine.Library.Find(listing.Name)
		if listing.Hidden || slices.Contains(hidden, listing.Name) || skill.Runnable() != nil {
			continue
		}
		offered = append(offered, listing.Name)
		fmt.Fprintf(&out, "- %s: %s\n", listing.Name, listing.Description)
		for _, part := range [][2]string{
			{"input", string(listing.InputSchema)},
			{"output", string(skill.Manifest.OutputSchema)},
			{"only after", strings.Join(skill.Manifest.Requires, ", ")},
			{"side effects", effectsOf(skill)},
			{"notes", notesOn(skill)},
		} {
			if part[1] != "" {
				fmt.Fprintf(&out, "  %s: %s\n", part[0], part[1])
			}
		}
	}
	hide := p.private.masker()
	if turns := p.request.History; len(turns) > 0 {
		fmt.Fprintf(&out, "\nThe conversation so far, which the request may refer to:\n%s\n",
			hide.Text(model.Quote(turns)))
	}
	fmt.Fprintf(&out, "\nRequest: %s\nIts data: %s\n", jsonvalue.Encode(hide.Text(p.request.Text)), jsonvalue.Encode(hide.Value(p.request.Input)))
	if cause == nil {
		return out.String(), offered
	}
	fmt.Fprintf(&out, "\nAn earlier plan failed at %s (%s): %s\nPlan another way, from the start; its outputs are gone.\n", cause.Skill, cause.Kind, hide.Text(cause.Message))
	if contract := p.contract; contract != nil {
		fmt.Fprintf(&out, "It was the workflow %s: %s\n", contract.Name, contract.Description)
		if schema := contract.Manifest.OutputSchema; schema != nil {
			fmt.Fprintf(&out, "The last step's output, or an \"output\" object beside \"steps\", must meet this schema: %s\n", schema)
		}
	}
	if sent := p.state.SentSoFar(task.None); len(sent) > 0 {
		fmt.Fprintf(&out, "These have side effects and were already called: %s\n", strings.Join(sent, ", "))
	}
	return out.String(), offered
}

// effectsOf says what a skill, or any step of it, changes in the world. It is empty for one that only reads.
func effectsOf(skill *workflow.Skill) string {
	var effects []string
	for _, part := range skill.Parts() {
		if declared := part.Manifest.SideEffects; len(declared) > 0 {
			effects = append(effects, declared...)
		} else if part.Writes() {
			effects = append(effects, part.Name+" may change data")
		}
	}
	return phrase.OneLine(strings.Join(effects, "; "))
}

// notesOn returns a program's PROMPT.md, on one line.
func notesOn(skill *workflow.Skill) string {
	if !skill.Executor.IsProgram() {
		return ""
	}
	return strings.Join(strings.Fields(skill.Executor.Instructions), " ")
}
