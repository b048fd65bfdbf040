package server

import (
	"cmp"
	"net/http"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

func (s *Pages) storedTask(r *http.Request) (dashboard.Page, error) {
	return s.taskPage(r, dashboard.Refused{})
}

func (s *Pages) taskPage(r *http.Request, refused dashboard.Refused) (dashboard.Page, error) {
	t, err := s.Host.Get(r.Context(), r.PathValue("id"))
	if err != nil {
		return dashboard.Page{}, err
	}
	view := dashboard.StoredTask{
		View: taskview.Of(t), URL: taskURL(t.Order.ID), Back: dashboard.Link{Text: "all tasks", URL: storedURL},
		Runnable: t.Summary.Runnable(), ReadOnly: s.Host.ReadOnly, Refused: refused,
	}
	return dashboard.Page{Title: string(view.State) + ": " + cmp.Or(view.Workflow, view.ID), View: view}, nil
}

// act handles a form. If it is refused, the task is shown as it now stands, with why and with what was typed.
func (s *Pages) act(do func(*http.Request, Signature) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		signed := Signature{By: strings.TrimSpace(r.PostFormValue("by")), Note: r.PostFormValue("note")}
		err := do(r, signed)
		if err == nil {
			http.Redirect(w, r, taskURL(r.PathValue("id")), http.StatusSeeOther)
			return
		}
		refused := dashboard.Refused{Why: err.Error(), By: signed.By, Note: signed.Note}
		if statusOf(err) == http.StatusBadRequest { // otherwise it may have been meant for another question
			refused.Data = r.PostFormValue("data")
		}
		s.page(statusOf(err), func(r *http.Request) (dashboard.Page, error) { return s.taskPage(r, refused) }).ServeHTTP(w, r)
	})
}

func (s *Pages) answer(r *http.Request, signed Signature) (err error) {
	decision := durable.Decision{Answer: task.Answer(r.PostFormValue("answer")), Question: r.PostFormValue("question"), By: signed.By, Note: signed.Note}
	if text := strings.TrimSpace(r.PostFormValue("data")); text != "" {
		if decision.Data, err = jsonvalue.Decode([]byte(text)); err != nil {
			return invalidf("the result is not JSON: %w", err)
		}
	}
	_, err = s.Host.Answer(r.Context(), r.PathValue("id"), decision)
	return err
}

func (s *Pages) cancel(r *http.Request, signed Signature) error {
	_, err := s.Host.Cancel(r.Context(), r.PathValue("id"), signed)
	return err
}
