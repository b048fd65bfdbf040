// Command serve runs the specs' MCP server over stdio.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/mcp/mcptest"
)

func main() {
	starts := flag.String("starts", "", "add a line with the process id to this `file`")
	stubborn := flag.Bool("stubborn", false, "stay when the input ends")
	flag.Parse()
	if *starts != "" {
		file, err := os.OpenFile(*starts, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Fprintln(file, os.Getpid())
	}
	fmt.Println("ready") // against the protocol, as many real servers do
	if err := mcptest.New().Run(context.Background(), &sdk.StdioTransport{}); err != nil {
		log.Print(err)
	}
	if *stubborn {
		time.Sleep(10 * time.Minute)
	}
}
