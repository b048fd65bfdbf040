package golden

import (
	"cmp"
	"slices"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/executor"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/problem"
	"github.com/skilldrill/skilldrill/skills"
)

// forever outlasts any timeout.
const forever = 1000 * time.Hour

// readScripts reads a map from a step or skill to one answer, or a list of them.
func readScripts[T any](l *loader, node *document.Node, read func(*document.Node) T) []script[T] {
	var byName map[string][]*document.Node
	if l.decode(node, &byName); byName == nil {
		return nil
	}
	var scripts []script[T]
	for _, field := range node.Fields {
		s := script[T]{name: field.Key, at: field.At}
		for _, answer := range byName[field.Key] {
			s.answers = append(s.answers, read(answer))
		}
		if len(s.answers) == 0 {
			l.problems.Addf(field.At, "%s has no answer", field.Key)
		}
		scripts = append(scripts, s)
	}
	return scripts
}

func (l *loader) stubAnswer(node *document.Node) engine.Scripted {
	var written struct {
		Data       *document.Node `json:"data"`
		Error      failure.Kind   `json:"error"`
		Message    string         `json:"message"`
		RetryAfter skills.Seconds `json:"retry_after"`
		Takes      skills.Seconds `json:"takes"`
	}
	mistakes := document.Decode(node, &written)
	l.problems = append(l.problems, mistakes...)
	answer := engine.Scripted{Result: executor.Succeeded(l.value(written.Data)), Takes: time.Duration(written.Takes)}
	switch {
	case (written.Data == nil) == (written.Error == "") && len(mistakes) == 0:
		l.problems.Addf(node.At, "a stub gives either data or an error")
	case written.Error == "":
	case !slices.Contains(failure.OfCalls(), written.Error):
		l.problems.Addf(node.At, "a call cannot end in %q%s", written.Error, problem.Suggest(written.Error, failure.OfCalls()))
	default:
		why := failure.New(written.Error, "%s", cmp.Or(written.Message, "stubbed"))
		why.RetryAfter = time.Duration(written.RetryAfter)
		if answer.Result = executor.Failed(why); why.Kind == failure.Timeout {
			answer.Takes = forever
		}
	}
	return answer
}

func (l *loader) approvalAnswer(node *document.Node) Approval {
	written := struct {
		Answer task.Answer    `json:"answer"`
		Data   *document.Node `json:"data"`
	}{Answer: task.Answer(node.Text)}
	if node.Kind == document.Map {
		l.decode(node, &written)
	}
	if answers := []task.Answer{task.Approve, task.Deny, task.Retry, task.Happened, engine.Expire}; !slices.Contains(answers, written.Answer) {
		l.problems.Addf(node.At, "unknown answer %q%s", written.Answer, problem.Suggest(written.Answer, answers))
	}
	return Approval{Answer: written.Answer, Data: l.value(written.Data)}
}
