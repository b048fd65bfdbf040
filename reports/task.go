package reports

import (
	"cmp"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/engine/workflow"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

func taskPage(trace *engine.Trace) page {
	p := page{headline: fmt.Sprintf("%s: %s, task %s", trace.State, cmp.Or(trace.Workflow, "no workflow"), trace.ID)}
	if trace.Degraded {
		p.headline += "; degraded"
	}
	p.add(outcomeSection(trace))
	steps := section{header: []string{"Step", "Skill", "Status", "Attempts", "Time"}}
	took := map[string]time.Duration{}
	for _, event := range trace.Events {
		if task.Status(event.From) != task.StepDone { // the wait for its undo is not the step's time
			took[event.Step] += event.Took
		}
	}
	for _, step := range trace.Steps {
		steps.rows = append(steps.rows, []string{step.ID, skillOrKind(step.Skill, step.Version, step.Kind), string(step.Status), strconv.Itoa(step.Attempts), rounded(took[step.ID])})
	}
	p.add(steps)
	return p
}

func skillOrKind(skill, version string, kind task.NodeKind) string {
	return cmp.Or(strings.TrimSpace(skill+" "+version), "("+string(kind)+")")
}

func rounded(d time.Duration) string { return d.Round(time.Millisecond).String() }

func outcomeSection(trace *engine.Trace) section {
	s := section{uncut: trace.Question != nil} // a person must see exactly what they approve
	if report := trace.Failure; report != nil {
		where := cmp.Or(trace.Workflow, "planning")
		if report.Step != "" {
			where = "step " + report.Step
			if report.Attempts > 0 { // an approval or a fail step calls nothing
				where += ", after " + phrase.Plural(report.Attempts, "attempt")
			}
		}
		s.say(fmt.Sprintf("%s: %s (%s)", where, report.String(), report.Class))
		if reply, ok := trace.Data[report.Data].(string); ok {
			s.items = append(s.items, item{text: "< " + reply, long: true})
		}
	}
	s.say(trace.Advice)
	if trace.Question != nil {
		s.say(questionLines(trace.Question)...)
	}
	if trace.EndsAs != "" {
		s.say(fmt.Sprintf("it will be %s once its writes have been undone", trace.EndsAs))
	}
	if len(trace.Undone) > 0 {
		s.say("undone: " + strings.Join(trace.Undone, ", "))
	}
	for _, step := range trace.InDoubt {
		s.say(fmt.Sprintf("step %s is in doubt: its write may have happened", step))
	}
	for _, notice := range trace.Notices {
		s.say(fmt.Sprintf("step %s: %s", notice.Step, notice.Message))
	}
	return s
}

func questionLines(question *engine.Question) []string {
	texts := []string{fmt.Sprintf("step %s needs a person (%s)", question.Step, question.Reason)}
	if question.Failure != nil {
		texts = append(texts, question.Failure.String())
	}
	if question.Subject != nil {
		texts = append(texts, strings.TrimSpace(question.Skill+" "+jsonvalue.Text(question.Subject)))
	}
	if !question.Expires.IsZero() {
		texts = append(texts, "expires: "+moment(question.Expires))
	}
	if len(question.SideEffects) > 0 {
		texts = append(texts, "side effects: "+strings.Join(question.SideEffects, ", "))
	}
	return texts
}

// WriteQuestion asks a person at a terminal. Nothing is cut: they must see exactly what they approve.
func WriteQuestion(w io.Writer, question *engine.Question) error {
	lines := mapped(questionLines(question), Plain)
	if question.Failure != nil {
		lines = append(lines, "JSON after the answer stands for the step's result.")
	}
	_, err := fmt.Fprintf(w, "%s\n%v? ", strings.Join(lines, "\n"), question.Answers)
	return err
}

func eventSection(trace *engine.Trace) section {
	s := section{header: []string{"After", "Step", "Now", "Detail"}}
	for _, event := range trace.Events {
		detail := event.Data
		if event.Failure != nil {
			detail = event.Failure.String()
		}
		s.rows = append(s.rows, []string{rounded(event.At.Sub(trace.Events[0].At)), event.Step, event.To, detail})
	}
	for _, attempt := range trace.Attempts {
		for _, call := range attempt.Exchanges {
			target := call.Target
			if call.Status != 0 {
				target += ": " + strconv.Itoa(call.Status)
			}
			s.say(fmt.Sprintf("%s #%d: %s in %s %s", attempt.Step, attempt.Attempt, target, rounded(call.Took), call.Body))
		}
	}
	return s
}

// WriteWorkflow draws the steps of a workflow with the policy that each will get.
func WriteWorkflow(w io.Writer, definition *workflow.Workflow, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "dry_run": true, "worst_case_seconds": definition.WorstCase.Seconds(), "program": definition.Program})
	}
	s := section{header: []string{"Step", "Skill", "Scope", "Timeout", "Retries", "On failure"}}
	for i, node := range definition.Program.Nodes {
		row := []string{node.ID, skillOrKind(node.Skill, node.Version, node.Kind), "", "", "", string(node.OnFailure)}
		if skill := definition.Steps[i].Skill; skill != nil {
			row[2], row[4] = string(skill.Scope), strconv.Itoa(node.Retries)
		}
		if node.IsLoop() {
			row[0] += fmt.Sprintf(" (up to %d items)", node.MostItems)
		}
		if node.Timeout > 0 {
			row[3] = node.Timeout.String()
		}
		s.rows = append(s.rows, row)
	}
	p := page{headline: fmt.Sprintf("%s takes at most %s, apart from waits for a person, a lock or a rate limit", definition.Program.Workflow, definition.WorstCase)}
	p.add(s)
	return draw(w, p, style)
}
