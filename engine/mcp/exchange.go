package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"sync/atomic"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/failure"
)

// exchange is what a link saw of one request. It passes through the SDK in the request's context.
type exchange struct {
	sent           atomic.Bool
	reply          atomic.Pointer[jsonrpc.Response]
	fault          atomic.Pointer[Fault]
	idempotencyKey string
}

type exchangeKey struct{}

func watch(ctx context.Context) (context.Context, *exchange) {
	watched := &exchange{}
	return context.WithValue(ctx, exchangeKey{}, watched), watched
}

// exchangeOf returns the exchange of a message that awaits a reply, and a spare for any other.
func exchangeOf(ctx context.Context, message jsonrpc.Message) (*exchange, jsonrpc.ID) {
	watched, ok := ctx.Value(exchangeKey{}).(*exchange)
	if request, isRequest := message.(*jsonrpc.Request); ok && isRequest && request.IsCall() {
		return watched, request.ID
	}
	return &exchange{}, jsonrpc.ID{}
}

// begin forgets the earlier request of a handshake, which has several.
func (e *exchange) begin() {
	e.sent.Store(false)
	e.reply.Store(nil)
	e.fault.Store(nil)
}

// result returns the result as it was written, even if the SDK's types could not hold it.
func (e *exchange) result(ctx context.Context, over link, err error) (json.RawMessage, *Fault) {
	if reply := e.reply.Load(); reply != nil && reply.Error == nil {
		return reply.Result, nil
	}
	return nil, e.faultOf(ctx, over, err)
}

func (e *exchange) faultOf(ctx context.Context, over link, err error) *Fault {
	reply, noted := e.reply.Load(), e.fault.Load()
	if noted == nil {
		noted, _ = errors.AsType[*Fault](err)
	}
	var fault Fault
	switch cause := over.explain(); {
	case reply != nil && reply.Error != nil:
		fault = refusal(reply.Error)
	case ctx.Err() != nil:
		fault = *interrupted(ctx)
		fault.Log = over.log()
	case noted != nil:
		fault = *noted
	case cause != nil:
		fault = *cause
		fault.Log = over.log()
	default:
		fault = Fault{Kind: failure.Malformed, What: "broke the protocol", Detail: fmt.Sprint(err)}
	}
	fault.Sent = e.sent.Load()
	return &fault
}

// refusal reads a JSON-RPC error. Only the codes that turn a request away prove that nothing was done.
func refusal(err error) Fault {
	fault := Fault{Kind: failure.ServerError, What: "answered with an error", Detail: err.Error()}
	if coded, ok := errors.AsType[*jsonrpc.Error](err); ok {
		fault.What = fmt.Sprintf("answered with error %d", coded.Code)
		switch coded.Code {
		case jsonrpc.CodeParseError, jsonrpc.CodeInvalidRequest, jsonrpc.CodeMethodNotFound, jsonrpc.CodeInvalidParams,
			sdk.CodeHeaderMismatch, sdk.CodeMissingRequiredClientCapabilities, sdk.CodeUnsupportedProtocolVersion, sdk.CodeURLElicitationRequired:
			fault.Kind = failure.Rejected
		}
	}
	return fault
}
