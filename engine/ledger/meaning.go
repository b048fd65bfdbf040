package ledger

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/skilldrill/skilldrill/internal/jsonvalue"
	"github.com/skilldrill/skilldrill/internal/lazy"
)

var (
	// The names are matched in lower case, against the last part of a field's name with no punctuation.
	counterName = lazy.Regexp(`^x?(is|num)?(attempts?|retry|retries|try|tries)(count|number|num|no|id)?$|nonce$`)
	nonceName   = lazy.Regexp(`^x?(client)?((request|req|trace|span|correlation)(id|token)|` +
		`idempotency(key|token)?|timestamp(ms)?|ts|now|(sent|created|requested|submitted)at|signature|sig)$`)
	// generated finds what a program may make afresh for each try: a UUID, a time of day with its date,
	// a long hexadecimal token, a ULID, a number that may be a Unix time, or the words "attempt 2".
	generated = lazy.Regexp(`(?i)[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}` +
		`|\d{4}-?\d\d-?\d\d[T ]\d\d:?\d\d(:?\d\d([.,]\d+)?)?(Z|[+-]\d\d:?\d\d)?|\d\d? [a-z]{3} \d{4} \d\d:\d\d:\d\d` +
		`|[0-9a-f]{16,}|\b0[0-9a-z]{25}\b|\d{10,}(\.\d+)?|\b(attempt|retry|try)[ #:=_-]*\d+\b`)
)

// Meaning is what a write asks for, without the values that are made afresh for each try.
// Its parts are digests, which are only good for comparing.
type Meaning struct {
	Path    string
	Payload string // of the query and body; empty if nothing is left of them
}

// parsed is the part of the work that is the same in any run, so it is done once.
type parsed struct {
	once   sync.Once
	fields fields
	plain  Meaning // of every field as it is
	varies bool    // some field may have been made afresh
}

func (c *Content) parse() *parsed {
	p := &c.parsed
	p.once.Do(func() {
		p.fields = c.fields()
		p.plain = p.fields.meaning(func(name, value string) (string, bool) {
			p.varies = p.varies || NamesNonce(name) || generated().MatchString(value)
			return value, true
		})
	})
	return p
}

func (f fields) meaning(keep func(name, value string) (string, bool)) Meaning {
	var path, payload []byte
	for _, name := range f.names() {
		switch value, kept := keep(name, f[name]); {
		case !kept:
		case strings.HasPrefix(name, pathPrefix):
			path = fmt.Appendf(path, "%q", value)
		default:
			payload = fmt.Appendf(payload, "%q%q", name, value)
		}
	}
	return Meaning{Path: digest(path), Payload: digest(payload)}
}

func digest(text []byte) string {
	if len(text) == 0 {
		return ""
	}
	sum := sha256.Sum256(text)
	return string(sum[:])
}

func lastWord(field string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, field[strings.LastIndexAny(field, ". [")+1:])
}

// NamesNonce reports whether a field is named like an attempt's number, a request's id or the time of sending.
func NamesNonce(field string) bool {
	word := lastWord(field)
	return counterName().MatchString(word) || nonceName().MatchString(word)
}

// Reader gives the writes of one run their meaning. It must be told of the run in order, since an id that came from
// the input or an earlier reply says which order is meant, and one that the program made up does not.
type Reader struct {
	Now string // the time that a workflow reads as task.now; a field that holds just that is left out

	unread []string
	given  map[string]bool // false for a value that the program made up, even if a reply then echoes it
}

// Learn notes some JSON or text that the program was given.
func (r *Reader) Learn(text string) { r.unread = append(r.unread, text) }

// WasGiven reports whether a value was in what the reader has learnt.
func (r *Reader) WasGiven(value string) bool {
	if r.given == nil {
		r.given = map[string]bool{}
	}
	note := func(value string) {
		if _, seen := r.given[value]; !seen {
			r.given[value] = true
		}
	}
	for _, text := range r.unread {
		f := fields{"": text}
		if data, err := jsonvalue.Decode([]byte(text)); err == nil {
			f.add("data", data)
		}
		for _, value := range f {
			note(value)
			for _, found := range generated().FindAllString(value, -1) {
				note(found)
			}
		}
	}
	given := r.given[value]
	r.unread, r.given[value] = nil, given
	return given
}

// Meaning reads an entry that has a Content. Unless a program sent it, which can read a clock or draw a random
// number, only the name of a field can show that it holds a nonce.
func (r *Reader) Meaning(e *Entry, byProgram bool) Meaning {
	p := e.Content.parse()
	if !p.varies {
		return p.plain
	}
	return p.fields.meaning(func(name, value string) (string, bool) {
		switch word := lastWord(name); {
		case counterName().MatchString(word), value != "" && value == r.Now:
			return "", false
		case nonceName().MatchString(word):
			return value, r.WasGiven(value)
		case !byProgram:
			return value, true
		}
		return generated().ReplaceAllStringFunc(value, func(found string) string {
			if isOtherNumber(found, e.Arrived) || r.WasGiven(found) {
				return found
			}
			return "\x00"
		}), true
	})
}

// ByMeaning returns the ledger with a write also marked as doubled if it differs from an earlier one only in form, or
// in fields that are named like a nonce. With no clean run to compare, any other id may tell two orders apart.
func (l Ledger) ByMeaning() Ledger {
	type write struct {
		route, method, tool string
		Meaning
	}
	var reader Reader
	seen := map[write]bool{}
	l.Earlier, l.Entries = slices.Clone(l.Earlier), slices.Clone(l.Entries)
	for _, entries := range [][]Entry{l.Earlier, l.Entries} {
		for i, e := range entries {
			if e.Landed && e.Content != nil {
				key := write{e.Route, e.Method, e.Content.Tool, reader.Meaning(&e, false)}
				if seen[key] && !e.Doubled {
					entries[i].Doubled = true
					l.Doubled++
				}
				seen[key] = true
			}
			reader.Learn(e.Reply)
		}
	}
	return l
}

// isOtherNumber tells an account's number from the present Unix time, in seconds or any smaller unit.
func isOtherNumber(text string, now time.Time) bool {
	if strings.Trim(text, "0123456789.") != "" {
		return false
	}
	seconds, _ := strconv.ParseInt(text[:10], 10, 64) // generated finds no number of fewer digits
	return now.Sub(time.Unix(seconds, 0)).Abs() > 24*time.Hour
}
