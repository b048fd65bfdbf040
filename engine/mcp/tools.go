package mcp

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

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
	cursor, size, asked, afterEmptyCursor := "", 0, map[string]bool{}, false
	for number := range mostPages {
		asked[cursor] = true
		page, fault := open.listPage(ctx, cursor)
		// Some servers do mean the end by an empty cursor. Asked for more, they refuse, start again or send nothing.
		if afterEmptyCursor && (fault != nil && fault.Kind == failure.Rejected || fault == nil && !page.addsTo(tools)) {
			return tools, nil
		} else if fault != nil {
			return nil, fault
		}
		tools, size = append(tools, page.Tools...), size+page.size
		if size > largestListing {
			return nil, &Fault{Kind: failure.Malformed, What: "lists over 16 MiB of tools"}
		} else if page.NextCursor == nil {
			return tools, nil
		}
		cursor, afterEmptyCursor = cursorForSDK(*page.NextCursor, number), *page.NextCursor == ""
		if asked[cursor] {
			return nil, &Fault{Kind: failure.Malformed, What: "leads back to a page of tools that it has already sent"}
		}
	}
	return nil, &Fault{Kind: failure.Malformed, What: fmt.Sprintf("lists over %d pages of tools", mostPages)}
}

type toolPage struct {
	Tools      []json.RawMessage `json:"tools"`
	NextCursor *string           `json:"nextCursor"`
	size       int               // in bytes
}

func (s *session) listPage(ctx context.Context, cursor string) (page toolPage, fault *Fault) {
	watched, exchange := watch(ctx)
	_, err := s.client.ListTools(watched, &sdk.ListToolsParams{Cursor: cursor})
	result, fault := exchange.result(ctx, s.link, err)
	if fault == nil && json.Unmarshal(result, &page) != nil {
		fault = &Fault{Kind: failure.Malformed, What: "sent no list of tools", Detail: string(result)}
	}
	page.size = len(result)
	return page, fault
}

// addsTo reports whether the page starts with a tool that is not yet known.
func (p toolPage) addsTo(known []json.RawMessage) bool {
	if len(p.Tools) == 0 {
		return false
	}
	first := nameOf(p.Tools[0])
	return !slices.ContainsFunc(known, func(tool json.RawMessage) bool { return nameOf(tool) == first })
}

func nameOf(tool json.RawMessage) string {
	var named struct{ Name string }
	_ = json.Unmarshal(tool, &named) // a tool without a name is reported when it is read as a skill
	return named.Name
}
