package executor

import (
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/skilldrill/skilldrill/engine/failure"
)

const mostRedirects = 10

func isRedirect(status int) bool {
	switch status {
	case http.StatusMovedPermanently, http.StatusFound, http.StatusSeeOther, http.StatusTemporaryRedirect, http.StatusPermanentRedirect:
		return true
	default:
		return false
	}
}

// redirect returns the request that a redirect asks for, if the skill's declarations allow it.
func (a *httpAttempt) redirect(from request, answer response) (request, *failure.Failure) {
	location := answer.header.Get("Location")
	target, err := from.url.Parse(location)
	if err != nil || location == "" {
		return from, failure.New(failure.Malformed, "status %d gives no address to go to", answer.status)
	}
	next := from
	next.url = target
	// Only 303 says that the request was carried out, and that its result is to be fetched.
	if answer.status == http.StatusSeeOther && !onlyReads(from.method) {
		next.method, next.body, next.secretBody, next.write = http.MethodGet, nil, false, false
	}
	home := sameHost(target, a.home)
	switch {
	case !isWeb(target) || !home && (a.env.Stub != nil || !a.spec.declares(target)):
		return from, failure.New(failure.Forbidden, "redirected to %s://%s, which is not under hosts", target.Scheme, target.Host)
	case from.url.Scheme == "https" && target.Scheme == "http":
		return from, failure.New(failure.Forbidden, "redirected from https to http")
	case next.write:
		return from, failure.New(failure.Forbidden, "status %d asks for a write to be sent again, to %s; correct the url", answer.status, target.Host)
	case !home && (next.secretBody || a.secrets.Finds(target.String())):
		return from, failure.New(failure.Forbidden, "the redirect would take a secret to %s", target.Host)
	case !home:
		next.header = from.header.Clone()
		for _, name := range append([]string{"Authorization", "Cookie"}, a.spec.secretHeaders...) {
			next.header.Del(name)
		}
	}
	return next, nil
}

func (s *httpSpec) declares(address *url.URL) bool {
	return slices.ContainsFunc(s.hosts, func(host string) bool {
		return sameHost(address, &url.URL{Scheme: address.Scheme, Host: host})
	})
}

func sameHost(a, b *url.URL) bool { return hostOf(a) == hostOf(b) }

// hostOf leaves out the scheme's own port, so that a move from http to https stays on the same host.
func hostOf(address *url.URL) string {
	port := address.Port()
	if address.Scheme == "http" && port == "80" || address.Scheme == "https" && port == "443" {
		port = ""
	}
	return net.JoinHostPort(strings.ToLower(address.Hostname()), port)
}

func isWeb(address *url.URL) bool {
	return (address.Scheme == "http" || address.Scheme == "https") && address.Hostname() != ""
}

func onlyReads(method string) bool { return method == http.MethodGet || method == http.MethodHead }
