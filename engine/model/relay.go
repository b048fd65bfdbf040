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

// Answer returns a reply's text without the reasoning that a server left in it. It fails if nothing else is there.
func Answer(text string) (string, error) {
	reply := Reply{Text: text}
	err := reply.finish()
	return reply.Text, err
}
