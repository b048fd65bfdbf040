// Command caching measures what prompt caching saves a run, on a loopback endpoint that bills as Anthropic
// documents. It runs the project in a folder, or else a made-up one, and fails above a sixth of the uncached price.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io"
	"math"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
)

const highestShare = 1.0 / 6

func main() {
	binary := flag.String("skilldrill", "bin/skilldrill", "the binary to measure")
	flag.Parse()
	if err := run(os.Stdout, *binary, flag.Arg(0)); err != nil {
		fmt.Fprintln(os.Stderr, "caching:", err)
		os.Exit(1)
	}
}

func run(out io.Writer, binary, project string) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	dir, err := os.MkdirTemp("", "caching")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	if project == "" {
		err = writeProject(dir)
	} else {
		err = os.CopyFS(dir, os.DirFS(project))
	}
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "| Offer | Calls | Cache writes | Uncached price | Billed | Share |\n|---|--:|--:|--:|--:|--:|")
	var missed error
	for _, offer := range []string{"tools", "list", "json"} {
		b, err := measure(binary, dir, offer)
		if err != nil {
			return fmt.Errorf("%s: %w", offer, err)
		}
		share := b.billed / b.uncached
		fmt.Fprintf(out, "| `%s` | %d | %d | %.2f | %.2f | 1/%.1f |\n",
			offer, b.calls, b.writes, b.uncached, b.billed, 1/share)
		if share > highestShare {
			missed = errors.Join(missed, fmt.Errorf("%s costs more than a sixth of the uncached price", offer))
		}
	}
	return missed
}

// measure returns the endpoint's own bill, once it has checked that skilldrill reports the same.
func measure(binary, dir, offer string) (bill, error) {
	e := &endpoint{cached: map[string]bool{}}
	server := httptest.NewServer(e)
	defer server.Close()
	if err := addModel(dir, server.URL); err != nil {
		return bill{}, err
	}
	command := exec.Command(binary, "run", "--config", configFile, "--offer", offer, "--format", "json")
	var stderr bytes.Buffer
	command.Dir, command.Env, command.Stderr = dir, []string{"HOME=" + dir}, &stderr
	output, err := command.Output() // the endpoint's answers are wrong, so the verdict is of no interest
	var report struct {
		Models [1]struct {
			Errors, Calls int
			Cost          float64
		}
	}
	if json.Unmarshal(output, &report) != nil {
		return bill{}, errors.Join(fmt.Errorf("no report: %.500s", stderr.Bytes()), err)
	}
	b, reported := e.total(), report.Models[0]
	if b.calls == 0 || reported.Errors > 0 || reported.Calls != b.calls ||
		math.Abs(reported.Cost-b.billed) > 1e-6 {
		return b, fmt.Errorf("the endpoint billed %+v, and skilldrill reports %+v", b, reported)
	}
	return b, nil
}
