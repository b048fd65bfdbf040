// Package server is the pages and the JSON API of `serve`. It checks nobody: put a guard in front of it.
package server

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"maps"
	"net"
	"net/http"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/harness/history"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

// Pages is what there is to show.
type Pages struct {
	Runs    *history.Archive
	Host    *Host
	Newest  int  // how many runs the tasks of cases and drills are taken from
	SignOut bool // the guard has a token
}

// Handler serves the pages and the API. When the context ends, whoever is waiting gets the task as it stands.
func (s *Pages) Handler(ctx context.Context) http.Handler {
	mux := http.NewServeMux()
	mux.Handle(APIPrefix, newAPI(ctx, s.Host))
	mux.Handle("GET /{$}", s.page(http.StatusOK, s.runs))
	mux.Handle("GET /runs/{id}", s.page(http.StatusOK, s.run))
	mux.Handle("GET /tasks", s.page(http.StatusOK, s.firstTasks))
	mux.Handle("GET "+storedURL, s.page(http.StatusOK, s.stored))
	mux.Handle("GET "+storedURL+"/{id}", s.page(http.StatusOK, s.storedTask))
	mux.Handle("POST "+storedURL+"/{id}/answer", s.act(s.answer))
	mux.Handle("POST "+storedURL+"/{id}/cancel", s.act(s.cancel))
	mux.Handle("POST "+storedURL+"/{id}/retry", s.act(s.retry))
	mux.Handle("GET /tasks/{source}", s.page(http.StatusOK, s.tasks))
	mux.Handle("GET /tasks/{source}/{id}", s.page(http.StatusOK, s.task))
	return mux
}

// page draws what a function returns, or else its error: as 404 if that is fs.ErrNotExist.
func (s *Pages) page(success int, find func(*http.Request) (dashboard.Page, error)) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		var out bytes.Buffer
		draw := func(page dashboard.Page) error {
			onTasks := strings.HasPrefix(r.URL.Path, "/tasks")
			page.Nav, page.SignOut = []dashboard.Link{{Text: "Runs", URL: "/", Current: !onTasks}, {Text: "Tasks", URL: "/tasks", Current: onTasks}}, s.SignOut
			return dashboard.Write(&out, page)
		}
		page, err := find(r)
		if err == nil {
			err = draw(page)
		}
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		if err == nil {
			w.WriteHeader(success)
		} else {
			status, title := statusOf(err), "This cannot be shown"
			if errors.Is(err, fs.ErrNotExist) || status == http.StatusNotFound {
				status, title = http.StatusNotFound, "Not found"
			}
			w.WriteHeader(status)
			_ = draw(dashboard.Page{Title: title, View: dashboard.Message{Title: title, Text: err.Error()}}) // the status says enough
		}
		_, _ = out.WriteTo(w) // the reader may have gone
	})
}

// Serve answers until the context ends, then gives open requests a moment to finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler) error {
	server := &http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second, IdleTimeout: 2 * time.Minute}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), 2*time.Second)
		defer cancel()
		_ = server.Shutdown(grace) // Close ends whatever is left
		return server.Close()
	}
}

// pageOf cuts out the part of a list that ?page= asks for, or the nearest one.
func pageOf[T any](r *http.Request, list []T, anchor string) ([]T, dashboard.Pager) {
	const size = 50
	last := max((len(list)+size-1)/size, 1)
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	number = min(max(number, 1), last)
	link := func(to int) string {
		if to < 1 || to > last {
			return ""
		}
		query := maps.Clone(r.URL.Query())
		query.Set("page", strconv.Itoa(to))
		return "?" + query.Encode() + "#" + anchor
	}
	from, to := (number-1)*size, min(number*size, len(list))
	return list[from:to], dashboard.Pager{From: from + 1, To: to, Of: len(list), Newer: link(number - 1), Older: link(number + 1)}
}
