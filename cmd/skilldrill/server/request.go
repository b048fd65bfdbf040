package server

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"mime"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"
	"unicode/utf8"

	"github.com/skilldrill/skilldrill/internal/document"
	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/problem"
)

const (
	largestBody = 1 << 20
	longestWait = 5 * time.Minute
)

var errNotJSON = errors.New("the body must be sent as `Content-Type: application/json`")

// decode refuses unknown and repeated keys.
func decode(r *http.Request, into any) error {
	if kind, _, _ := mime.ParseMediaType(r.Header.Get("Content-Type")); kind != "application/json" {
		return errNotJSON
	}
	text, err := io.ReadAll(http.MaxBytesReader(nil, r.Body, largestBody))
	switch {
	case is[*http.MaxBytesError](err):
		return fmt.Errorf("%w: the most is %d bytes", err, largestBody)
	case err != nil:
		return invalidf("the body: %w", err)
	case !utf8.Valid(text):
		return invalidf("the body is not UTF-8")
	}
	if err := json.Unmarshal(text, new(json.RawMessage)); err != nil { // which also bounds the depth
		return invalidf("the body is not JSON: %w", err)
	}
	node, err := document.ParseJSON(text, problem.Position{Path: "body", Line: 1})
	if err == nil {
		err = document.Decode(node, into).Err()
	}
	if err != nil {
		return invalidf("%w", err)
	}
	return nil
}

// valueOf is nil for a key that was not given.
func valueOf(key string, raw json.RawMessage) (any, error) {
	if raw == nil {
		return nil, nil
	}
	value, err := jsonvalue.Decode(raw)
	if err != nil {
		return nil, invalidf("%q: %w", key, err)
	}
	return value, nil
}

// parameters refuses unknown ones, since a misspelt filter would select everything.
func parameters(r *http.Request, known ...string) (url.Values, error) {
	query, err := url.ParseQuery(r.URL.RawQuery)
	if err != nil {
		return nil, invalidf("the query: %w", err)
	}
	for _, name := range slices.Sorted(maps.Keys(query)) {
		if !slices.Contains(known, name) {
			return nil, invalidf("unknown parameter %.40q%s", name, problem.Suggest(name, known))
		}
	}
	return query, nil
}

func waitOf(r *http.Request) (time.Duration, error) {
	query, err := parameters(r, "wait")
	if err != nil || !query.Has("wait") {
		return 0, err
	}
	text := query.Get("wait")
	if _, err := strconv.Atoi(text); err == nil {
		text += "s"
	}
	wait, err := time.ParseDuration(text)
	if err != nil || wait < 0 || wait > longestWait {
		return 0, invalidf("wait is %.40q; it must be a duration such as 30s, and at most %s", query.Get("wait"), longestWait)
	}
	return wait, nil
}
