// Command opskills carries out the example's skills, one for each sub-command, so that it is built once.
package main

import (
	"fmt"
	"os"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/skillio"
)

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "opskills:", err)
		os.Exit(1)
	}
}

func run(args []string) error {
	if len(args) == 2 && args[0] == "query" {
		return skillio.Handle(ordersFile(args[1]).query)(os.Stdin, os.Stdout)
	}
	handlers := map[string]skillio.Handler{
		"clean":    skillio.Handle(clean),
		"summary":  skillio.Handle(summarize),
		"todos":    skillio.Handle(extractTodos),
		"style":    skillio.Handle(styleRules().check),
		"security": skillio.Handle(securityRules().check),
		"report":   skillio.Handle(rankFindings),
		"autofix":  skillio.Handle(suggestFixes),
		"mask":     skillio.Handle(mask),
		"sample":   skillio.Handle(sample),
		"chart":    skillio.Handle(drawChart),
		"dedupe":   skillio.Handle(dedupe),
	}
	if len(args) != 1 || handlers[args[0]] == nil {
		return fmt.Errorf("%q is not a sub-command with its arguments", args)
	}
	return handlers[args[0]](os.Stdin, os.Stdout)
}
