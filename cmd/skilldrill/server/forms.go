package server

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

func (s *Pages) storedTask(r *http.Request) (dashboard.Page, error) {
	if form, found := r.Context().Value(unsentKey{}).(url.Values); found {
		return s.taskPage(r, form, "your sign-in had ended. Look at the task again, and send the form once more.")
	}
	return s.taskPage(r, nil, "")
}

// taskPage shows a task as it now stands. After a form that changed nothing, it also shows why, and what was typed.
func (s *Pages) taskPage(r *http.Request, form url.Values, why string) (dashboard.Page, error) {
	t, err := s.Host.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return dashboard.Page{}, err
	}
	view := dashboard.StoredTask{
		View: taskview.Of(t), URL: taskURL(t.Order.ID), Back: dashboard.Link{Text: "all tasks", URL: storedURL},
		Runnable: t.Summary.Runnable(), ReadOnly: s.Host.ReadOnly,
		Refused: dashboard.Refused{Why: why, Form: form.Get(formKey), By: form.Get("by"), Note: form.Get("note")},
	}
	if view.Question != nil && view.TakesData() && !view.ReadOnly {
		view.Needs = s.Host.service.Needs(r.Context(), t) // the task came from this service
		if form.Get("question") == view.Question.ID {     // a result for one step must not be offered for another
			view.Refused.Data = form.Get("data")
		}
	}
	return dashboard.Page{Title: string(view.State) + ": " + cmp.Or(view.Workflow, view.ID), View: view}, nil
}

// act handles a form. One that has taken effect already, as on a double click, is no mistake.
func (s *Pages) act(do func(ctx context.Context, id string, form url.Values) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		// A second click drops the first one's connection.
		ctx, id, form := context.WithoutCancel(r.Context()), r.PathValue("id"), postedForm(r)
		err := do(ctx, id, form)
		if err == nil || statusOf(err) == http.StatusConflict && s.tookEffect(ctx, id, form) {
			http.Redirect(w, r, taskURL(id), http.StatusSeeOther)
			return
		}
		refused := func(r *http.Request) (dashboard.Page, error) { return s.taskPage(r, form, err.Error()) }
		s.page(statusOf(err), refused).ServeHTTP(w, r)
	})
}

// tookEffect reports whether the first act after those on the form's page is this very form.
func (s *Pages) tookEffect(ctx context.Context, id string, form url.Values) bool {
	t, err := s.Host.Get(ctx, id)
	seen, unreadable := strconv.Atoi(form.Get("acts"))
	if err != nil || unreadable != nil || seen < 0 || seen >= len(t.Acts) {
		return false
	}
	decision, _ := decisionOf(form) // it was read before
	actions := map[string][]string{"cancel": {string(task.Cancel)}, "retry": {string(task.Reopen)}, "answer": {
		string(decision.Answer), durable.ActionOf(decision.Answer, task.Ticket{Reason: task.Escalation, Undoing: true}, decision.Data != nil),
	}}
	act := t.Acts[seen]
	return act.By == decision.By && act.Note == decision.Note && slices.Contains(actions[form.Get(formKey)], act.Action) &&
		(decision.Data == nil || t.WasGiven(decision.Data))
}

func signatureOf(form url.Values) Signature {
	return Signature{By: strings.TrimSpace(form.Get("by")), Note: form.Get("note")}
}

func decisionOf(form url.Values) (decision durable.Decision, err error) {
	signed := signatureOf(form)
	decision = durable.Decision{Answer: task.Answer(form.Get("answer")), Question: form.Get("question"), By: signed.By, Note: signed.Note}
	if text := strings.TrimSpace(form.Get("data")); text != "" {
		decision.Data, err = jsonvalue.Decode([]byte(text))
	}
	return decision, err
}

func (s *Pages) answer(ctx context.Context, id string, form url.Values) error {
	decision, err := decisionOf(form)
	if err != nil {
		return invalidf("the result is not JSON: %w", err)
	}
	_, err = s.Host.Answer(ctx, id, decision)
	return err
}

func (s *Pages) cancel(ctx context.Context, id string, form url.Values) error {
	_, err := s.Host.Cancel(ctx, id, signatureOf(form))
	return err
}

func (s *Pages) retry(ctx context.Context, id string, form url.Values) error {
	acts, err := strconv.Atoi(form.Get("acts"))
	if err != nil {
		return invalidf(`"acts" must be the number of acts that the page showed`)
	}
	_, err = s.Host.Retry(ctx, id, "", &acts, signatureOf(form))
	return err
}
