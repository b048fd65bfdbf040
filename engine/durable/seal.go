package durable

import (
	"crypto/aes"
	"crypto/cipher"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"slices"

	"github.com/skilldrill/skilldrill/engine"
	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/engine/task"
)

// ErrOtherKey means that a private task was stored under another key.
var ErrOtherKey = errors.New("it may hold sensitive fields, and was encrypted with another key")

// KeyFunc returns the secret under which private tasks are stored. It may make one only if create is set.
type KeyFunc func(create bool) (string, error)

func (key KeyFunc) cipher(create bool) (cipher.AEAD, error) {
	if key == nil {
		return nil, errors.New("it may hold sensitive fields, and there is no key for them")
	}
	secret, err := key(create)
	if err != nil {
		return nil, err
	}
	sum := sha256.Sum256([]byte(secret))
	block, _ := aes.NewCipher(sum[:]) // the size is right
	return cipher.NewGCMWithRandomNonce(block)
}

// seal encrypts a whole entry. Beside that stays what the reducer needs, which holds none of the task's data.
// A key may be made only for the first entry that is sealed.
func (key KeyFunc) seal(entry Entry, id string, isFirst bool) (Entry, error) {
	aead, err := key.cipher(isFirst)
	if err != nil {
		return Entry{}, err
	}
	plain, err := json.Marshal(entry)
	outer := Entry{Sealed: aead.Seal(nil, nil, plain, []byte(id))}
	if entry.Order != nil {
		outer.Order = new(*entry.Order)
		outer.Order.Input, outer.Order.Text, outer.Order.History, outer.Order.Profile = nil, "", nil, nil
	}
	if entry.Act != nil {
		outer.Act = new(*entry.Act)
		outer.Act.Note = ""
	}
	for _, record := range entry.Records {
		bare := engine.Record{Inner: record.Inner, Sent: record.Sent, Events: slices.Clone(record.Events)}
		for i := range bare.Events {
			stripWords(&bare.Events[i])
		}
		outer.Records = append(outer.Records, bare)
	}
	return outer, err
}

// stripWords drops the messages, which may quote data.
func stripWords(event *task.Event) {
	bare := func(f *failure.Failure) *failure.Failure {
		if f == nil {
			return nil
		}
		return &failure.Failure{Kind: f.Kind, Class: f.Class, RetryAfter: f.RetryAfter}
	}
	if event.Failure, event.Notices = bare(event.Failure), nil; event.Inner == nil {
		return
	}
	event.Inner = new(*event.Inner)
	event.Inner.Notices = nil
	if ticket := event.Inner.Ticket; ticket != nil {
		event.Inner.Ticket = new(*ticket)
		event.Inner.Ticket.Failure = bare(ticket.Failure)
	}
}

func (key KeyFunc) unseal(entry *Entry, id string) (*Entry, error) {
	aead, err := key.cipher(false)
	if err != nil {
		return nil, err
	}
	plain, err := aead.Open(nil, nil, entry.Sealed, []byte(id))
	if err != nil {
		return nil, ErrOtherKey
	}
	return Decode(plain)
}
