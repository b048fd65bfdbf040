package server

import (
	"context"
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/durable"
	"github.com/skilldrill/skilldrill/harness/tasks"
)

// APIPrefix begins the path of every version of the API.
const APIPrefix = "/api/"

const tasksPath = APIPrefix + "v1/tasks"

type api struct {
	host *Host
	life context.Context // ends when the server is to stop
}

// handler has written nothing if it returns an error.
type handler func(http.ResponseWriter, *http.Request) error

// newAPI serves all that lies under APIPrefix. When life ends, whoever is waiting gets the task as it stands.
func newAPI(life context.Context, host *Host) http.Handler {
	a, mux := api{host: host, life: life}, http.NewServeMux()
	mux.Handle(tasksPath, methods{http.MethodGet: a.list, http.MethodPost: a.onTask(a.submit)})
	mux.Handle(tasksPath+"/{id}", methods{http.MethodGet: a.onTask(a.get)})
	mux.Handle(tasksPath+"/{id}/watch", methods{http.MethodGet: a.watch})
	mux.Handle(tasksPath+"/{id}/answer", methods{http.MethodPost: a.onTask(a.answer)})
	mux.Handle(tasksPath+"/{id}/cancel", methods{http.MethodPost: a.onTask(a.cancel)})
	mux.Handle(tasksPath+"/{id}/retry", methods{http.MethodPost: a.onTask(a.retry)})
	mux.HandleFunc("/", func(w http.ResponseWriter, _ *http.Request) {
		WriteError(w, http.StatusNotFound, "there is no such address; tasks are under "+tasksPath)
	})
	return mux
}

// methods stands in for the mux's own matching, whose refusals are not JSON.
type methods map[string]handler

func (m methods) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	if handle := m[r.Method]; handle == nil {
		allowed := strings.Join(slices.Sorted(maps.Keys(m)), ", ")
		w.Header().Set("Allow", allowed)
		WriteError(w, http.StatusMethodNotAllowed, "this address takes "+allowed)
	} else if err := handle(w, r); err != nil {
		WriteError(w, statusOf(err), err.Error())
	}
}

// statusOf tells the asker's mistakes from the server's trouble.
func statusOf(err error) int {
	switch {
	case is[*http.MaxBytesError](err):
		return http.StatusRequestEntityTooLarge
	case errors.Is(err, errNotJSON):
		return http.StatusUnsupportedMediaType
	case is[Invalid](err):
		return http.StatusBadRequest
	case is[Unfit](err), is[tasks.WrongResult](err):
		return http.StatusUnprocessableEntity
	case errors.Is(err, ErrReadOnly):
		return http.StatusForbidden
	case errors.Is(err, durable.ErrUnknown):
		return http.StatusNotFound
	case is[durable.Refusal](err), errors.Is(err, durable.ErrOtherOrder), errors.Is(err, durable.ErrRunning):
		return http.StatusConflict
	default:
		return http.StatusInternalServerError
	}
}

func is[E error](err error) bool {
	_, found := errors.AsType[E](err)
	return found
}

// WriteError answers with the one form of the API's errors.
func WriteError(w http.ResponseWriter, status int, message string) {
	respond(w, status, errorJSON(status, message))
}

func errorJSON(status int, message string) []byte {
	text, _ := json.Marshal(map[string]any{"error": map[string]any{"status": status, "message": message}}) // plain data
	return append(text, '\n')
}

func respond(w http.ResponseWriter, status int, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(body) // the reader may have gone
}
