package guard

import (
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/reports/dashboard"
)

const (
	loginPath   = "/login"
	sessionLife = 12 * time.Hour
)

// askForToken takes it as a bearer token, or once from a form in exchange for a cookie. It is never read from an address.
func (g *Guard) askForToken(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch posted := r.Method == http.MethodPost; {
		case posted && r.URL.Path == loginPath:
			g.signIn(w, r)
		case posted && r.URL.Path == "/logout":
			http.SetCookie(w, &http.Cookie{Name: g.cookie, Path: "/", MaxAge: -1})
			http.Redirect(w, r, "/", http.StatusSeeOther)
		case g.hasBearer(r) || g.hasSession(r):
			next.ServeHTTP(w, r)
		case posted:
			refuse(w, r, dashboard.Login{Next: "/"})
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
		refuse(w, r, dashboard.Login{Next: next, Wrong: true})
		return
	}
	ends := strconv.FormatInt(g.Now().Add(sessionLife).Unix(), 10)
	http.SetCookie(w, &http.Cookie{
		Name: g.cookie, Value: ends + "." + g.sign("session "+ends), Path: "/", HttpOnly: true, SameSite: http.SameSiteLaxMode,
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

func (g *Guard) hasSession(r *http.Request) bool {
	cookie, err := r.Cookie(g.cookie)
	if err != nil {
		return false
	}
	ends, signature, _ := strings.Cut(cookie.Value, ".")
	seconds, err := strconv.ParseInt(ends, 10, 64)
	return err == nil && g.Now().Unix() < seconds && hmac.Equal([]byte(signature), []byte(g.sign("session "+ends)))
}

// isToken compares signatures, so that its timing tells nothing, not even the length.
func (g *Guard) isToken(text string) bool {
	return hmac.Equal([]byte(g.sign(strings.TrimSpace(text))), []byte(g.sign(g.Token)))
}

func (g *Guard) sign(text string) string {
	mac := hmac.New(sha256.New, []byte(g.key))
	mac.Write([]byte(text))
	return hex.EncodeToString(mac.Sum(nil))
}
