package mcp

import (
	"context"
	"encoding/json"
	"fmt"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// IdempotencyKey is the name of a write's key in the _meta of tools/call.
const IdempotencyKey = "skilldrill/idempotency-key"

const (
	mostPages      = 1000
	largestListing = 16 << 20
)

// Call sends one tools/call, and returns its result as written. The key may be empty.
// It is sent again only if the server turned it away for want of headers.
func (s *Server) Call(ctx context.Context, tool string, arguments json.RawMessage, idempotencyKey string) (json.RawMessage, *Fault) {
	open, fault := s.session(ctx)
	if fault != nil {
		return nil, fault
	}
	result, fault := open.call(ctx, tool, arguments, idempotencyKey)
	if lacksHeaders(fault) && s.learnHeaders(ctx, open) {
		return open.call(ctx, tool, arguments, idempotencyKey)
	}
	return result, fault
}

func (s *session) call(ctx context.Context, tool string, arguments json.RawMessage, idempotencyKey string) (json.RawMessage, *Fault) {
	params := &sdk.CallToolParams{Name: tool, Arguments: arguments}
	ctx, exchange := watch(ctx)
	if idempotencyKey != "" {
		params.Meta, exchange.idempotencyKey = sdk.Meta{IdempotencyKey: idempotencyKey}, idempotencyKey
	}
	_, err := s.client.CallTool(ctx, params)
	return exchange.result(ctx, s.link, err)
}

// List returns the tools of every page of tools/list, as written. Once the server has started, the
// pages together get as long as the start did.
func (s *Server) List(ctx context.Context) ([]json.RawMessage, *Fault) {
	open, fault := s.session(ctx)
	if fault != nil {
		return nil, fault
	}
	ctx, cancel := context.WithTimeout(ctx, s.startTimeout)
	defer cancel()
	var tools []json.RawMessage
	cursor, size, asked := "", 0, map[string]bool{}
	for len(asked) < mostPages {
		asked[cursor] = true
		watched, exchange := watch(ctx)
		_, err := open.client.ListTools(watched, &sdk.ListToolsParams{Cursor: cursor})
		result, fault := exchange.result(ctx, open.link, err)
		if fault != nil {
			return nil, fault
		}
		var page struct {
			Tools      []json.RawMessage `json:"tools"`
			NextCursor string            `json:"nextCursor"`
		}
		if err := json.Unmarshal(result, &page); err != nil {
			return nil, &Fault{Kind: failure.Malformed, What: "sent no list of tools", Detail: string(result)}
		}
		tools, cursor, size = append(tools, page.Tools...), page.NextCursor, size+len(result)
		switch {
		case size > largestListing:
			return nil, &Fault{Kind: failure.Malformed, What: "lists over 16 MiB of tools"}
		case cursor == "":
			return tools, nil
		case asked[cursor]:
			return nil, &Fault{Kind: failure.Malformed, What: "leads back to a page of tools that it has already sent"}
		}
	}
	return nil, &Fault{Kind: failure.Malformed, What: fmt.Sprintf("lists over %d pages of tools", mostPages)}
}
