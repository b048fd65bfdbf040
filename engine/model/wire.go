package model

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

const (
	maxReplyBytes  = 4 << 20
	connectTimeout = 5 * time.Second
	// A shorter key is a placeholder such as "ollama", and masking it would damage replies.
	shortestSecret = 8
)

var errReplyTooLarge = errors.New("the reply is larger than the limit of 4 MiB")

// exchange is what came back for one request. Once it has a status, the wire replays it.
type exchange struct {
	tail   []byte // of the request: its tools and settings
	status int
	header http.Header
	body   []byte
}

func (e *exchange) succeeded() bool { return e.status/100 == 2 }

type exchangeKey struct{}

// wire sits under go-openai. It joins in the tools and settings, marshalled once and as written
// (go-openai drops a temperature of 0), and keeps the reply and headers that go-openai discards.
type wire struct {
	buffers sync.Pool
	client  *http.Client
	secrets [][]byte
}

func newWire(usualTail int, key string) *wire {
	return &wire{client: NewHTTPClient(usualTail), buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}, secrets: spellings(key)}
}

// NewHTTPClient returns a client for requests of about so many bytes. It follows no redirect.
func NewHTTPClient(usualBytes int) *http.Client {
	transport := &http.Transport{
		Proxy:               http.ProxyFromEnvironment,
		DialContext:         (&net.Dialer{Timeout: connectTimeout}).DialContext,
		TLSHandshakeTimeout: connectTimeout,
		ForceAttemptHTTP2:   true,
		MaxIdleConnsPerHost: 1024,
		IdleConnTimeout:     30 * time.Second,
		WriteBufferSize:     min(usualBytes, 1<<20) + 8<<10, // a request leaves in one write
	}
	// A redirect could take the key to another host.
	stay := func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }
	return &http.Client{Transport: transport, CheckRedirect: stay}
}

// MaskKey hides a key wherever text echoes it.
func MaskKey(text, key string) string {
	for _, secret := range spellings(key) {
		text = strings.ReplaceAll(text, string(secret), "[key]")
	}
	return text
}

// spellings are the ways in which a reply may echo the key: JSON encoders differ on what they escape.
func spellings(key string) [][]byte {
	if len(key) < shortestSecret {
		return nil
	}
	quoted, _ := json.Marshal(key) // any string can be marshalled
	return [][]byte{[]byte(key), quoted[1 : len(quoted)-1], []byte(strings.ReplaceAll(key, "/", `\/`))}
}

func (w *wire) Do(request *http.Request) (*http.Response, error) {
	call := request.Context().Value(exchangeKey{}).(*exchange)
	if call.status == 0 {
		if err := w.fetch(request, call); err != nil {
			return nil, err
		}
	}
	return &http.Response{StatusCode: call.status, Header: call.header, Body: io.NopCloser(bytes.NewReader(call.body))}, nil
}

func (w *wire) fetch(request *http.Request, call *exchange) error {
	request, release, err := w.withTail(request, call.tail)
	if err != nil {
		return err
	}
	defer release()
	response, err := w.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return err
	}
	if len(body) > maxReplyBytes {
		return errReplyTooLarge
	}
	for _, secret := range w.secrets {
		if bytes.Contains(body, secret) {
			body = bytes.ReplaceAll(body, secret, []byte("[key]"))
		}
	}
	*call = exchange{status: response.StatusCode, header: response.Header, body: body}
	return nil
}

// withTail joins the body in one piece, since net/http flushes the headers apart from any other kind.
// release reuses its buffer, but only if the one write of it has ended: a server may answer early.
func (w *wire) withTail(request *http.Request, tail []byte) (ready *http.Request, release func(), err error) {
	buffer := w.buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	if _, err := buffer.ReadFrom(request.Body); err != nil {
		return nil, nil, err
	}
	buffer.Truncate(bytes.LastIndexByte(buffer.Bytes(), '}'))
	buffer.Write(tail)
	var writing atomic.Int32
	ready = request.WithContext(httptrace.WithClientTrace(request.Context(), &httptrace.ClientTrace{
		WroteRequest: func(httptrace.WroteRequestInfo) { writing.Add(-1) },
	}))
	ready.ContentLength = int64(buffer.Len())
	ready.GetBody = func() (io.ReadCloser, error) {
		writing.Add(1)
		return io.NopCloser(bytes.NewReader(buffer.Bytes())), nil
	}
	ready.Body, _ = ready.GetBody()
	return ready, func() {
		if writing.Load() == 0 {
			w.buffers.Put(buffer)
		}
	}, nil
}
