package model

import (
	"errors"
	"net/http"
)

// Classify names the failure behind a reply that a program other than a Client asked for.
// A status of zero means that no reply came, for the reason in err.
func Classify(provider Provider, err error, status int, header http.Header, body []byte) *Failure {
	if err == nil {
		err = errors.ErrUnsupported
	}
	return classify(err, &Exchange{status: status, header: header, Reply: body}, provider.ReadError(body))
}
