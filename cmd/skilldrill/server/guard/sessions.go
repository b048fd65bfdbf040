package guard

import (
	"crypto/rand"
	"crypto/sha256"
	"maps"
	"sync"
	"time"
)

const sessionLife = 12 * time.Hour

// sessions are kept by the server, so that one which has ended is worth nothing to whoever has a copy of its cookie.
type sessions struct {
	mu   sync.Mutex
	open map[[sha256.Size]byte]*session // by the hash of the id, so that a look-up's timing tells nothing
}

type session struct {
	ends time.Time
	// unsent is a form that was posted just before this sign-in. It is handed back once, on its page.
	page, unsent string
}

func (s *sessions) begin(now time.Time, page, unsent string) (id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if id = rand.Text(); s.open == nil {
		s.open = map[[sha256.Size]byte]*session{}
	}
	maps.DeleteFunc(s.open, func(_ [sha256.Size]byte, old *session) bool { return !now.Before(old.ends) })
	s.open[sha256.Sum256([]byte(id))] = &session{ends: now.Add(sessionLife), page: page, unsent: unsent}
	return id
}

func (s *sessions) visit(id, page string, now time.Time) (unsent string, valid bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	found := s.open[sha256.Sum256([]byte(id))]
	if found == nil || !now.Before(found.ends) {
		return "", false
	}
	if found.page == page {
		unsent, found.unsent = found.unsent, ""
	}
	return unsent, true
}

func (s *sessions) end(id string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.open, sha256.Sum256([]byte(id)))
}
