package guard

import (
	"crypto/sha256"
	"crypto/subtle"
	"net/http"
	"regexp"
	"strings"

	"github.com/skilldrill/skilldrill/cmd/skilldrill/server"
	"github.com/skilldrill/skilldrill/reports/dashboard"
)

const loginPath = "/login"

// askForToken takes it as a bearer token, or once from a form in exchange for a cookie. It is never read from an address.
func (g *Guard) askForToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		unsent, signedIn := g.sessions.visit(g.sessionID(r), r.URL.EscapedPath(), g.Now())
		switch posted := r.Method == http.MethodPost; {
		case posted && r.URL.Path == loginPath:
			g.signIn(w, r)
		case posted && r.URL.Path == "/logout":
			g.sessions.end(g.sessionID(r))
			http.SetCookie(w, &http.Cookie{Name: g.cookie, Path: "/", MaxAge: -1})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case signedIn || g.hasBearer(r):
			next.ServeHTTP(w, server.WithUnsent(r, unsent))
		case posted:
			page, form := server.Unsent(r)
			refuse(w, r, dashboard.Login{Next: page, Unsent: form})
		default:
			refuse(w, r, dashboard.Login{Next: r.URL.EscapedPath()})
		}
	})
}

func (g *Guard) signIn(w http.ResponseWriter, r *http.Request) {
	next := r.PostFormValue("next")
	// A browser reads //host and /\host as another site.
	if local, _ := regexp.MatchString(`^(/[\w%@.~:+=-]+)+$`, next); !local || next == loginPath {
		next = "/"
	}
	if !g.isToken(r.PostFormValue("token")) {
		refuse(w, r, dashboard.Login{Next: next, Wrong: true, Unsent: r.PostFormValue("unsent")})
		return
	}
	g.sessions.end(g.sessionID(r))
	id := g.sessions.begin(g.Now(), next, r.PostFormValue("unsent"))
	http.SetCookie(w, &http.Cookie{
		Name: g.cookie, Value: id, Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: r.TLS != nil || strings.HasPrefix(r.Header.Get("Origin"), "https://"),
	})
	http.Redirect(w, r, next, http.StatusSeeOther)
}

func refuse(w http.ResponseWriter, r *http.Request, form dashboard.Login) {
	w.Header().Set("WWW-Authenticate", `Bearer realm="skilldrill"`)
	if isAPI(r) || !strings.Contains(r.Header.Get("Accept"), "text/html") {
		turnAway(w, r, "this server needs its token, as `Authorization: Bearer TOKEN`", http.StatusUnauthorized)
		return
	}
	form.Action = loginPath
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.WriteHeader(http.StatusUnauthorized)
	_ = dashboard.Write(w, dashboard.Page{Title: "Sign in", View: form}) // the reader may have gone
}

func (g *Guard) hasBearer(r *http.Request) bool {
	scheme, token, _ := strings.Cut(r.Header.Get("Authorization"), " ")
	return strings.EqualFold(scheme, "Bearer") && g.isToken(token)
}

// sessionID is empty if there is no cookie.
func (g *Guard) sessionID(r *http.Request) string {
	if cookie, err := r.Cookie(g.cookie); err == nil {
		return cookie.Value
	}
	return ""
}

// isToken compares hashes, so that its timing tells nothing, not even the length.
func (g *Guard) isToken(text string) bool {
	given, token := sha256.Sum256([]byte(strings.TrimSpace(text))), sha256.Sum256([]byte(g.Token))
	return subtle.ConstantTimeCompare(given[:], token[:]) == 1
}
