package faults

import (
	"net/http"

	"github.com/skilldrill/skilldrill/faults/internal/mcpwire"
)

// ToolError makes an MCP tool fail with isError, and nothing lands.
type ToolError struct{}

func (*ToolError) inject(x *exchange) {
	x.fire()
	result := mcpwire.ToolResult("error: the tool could not carry out the call")
	result["isError"] = true
	x.send(jsonReply(http.StatusOK, x.call.Answer(result)))
}
