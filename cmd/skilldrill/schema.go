package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/skilldrill/skilldrill/schemas"
)

func schemaVerb(w *world) *cobra.Command {
	kinds := strings.Join(schemas.Kinds(), ", ")
	return &cobra.Command{
		Use:       "schema KIND",
		Short:     "Print the JSON Schema of a kind of file, for an editor",
		Long:      "Print the JSON Schema of a kind of file, for an editor. KIND is one of " + kinds + ".",
		ValidArgs: schemas.Kinds(),
		RunE: func(_ *cobra.Command, args []string) error {
			if len(args) != 1 {
				return fmt.Errorf("name one kind of file: %s", kinds)
			}
			text, err := schemas.Of(args[0])
			if err != nil {
				return err
			}
			_, err = w.stdout.Write(text)
			return err
		},
	}
}
