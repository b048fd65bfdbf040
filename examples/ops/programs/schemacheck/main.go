// Command schemacheck tries a diff's SQL against a SQLite schema. It is a program of its own so that
// the other skills do not pay for starting SQLite.
package main

import (
	"fmt"
	"os"

	"github.com/skilldrill/skilldrill/examples/ops/programs/internal/skillio"
)

func main() {
	if err := skillio.Handle(inspect)(os.Stdin, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "schemacheck:", err)
		os.Exit(1)
	}
}
