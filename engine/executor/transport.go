package executor

import (
	"cmp"
	"net"
	"net/http"
	"net/url"
	"time"
)

const connectTimeout = 10 * time.Second

// sharedTransport serves all HTTP skills, so that connections outlive executors and tasks.
var sharedTransport = &http.Transport{
	Proxy:                  proxyUnlessDirect,
	DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
	TLSHandshakeTimeout:    connectTimeout,
	ForceAttemptHTTP2:      true,
	MaxIdleConnsPerHost:    256,
	IdleConnTimeout:        30 * time.Second,
	MaxResponseHeaderBytes: 1 << 20,
}

func (env Environment) transport() *http.Transport { return cmp.Or(env.Transport, sharedTransport) }

// direct is a context key that marks a request which must pass through no proxy.
type direct struct{}

func proxyUnlessDirect(request *http.Request) (*url.URL, error) {
	if request.Context().Value(direct{}) != nil {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}
