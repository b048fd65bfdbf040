package temporal

import (
	"errors"
	"fmt"

	"go.temporal.io/api/serviceerror"
	sdk "go.temporal.io/sdk/temporal"

	"github.com/skilldrill/skilldrill/engine/durable"
)

// What this store refuses, beside what all do.
var (
	ErrLost     = errors.New("another worker has taken the task over")
	ErrFull     = errors.New("the task has outgrown what Temporal can hold")
	ErrNoWorker = errors.New("no worker polls the queue")
)

// The types of the errors that cross the server.
const (
	kindLost    = "lost"
	kindFull    = "full"
	kindRunning = "running"
	kindChanged = "changed"
	kindInvalid = "invalid"
	kindNoNeed  = "no_need" // the update would change nothing, so it is kept out of the history
	kindStop    = "interrupted"
	kindQueued  = "queued"
	kindTrouble = "trouble"
)

func refuse(kind, message string, details ...any) error {
	return sdk.NewNonRetryableApplicationError(message, kind, nil, details...)
}

// refusalOf returns nil unless the error is a refusal of that kind.
func refusalOf(err error, kind string) *sdk.ApplicationError {
	if refusal, is := errors.AsType[*sdk.ApplicationError](err); is && refusal.Type() == kind {
		return refusal
	}
	return nil
}

// translate turns a workflow's refusal into the store's own error.
func translate(err error) error {
	refusal, is := errors.AsType[*sdk.ApplicationError](err)
	if !is {
		return err
	}
	switch refusal.Type() {
	case kindLost:
		return ErrLost
	case kindFull:
		return errFull()
	case kindRunning:
		return durable.ErrRunning
	case kindChanged:
		return durable.ErrChanged
	case kindStop:
		return durable.ErrInterrupted
	case kindNoNeed:
		return nil
	case kindInvalid:
		return errors.New(refusal.Message())
	default:
		return err
	}
}

func errFull() error {
	return fmt.Errorf("%w (%d MiB compressed, or %d writes to its journal); it sends nothing more, and can be cancelled", ErrFull, mostBytes>>20, mostUpdates)
}

// isGone reports whether a workflow has closed, or never was.
func isGone(err error) bool {
	_, gone := errors.AsType[*serviceerror.NotFound](err)
	return gone
}

func checkFormat(version int) error {
	if version > formatVersion {
		return fmt.Errorf("its workflow has format version %d, from a newer skilldrill; upgrade it", version)
	}
	return nil
}
