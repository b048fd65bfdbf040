// Package guard stands in front of every handler of `serve`. It refuses foreign Host headers and
// cross-site requests, and asks for the token if there is one.
package guard

import (
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/cmd/skilldrill/server"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

const (
	shortestToken = 16
	largestBody   = 8 << 20
)

// ErrNeedsToken is for settings that would let others in unasked.
var ErrNeedsToken = errors.New("needs a token")

// Settings say who may come in.
type Settings struct {
	Address string   // HOST:PORT to listen on
	Token   string   // may be empty only on loopback
	Hosts   []string // further names by which the server is reached
	Now     func() time.Time
}

// Guard is a middleware.
type Guard struct {
	Settings
	cookie   string
	sessions sessions
}

// New refuses settings that are not safe.
func New(settings Settings) (*Guard, error) {
	host, port, err := net.SplitHostPort(settings.Address)
	switch {
	case err != nil:
		return nil, fmt.Errorf("%q is not HOST:PORT, such as 127.0.0.1:8080", settings.Address)
	case settings.Token == "" && !isLoopback(host):
		return nil, fmt.Errorf("%s is not loopback, so it %w", settings.Address, ErrNeedsToken)
	case settings.Token == "" && len(settings.Hosts) > 0:
		return nil, fmt.Errorf("answering as %s %w", settings.Hosts[0], ErrNeedsToken)
	case settings.Token != "" && len(settings.Token) < shortestToken:
		return nil, fmt.Errorf("the token is too short: it needs at least %d characters", shortestToken)
	}
	names := []string{hostname(settings.Address)}
	for _, name := range settings.Hosts {
		if name == "" || strings.ContainsAny(name, "/* ") {
			return nil, fmt.Errorf("%q is not a host name, such as drills.example.com", name)
		}
		names = append(names, hostname(name))
	}
	settings.Hosts = names
	// Browsers share cookies among a host's ports.
	return &Guard{Settings: settings, cookie: "skilldrill-" + port}, nil
}

// Listen opens the address, and checks what it really resolved to.
func (g *Guard) Listen() (net.Listener, error) {
	listener, err := net.Listen("tcp", g.Address)
	if err != nil {
		return nil, err
	}
	if g.Token == "" && !isLoopback(hostname(listener.Addr().String())) {
		return nil, errors.Join(fmt.Errorf("%s is %s, so it %w", g.Address, listener.Addr(), ErrNeedsToken), listener.Close())
	}
	return listener, nil
}

// Wrap guards a handler. Behind it, forms need no anti-forgery field, so long as no GET changes anything.
func (g *Guard) Wrap(next http.Handler) http.Handler {
	if g.Token != "" {
		next = g.askForToken(next)
	}
	sameOrigin := http.NewCrossOriginProtection()
	sameOrigin.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		turnAway(w, r, "another site may not post to this server", http.StatusForbidden)
	}))
	next = http.MaxBytesHandler(sameOrigin.Handler(next), largestBody)
	policy := dashboard.Policy() + "; frame-ancestors 'none'"
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("Content-Security-Policy", policy)
		w.Header().Set("Cross-Origin-Resource-Policy", "same-origin")
		w.Header().Set("Cross-Origin-Opener-Policy", "same-origin")
		w.Header().Set("X-Frame-Options", "DENY")
		w.Header().Set("X-Content-Type-Options", "nosniff")
		w.Header().Set("Cache-Control", "no-store")
		// With no-referrer, the pages' own forms would be posted from the origin "null", and refused.
		w.Header().Set("Referrer-Policy", "same-origin")
		switch {
		case !g.answersTo(hostname(r.Host)):
			turnAway(w, r, "this server does not answer to that host name; --allow-host adds one", http.StatusForbidden)
		case isFetchedByAnotherSite(r):
			turnAway(w, r, "another site may link to these pages, but not load them", http.StatusForbidden)
		default:
			next.ServeHTTP(w, r)
		}
	})
}

func isAPI(r *http.Request) bool { return strings.HasPrefix(r.URL.Path, server.APIPrefix) }

func turnAway(w http.ResponseWriter, r *http.Request, why string, status int) {
	if isAPI(r) {
		server.WriteError(w, status, why)
	} else {
		http.Error(w, why, status)
	}
}

// answersTo defeats DNS rebinding, which needs a name that somebody else controls.
func (g *Guard) answersTo(host string) bool {
	if _, err := netip.ParseAddr(host); err == nil && g.Token != "" {
		return true
	}
	return isLoopback(host) || host != "" && slices.Contains(g.Hosts, host)
}

// isFetchedByAnotherSite covers the reads that CrossOriginProtection lets through.
func isFetchedByAnotherSite(r *http.Request) bool {
	site := r.Header.Get("Sec-Fetch-Site")
	return (site == "cross-site" || site == "same-site") && r.Header.Get("Sec-Fetch-Dest") != "document"
}

func hostname(hostPort string) string {
	return strings.ToLower((&url.URL{Host: hostPort}).Hostname())
}

func isLoopback(host string) bool {
	address, err := netip.ParseAddr(host)
	return strings.EqualFold(host, "localhost") || err == nil && address.IsLoopback()
}
