// Package providers is the table of the model APIs that skilldrill speaks.
package providers

import (
	"fmt"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/model/anthropic"
	"github.com/skilldrill/skilldrill/engine/model/gemini"
	"github.com/skilldrill/skilldrill/engine/model/openai"
)

// vendors has a line for each provider. The first is the default.
func vendors() []model.Vendor {
	return []model.Vendor{
		openai.Vendor(),
		anthropic.Vendor(),
		gemini.Vendor(),
	}
}

// For returns the vendor that speaks the API. With no API it goes by the prefix of the model's name.
func For(api model.API, name string) model.Vendor {
	all := vendors()
	return all[max(0, slices.IndexFunc(all, func(v model.Vendor) bool {
		return slices.Contains(v.APIs, api) || api == "" && strings.HasPrefix(name, v.Prefix)
	}))]
}

// APIName is an API as a user writes it.
type APIName model.API

// UnmarshalText accepts the APIs of all the vendors, in any letter case.
func (a *APIName) UnmarshalText(text []byte) error {
	var known []string
	for _, vendor := range vendors() {
		for _, api := range vendor.APIs {
			known = append(known, string(api))
		}
	}
	if *a = APIName(strings.ToLower(string(text))); !slices.Contains(known, string(*a)) {
		last := len(known) - 1
		return fmt.Errorf("%q is not a protocol; use %s or %s", text, strings.Join(known[:last], ", "), known[last])
	}
	return nil
}

// NewClient returns a client that sends key to config.BaseURL alone, and gives each call timeout to finish.
func NewClient(config model.Config, tools []model.Tool, key string, timeout time.Duration) (*model.Client, error) {
	if config.API != "" { // a record may come from a later build
		if err := new(APIName).UnmarshalText([]byte(config.API)); err != nil {
			return nil, err
		}
	}
	return model.NewClient(For(config.API, "").New(config, key), config, tools, key, timeout)
}

// Stub returns a client for the stub model of a server.
func Stub(server *url.URL, timeout time.Duration) (*model.Client, error) {
	return NewClient(model.Config{ID: "stub", API: model.Chat, BaseURL: server.JoinPath("v1").String()}, nil, "", timeout)
}
