//go:build unix

// Command bench measures the skilldrill binary against its targets, beside a bare HTTP client and,
// when asked, promptfoo. It prints Markdown, and exits 1 on a missed target or a wrong result.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"path/filepath"
)

func main() {
	// Measuring needs two more programs, and this one stands in for both.
	run, args := benchmark, os.Args[1:]
	if len(args) > 0 {
		switch args[0] {
		case bareVerb:
			run, args = bareMain, args[1:]
		case launchVerb:
			run, args = launchMain, args[1:]
		}
	}
	if err := run(args); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func benchmark(args []string) error {
	flags := flag.NewFlagSet("bench", flag.ExitOnError)
	binary := flags.String("binary", "bin/skilldrill", "the `FILE` to measure")
	peer := flags.String("promptfoo", "", "also measure this promptfoo `COMMAND`; needs a network with only loopback")
	only := flags.String("only", "", "run only these comma-separated `SCENARIOS` of "+names(scenarios()))
	cases := flags.Int("cases", 0, "a smoke check: one round of `N` cases a scenario, with no target judged")
	if err := flags.Parse(args); err != nil {
		return err
	}
	if flags.NArg() > 0 || *cases < 0 {
		return errors.New("bad usage; -h lists the flags")
	}
	chosen, err := choose(*only, *cases)
	if err != nil {
		return err
	}
	self, err := os.Executable()
	if err != nil {
		return err
	}
	path, err := filepath.Abs(*binary)
	if err != nil {
		return err
	}
	b := bench{self: self, tools: []tool{skilldrill(path), bareClient(self)}, progress: os.Stderr}
	if *peer != "" {
		promptfoo, err := findPromptfoo(*peer)
		if err != nil {
			return err
		}
		b.tools = append(b.tools, promptfoo)
	}

	// An error keeps the figures so far, which may have taken minutes.
	var results []result
	for _, s := range chosen {
		r, trouble := b.run(s)
		if err = errors.Join(err, trouble); trouble == nil {
			results = append(results, r)
		}
	}
	writeFigures(os.Stdout, results)
	if missed := writeTargets(os.Stdout, results); missed > 0 {
		err = errors.Join(err, fmt.Errorf("targets missed: %d", missed))
	}
	return err
}
