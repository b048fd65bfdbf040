package reports

import (
	"cmp"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/release/kept"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/phrase"
)

// WriteTask draws one task: how it stands, its steps and its output. Verbose adds its timeline and data.
// where are the flags with which a command finds the same store.
func WriteTask(w io.Writer, view *taskview.View, where []string, style Style) error {
	if style.Format == JSON {
		return writeVersioned(w, view)
	}
	p := taskPage(view.Trace)
	if style.Verbose {
		p.add(orderSection(view))
		p.add(eventSection(view.Trace))
		p.add(dataSection(view.Data))
		p.add(actSection(view.Acts))
	}
	if view.State == task.Done {
		p.add(section{title: "Output", items: []item{{text: jsonvalue.Text(view.Output)}}})
	}
	p.add(nextSection(view, where))
	return draw(w, p, style)
}

func moment(at time.Time) string { return at.UTC().Format("2006-01-02 15:04:05Z") }

func orderSection(view *taskview.View) section {
	text := fmt.Sprintf("started %s by %s", moment(view.Created), cmp.Or(view.Caller, "nobody known"))
	if view.Environment != "" {
		text += ", in " + view.Environment
	}
	if view.Stubbed {
		text += ", on stubs"
	}
	versions := mapped(view.Versions, func(version durable.Version) string { return kept.Key(version).String() })
	s := section{uncut: true, items: []item{{text: text}, {text: "versions: " + strings.Join(versions, ", ")}}}
	if view.Text != "" {
		s.say("text: " + view.Text)
	}
	if view.Input != nil {
		s.say("input: " + jsonvalue.Text(view.Input))
	}
	return s
}

func dataSection(data map[string]any) section {
	s := section{title: "Data"}
	for _, id := range slices.Sorted(maps.Keys(data)) {
		s.items = append(s.items, item{text: id + " " + string(jsonvalue.Encode(data[id])), long: true})
	}
	return s
}

func actSection(acts []durable.Act) section {
	s := section{header: []string{"When", "Who", "Did", "Step", "Note"}}
	for _, act := range acts {
		s.rows = append(s.rows, []string{moment(act.At), act.By, act.Action, act.Step, act.Note})
	}
	return s
}

func nextSection(view *taskview.View, where []string) section {
	s := section{title: "Next", uncut: true}
	offer := func(purpose, verb string, flags ...string) {
		s.say(purpose + ": " + phrase.Command(slices.Concat([]string{"skilldrill", "task", verb, view.ID}, flags, where)...))
	}
	if view.Unattended {
		if view.Trouble != "" {
			s.say("its last run stopped short: " + view.Trouble)
		}
		offer("nobody is running it; start a worker, or", "resume")
	}
	if view.CanRetry && view.State == task.Failed {
		offer("to go on from where it failed", "retry")
	}
	if view.Question == nil {
		return s
	}
	asked := "--question=" + view.Question.ID
	for _, answer := range view.Question.Answers {
		switch answer {
		case task.Approve:
			offer(approval(view.Question), "approve", asked)
		case task.Happened:
			offer("if the write happened", "approve", "--happened", asked)
		case task.Retry:
			offer("to send it again", "approve", "--send-again", asked)
		case task.Deny:
			offer(denial(view.Question), "deny", asked)
		}
	}
	return s
}

func denial(question *engine.Question) string {
	if question.Undoing {
		return "to go on without undoing it"
	}
	return "to end the task"
}

func approval(question *engine.Question) string {
	if question.Reason == task.Escalation {
		return "to go on without the step"
	}
	return "to go ahead"
}

// WriteTaskData prints data of a task whole, as JSON.
func WriteTaskData(w io.Writer, data any) error { return writeJSON(w, data) }

// WriteTasks draws a list of tasks. more says that the limit left some out.
func WriteTasks(w io.Writer, found []durable.Summary, more bool, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]any{"format_version": jsonVersion, "tasks": append([]durable.Summary{}, found...), "more": more})
	}
	s := section{header: []string{"Task", "Workflow", "State", "Started", "Note"}, uncut: true}
	for _, summary := range found {
		s.rows = append(s.rows, []string{summary.ID, summary.Workflow, string(summary.State), moment(summary.Created), TaskNote(summary)})
	}
	p := page{headline: phrase.Plural(len(found), "task")}
	if more {
		p.headline += "; --limit shows older ones"
	}
	p.add(s)
	return draw(w, p, style)
}

// TaskNote says what a task's state does not: what it waits for, or why it failed.
func TaskNote(s durable.Summary) string {
	note := standingNote(s)
	if s.EndsAs != "" {
		note += fmt.Sprintf("; undoing, and then %s", s.EndsAs)
	}
	if !s.Expires.IsZero() {
		note += "; expires " + moment(s.Expires)
	}
	if s.State.Ended() && len(s.InDoubt) > 0 {
		note += "; write in doubt: " + strings.Join(s.InDoubt, ", ")
	}
	return strings.TrimPrefix(note, "; ")
}

func standingNote(s durable.Summary) string {
	switch {
	case s.Runnable() && s.Running:
		return "running"
	case s.Runnable():
		return strings.TrimSuffix("nobody is running it: "+s.Trouble, ": ")
	case s.Step != "":
		return fmt.Sprintf("step %s: %s", s.Step, cmp.Or(string(s.Reason), string(s.Failure)))
	case s.Degraded:
		return "degraded"
	default:
		return string(s.Failure)
	}
}

// WritePruned says how many tasks were removed.
func WritePruned(w io.Writer, removed int, style Style) error {
	if style.Format == JSON {
		return writeJSON(w, map[string]int{"format_version": jsonVersion, "removed": removed})
	}
	return draw(w, page{headline: "removed " + phrase.Plural(removed, "task")}, style)
}
