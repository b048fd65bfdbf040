package server

import (
	"context"
	"net/http"
	"net/url"
	"path"
	"strings"
)

// formKey holds, among a form's fields, which form it is: answer, cancel or retry.
const formKey = "form"

type unsentKey struct{}

// Unsent is for a guard that turns a post away: it gives the page to come back to, and the form to hand back there.
func Unsent(r *http.Request) (page, form string) {
	if !strings.HasPrefix(r.URL.Path, storedURL+"/") {
		return "/", ""
	}
	return path.Dir(r.URL.EscapedPath()), postedForm(r).Encode()
}

// WithUnsent has a task's page show such a form again. It is never acted on: the person must look, and send it anew.
func WithUnsent(r *http.Request, form string) *http.Request {
	if form == "" {
		return r
	}
	fields, _ := url.ParseQuery(form) // what can be read is kept
	return r.WithContext(context.WithValue(r.Context(), unsentKey{}, fields))
}

func postedForm(r *http.Request) url.Values {
	fields := url.Values{formKey: {path.Base(r.URL.Path)}}
	for _, name := range []string{"by", "note", "answer", "question", "data", "acts"} {
		fields.Set(name, r.PostFormValue(name))
	}
	return fields
}
