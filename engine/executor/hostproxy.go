package executor

import (
	"context"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httputil"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
)

// hostProxy is a program's only way out when it lists its hosts. The kernel can hold a program to a port
// but not to a host, so the program gets this proxy's port, and the proxy checks the host.
type hostProxy struct {
	allowed []string // as proxyAddress spells them
	port    int
	stop    func()
	refused atomic.Pointer[string] // the first host that was asked for in vain
}

func proxyAddress(host string, port int) string {
	return net.JoinHostPort(strings.TrimSuffix(strings.ToLower(host), "."), strconv.Itoa(port))
}

func startHostProxy(allowed []string) (*hostProxy, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	life, end := context.WithCancel(context.Background())
	p := &hostProxy{allowed: allowed, port: listener.Addr().(*net.TCPAddr).Port}
	server := &http.Server{
		Handler: p, ReadHeaderTimeout: connectTimeout, BaseContext: func(net.Listener) context.Context { return life },
	}
	p.stop = func() {
		end() // which closes the tunnels
		_ = server.Close()
	}
	go func() { _ = server.Serve(listener) }()
	return p, nil
}

// variables point the usual HTTP clients at the proxy.
func (p *hostProxy) variables() []string {
	variables := []string{"NODE_USE_ENV_PROXY=1", "no_proxy=", "NO_PROXY="}
	for _, name := range []string{"http_proxy", "https_proxy", "HTTP_PROXY", "HTTPS_PROXY"} {
		variables = append(variables, name+"=http://"+proxyAddress("127.0.0.1", p.port))
	}
	return variables
}

func (p *hostProxy) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	asked := r.URL.Host
	if r.Method != http.MethodConnect {
		asked = r.URL.Scheme + "://" + asked
	}
	host, port, err := hostAndPort(asked)
	switch address := proxyAddress(host, port); {
	case err != nil:
		http.Error(w, "this is a proxy, and the request names no host", http.StatusBadRequest)
	case !slices.Contains(p.allowed, address):
		p.refused.CompareAndSwap(nil, &address)
		http.Error(w, address+" is not under the skill's hosts", http.StatusForbidden)
	case r.Method == http.MethodConnect:
		tunnel(w, r, address)
	default:
		forward := httputil.ReverseProxy{
			Rewrite:   func(r *httputil.ProxyRequest) { r.Out.URL.RawQuery = r.In.URL.RawQuery },
			Transport: unpooledTransport(), FlushInterval: -1, ErrorLog: log.New(io.Discard, "", 0),
		}
		forward.ServeHTTP(w, r)
	}
}

// unpooledTransport never repeats a request, as net/http does when a connection that it reused breaks.
func unpooledTransport() *http.Transport {
	transport := sharedTransport.Clone()
	transport.DisableKeepAlives, transport.DisableCompression = true, true
	return transport
}

// tunnel joins the program to an address, through this process's own proxy if it has one.
func tunnel(w http.ResponseWriter, r *http.Request, address string) {
	next := address
	outer, _ := http.ProxyFromEnvironment(&http.Request{URL: &url.URL{Scheme: "https", Host: address}})
	if outer != nil {
		host, port, _ := hostAndPort(outer.String()) // dialling reports a bad one
		next = proxyAddress(host, port)
	}
	far, err := sharedTransport.DialContext(r.Context(), "tcp", next)
	if err != nil {
		http.Error(w, "no connection to "+address, http.StatusBadGateway)
		return
	}
	defer far.Close()
	near, buffered, err := http.NewResponseController(w).Hijack()
	if err != nil {
		return
	}
	defer near.Close()
	defer context.AfterFunc(r.Context(), func() { _ = far.Close() })()
	// A write that fails here also ends the copying below.
	if outer == nil {
		_, _ = io.WriteString(near, "HTTP/1.1 200 OK\r\n\r\n")
	} else {
		onward := &http.Request{Method: r.Method, URL: &url.URL{Opaque: address}, Host: address, Header: http.Header{}}
		if outer.User != nil {
			onward.Header.Set("Proxy-Authorization", "Basic "+basicCredentials(outer.User))
		}
		_ = onward.Write(far)
	}
	go func() {
		_, _ = io.CopyN(far, buffered, int64(buffered.Reader.Buffered()))
		_, _ = io.Copy(far, near)
		_ = far.(*net.TCPConn).CloseWrite()
	}()
	_, _ = io.Copy(near, far)
}
