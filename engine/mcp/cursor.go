package mcp

import (
	"context"
	"strconv"
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// In the protocol an empty text is a cursor like any other, but the SDK leaves it out of a request, and caches it as
// the first page. So the SDK is given a placeholder, which sendEmptyCursor replaces on the way out.
const emptyCursorPrefix = "\x00empty cursor of page "

func cursorForSDK(cursor string, page int) string {
	if cursor == "" {
		return emptyCursorPrefix + strconv.Itoa(page)
	}
	return cursor
}

type emptyCursorParams struct {
	*sdk.ListToolsParams
	Cursor string `json:"cursor"`
}

func sendEmptyCursor(send sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
		params, _ := request.GetParams().(*sdk.ListToolsParams)
		if params != nil && strings.HasPrefix(params.Cursor, emptyCursorPrefix) {
			session, _ := request.GetSession().(*sdk.ClientSession)
			empty := &emptyCursorParams{ListToolsParams: params}
			request = &sdk.ClientRequest[sdk.Params]{Session: session, Params: empty}
		}
		return send(ctx, method, request)
	}
}
