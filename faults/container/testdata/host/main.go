// Command host drives package container for the specs in services/. As `host stub` it is the
// program inside the container; as `host front` it starts one behind a fault proxy, prints the
// proxy's URL, and on Ctrl-C prints the ledger and cleans up.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"os"
	"os/signal"

	"github.com/skilldrill/skilldrill/faults"
	"github.com/skilldrill/skilldrill/faults/container"
	"github.com/skilldrill/skilldrill/faults/stub"
)

func main() {
	if err := run(os.Args[1], os.Args[2:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(3)
	}
}

func run(verb string, args []string) error {
	flags := flag.NewFlagSet(verb, flag.ExitOnError)
	listen, file := flags.String("listen", "", ""), flags.String("stubs", "", "")
	binary, own := flags.String("binary", "", ""), flags.String("own-image", "", "")
	_ = flags.Parse(args)
	stubs, err := stub.Load(*file)
	if err != nil {
		return err
	}
	if verb == "stub" {
		return http.ListenAndServe(*listen, stubs)
	}
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	docker, err := container.Connect(ctx)
	if err != nil {
		return err
	}
	var backend *container.Container
	if *own != "" {
		backend, err = docker.Start(ctx, container.Backend{Image: *own, Port: 9000, Command: flags.Args()})
	} else {
		backend, err = docker.StartStubs(ctx, stubs, container.Program{Binary: *binary})
	}
	if err == nil {
		err = front(ctx, stubs, backend)
	}
	return errors.Join(err, docker.Close())
}

func front(ctx context.Context, stubs *stub.Stubs, backend *container.Container) error {
	proxy, err := faults.Listen(faults.Options{Backend: backend, Container: backend, Route: stubs.Route, Faults: stubs.Faults()})
	if err != nil {
		return err
	}
	defer proxy.Close()
	fmt.Println(proxy.URL)
	<-ctx.Done()
	return errors.Join(proxy.Wait(context.Background()), json.NewEncoder(os.Stdout).Encode(proxy.Ledger()))
}
