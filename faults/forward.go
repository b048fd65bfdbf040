package faults

import (
	"io"
	"log"
	"net/http"
	"net/http/httputil"
	"net/url"
)

// Forward returns a backend that passes each request, with its credentials, to another
// server; a request's path is joined to the target's. When that fails the client's
// connection is dropped: a made-up 502 would be a fault that nobody asked for.
func Forward(target *url.URL) http.Handler {
	return &httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(target) },
		// On a reused connection, net/http might repeat a write without the ledger knowing.
		Transport:    &http.Transport{Proxy: http.ProxyFromEnvironment, DisableKeepAlives: true},
		ErrorLog:     log.New(io.Discard, "", 0),
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	}
}
