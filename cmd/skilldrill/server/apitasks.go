package server

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"
	"strconv"
	"time"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/task"
	"github.com/skilldrill/skilldrill/harness/release/stage"
	"github.com/skilldrill/skilldrill/harness/tasks"
	"github.com/skilldrill/skilldrill/harness/tasks/taskview"
	"github.com/skilldrill/skilldrill/reports"
)

const longestList = 10_000

func taskJSON(t *durable.Task) ([]byte, error) {
	var out bytes.Buffer
	err := reports.WriteTask(&out, taskview.Of(t), nil, reports.Style{Format: reports.JSON})
	return out.Bytes(), err
}

// onTask answers with the task that a verb returns, after any ?wait= for it to come to rest.
func (a api) onTask(verb func(*http.Request) (t *durable.Task, created bool, err error)) handler {
	return func(w http.ResponseWriter, r *http.Request) error {
		wait, err := waitOf(r)
		if err != nil {
			return err
		}
		t, created, err := verb(r)
		if err != nil {
			return err
		}
		if wait > 0 && t.Summary.Runnable() {
			t = cmp.Or(a.await(r, t.Order.ID, wait), t) // the verb has taken effect, whatever the trouble in waiting
		}
		status := http.StatusOK
		if created {
			status = http.StatusAccepted
			w.Header().Set("Location", tasksPath+"/"+url.PathEscape(t.Order.ID))
		}
		body, err := taskJSON(t)
		if err == nil {
			respond(w, status, body)
		}
		return err
	}
}

// await returns a task once it has ended or waits for a person, or as it stands when time is up. On trouble it is nil.
func (a api) await(r *http.Request, id string, wait time.Duration) *durable.Task {
	ctx, stop := a.whileServing(r)
	defer stop()
	ctx, giveUp := context.WithTimeout(ctx, wait)
	defer giveUp()
	t, _ := a.host.service.Await(ctx, id) // the task came from this service, so its store is open
	return t
}

func (a api) whileServing(r *http.Request) (context.Context, func()) {
	ctx, cancel := context.WithCancel(r.Context())
	forget := context.AfterFunc(a.life, cancel)
	return ctx, func() { forget(); cancel() }
}

func (a api) submit(r *http.Request) (*durable.Task, bool, error) {
	var body struct {
		stage.Audience
		ID       string          `json:"id"`
		Workflow string          `json:"workflow"`
		Text     string          `json:"text"`
		History  []model.Turn    `json:"history"`
		Planner  engine.Planner  `json:"planner"`
		Input    json.RawMessage `json:"input"`
		By       string          `json:"by"`
	}
	if err := decode(r, &body); err != nil {
		return nil, false, err
	}
	value, err := valueOf("input", body.Input)
	input, isObject := value.(map[string]any)
	switch {
	case err != nil:
		return nil, false, err
	case value != nil && !isObject:
		return nil, false, invalidf(`"input" must be a JSON object; plain text goes in "text"`)
	case body.Workflow != "" && body.Planner != "":
		return nil, false, invalidf(`"planner" is for a task that names no workflow`)
	}
	request := engine.Request{ID: body.ID, Caller: cmp.Or(body.By, "api"), Name: body.Workflow, Planner: body.Planner, Input: input, Text: body.Text}
	request.History = body.History
	return a.host.Submit(r.Context(), tasks.Submission{Request: request, Audience: body.Audience})
}

func (a api) get(r *http.Request) (*durable.Task, bool, error) {
	return existing(a.host.Get(r.Context(), r.PathValue("id")))
}

func existing(t *durable.Task, err error) (*durable.Task, bool, error) { return t, false, err }

func (a api) answer(r *http.Request) (*durable.Task, bool, error) {
	var body struct {
		Signature
		Question string          `json:"question"`
		Answer   task.Answer     `json:"answer"`
		Data     json.RawMessage `json:"data"`
	}
	if err := decode(r, &body); err != nil {
		return nil, false, err
	}
	data, err := valueOf("data", body.Data)
	if err != nil {
		return nil, false, err
	}
	return existing(a.host.Answer(r.Context(), r.PathValue("id"), durable.Decision{Answer: body.Answer, Question: body.Question, Data: data, By: body.By, Note: body.Note}))
}

func (a api) cancel(r *http.Request) (*durable.Task, bool, error) {
	var body Signature
	if err := decode(r, &body); err != nil {
		return nil, false, err
	}
	return existing(a.host.Cancel(r.Context(), r.PathValue("id"), body))
}

func (a api) retry(r *http.Request) (*durable.Task, bool, error) {
	var body struct {
		Signature
		From string `json:"from"`
		Acts *int   `json:"acts"`
	}
	if err := decode(r, &body); err != nil {
		return nil, false, err
	}
	return existing(a.host.Retry(r.Context(), r.PathValue("id"), body.From, body.Acts, body.Signature))
}

func (a api) list(w http.ResponseWriter, r *http.Request) error {
	given, err := parameters(r, "in_doubt", "limit", "state", "workflow")
	if err != nil {
		return err
	}
	query := durable.Query{Workflow: given.Get("workflow")}
	if query.InDoubt, err = strconv.ParseBool(cmp.Or(given.Get("in_doubt"), "false")); err != nil {
		return invalidf("in_doubt is %.40q; it must be true or false", given.Get("in_doubt"))
	}
	if query.Limit, err = strconv.Atoi(cmp.Or(given.Get("limit"), "50")); err != nil || query.Limit < 1 || query.Limit > longestList {
		return invalidf("limit is %.40q; it must be from 1 to %d", given.Get("limit"), longestList)
	}
	for _, text := range given["state"] {
		states, err := tasks.ParseStates(text)
		if err != nil {
			return invalidf("%w", err)
		}
		query.States = append(query.States, states...)
	}
	found, more, err := a.host.List(r.Context(), query)
	if err != nil {
		return err
	}
	var body bytes.Buffer
	if err = reports.WriteTasks(&body, found, more, reports.Style{Format: reports.JSON}); err == nil {
		respond(w, http.StatusOK, body.Bytes())
	}
	return err
}
