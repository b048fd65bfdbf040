package executor

import (
	"net"
	"net/http"
	"net/url"
	"time"
)

const connectTimeout = 10 * time.Second

// transport is shared by all HTTP skills, so that connections outlive executors and tasks.
var transport = &http.Transport{
	Proxy:                  proxyUnlessDirect,
	DialContext:            (&net.Dialer{Timeout: connectTimeout}).DialContext,
	TLSHandshakeTimeout:    connectTimeout,
	ForceAttemptHTTP2:      true,
	MaxIdleConnsPerHost:    256,
	IdleConnTimeout:        30 * time.Second,
	MaxResponseHeaderBytes: 1 << 20,
}

// direct is a context key that marks a request which must pass through no proxy.
type direct struct{}

func proxyUnlessDirect(request *http.Request) (*url.URL, error) {
	if request.Context().Value(direct{}) != nil {
		return nil, nil
	}
	return http.ProxyFromEnvironment(request)
}
