package model

import (
	"fmt"
	"strings"
)

// Offer is the way in which a model is shown the skills.
type Offer string

// The offers. AsTools is empty, so that it leaves no mark on a record or a hash.
const (
	AsTools Offer = ""     // one tool for each skill
	AsList  Offer = "list" // one list, and one tool that loads a skill
	AsJSON  Offer = "json" // one list, no tools, and an answer in JSON
)

// UnmarshalText accepts the names of the offers.
func (o *Offer) UnmarshalText(text []byte) error {
	for _, offer := range []Offer{AsTools, AsList, AsJSON} {
		if strings.EqualFold(string(text), offer.String()) {
			*o = offer
			return nil
		}
	}
	return fmt.Errorf("%q is not a way to offer skills; use tools, list or json", text)
}

func (o Offer) String() string {
	if o == AsTools {
		return "tools"
	}
	return string(o)
}

// WithListing returns a client whose own tools come with this text, after the system prompt.
func (c *Client) WithListing(listing string) *Client {
	listed := *c
	listed.listing = listing
	return &listed
}

func paragraphs(first, second string) string {
	if first != "" && second != "" {
		return first + "\n\n" + second
	}
	return first + second
}
