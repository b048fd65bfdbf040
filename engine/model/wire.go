package model

import (
	"bytes"
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"net/http/httptrace"
	"sync"
	"sync/atomic"
	"time"

	"github.com/skilldrill/skilldrill/internal/secret"
)

const (
	maxReplyBytes  = 4 << 20
	connectTimeout = 5 * time.Second
)

// Exchange is the HTTP client of one attempt. It adds the provider's Fields to the request's JSON body, bounds
// the reply and masks the key in it. Once it has a reply, it gives that again in place of sending anything.
type Exchange struct {
	// Request, unless nil, is marshalled and sent in place of the body that Do is given.
	Request any
	// Reply is the body that came back, whatever the status.
	Reply []byte

	transport *transport
	tail      []byte
	status    int
	header    http.Header
}

// Succeeded reports whether a reply came with a status of 2xx.
func (e *Exchange) Succeeded() bool { return e.status/100 == 2 }

// transport is what the exchanges of one client share.
type transport struct {
	buffers sync.Pool
	client  *http.Client
	key     *secret.Masker
}

func newTransport(usualTail int, key string) *transport {
	return &transport{client: NewHTTPClient(usualTail), buffers: sync.Pool{New: func() any { return new(bytes.Buffer) }}, key: secret.ForKeys(key)}
}

// NewHTTPClient returns a client for requests of about so many bytes. It follows no redirect.
func NewHTTPClient(usualBytes int) *http.Client {
	connections := &http.Transport{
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
	return &http.Client{Transport: connections, CheckRedirect: stay}
}

// Do sends the request, unless the exchange already has its reply.
func (e *Exchange) Do(request *http.Request) (*http.Response, error) {
	if err := e.fetch(request.Context(), request); err != nil {
		return nil, err
	}
	return &http.Response{StatusCode: e.status, Header: e.header, Body: io.NopCloser(bytes.NewReader(e.Reply))}, nil
}

func (e *Exchange) fetch(ctx context.Context, request *http.Request) error {
	if e.status != 0 {
		return nil
	}
	t := e.transport
	request, release, err := t.withTail(ctx, request, e)
	if err != nil {
		return err
	}
	defer release()
	response, err := t.client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxReplyBytes+1))
	if err != nil {
		return err
	}
	if len(body) > maxReplyBytes {
		return Failf(Refused, "the reply is larger than the limit of 4 MiB")
	}
	body = t.key.Bytes(body)
	e.status, e.header, e.Reply = response.StatusCode, response.Header, body
	return nil
}

// withTail joins the body in one piece, since net/http flushes the headers apart from any other kind.
// release reuses its buffer, but only if the one write of it has ended: a server may answer early.
func (t *transport) withTail(
	ctx context.Context, request *http.Request, call *Exchange,
) (ready *http.Request, release func(), err error) {
	buffer := t.buffers.Get().(*bytes.Buffer)
	buffer.Reset()
	if call.Request != nil {
		err = json.NewEncoder(buffer).Encode(call.Request)
	} else {
		_, err = buffer.ReadFrom(request.Body)
	}
	if err != nil {
		return nil, nil, err
	}
	buffer.Truncate(bytes.LastIndexByte(buffer.Bytes(), '}'))
	buffer.Write(call.tail)
	var writing atomic.Int32
	ready = request.WithContext(httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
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
			t.buffers.Put(buffer)
		}
	}, nil
}
