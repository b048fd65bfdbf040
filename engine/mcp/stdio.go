package mcp

import (
	"bufio"
	"context"
	"errors"
	"io"
	"os"
	"sync"
	"sync/atomic"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/skilldrill/skilldrill/engine/failure"
	"github.com/skilldrill/skilldrill/internal/tail"
)

// grace is how long a server has to save its state and exit once its input is closed.
const grace = 500 * time.Millisecond

// Process is a started server.
type Process interface {
	// Wait returns once the process and its children are gone.
	Wait() error
	Kill()
}

// Stdio starts a server on the given streams. The context bounds only the starting.
type Stdio func(ctx context.Context, stdin, stdout *os.File, stderr io.Writer) (Process, error)

func (Stdio) slowToStart() bool { return true }

func (start Stdio) open(ctx context.Context) (link, *Fault) {
	p := &stdioLink{turn: make(chan struct{}, 1), exited: make(chan struct{})}
	theirInput, input, inputErr := os.Pipe()
	output, theirOutput, outputErr := os.Pipe()
	defer theirInput.Close()
	defer theirOutput.Close()
	err := errors.Join(inputErr, outputErr)
	if err == nil {
		p.process, err = start(ctx, theirInput, theirOutput, &p.tail)
	}
	if err != nil {
		_, _ = input.Close(), output.Close()
		return nil, &Fault{Kind: failure.Misconfigured, What: "cannot be started: " + err.Error()}
	}
	p.input, p.output, p.lines = input, output, bufio.NewScanner(output)
	p.lines.Buffer(nil, largestReply)
	go func() {
		p.exit = p.process.Wait()
		close(p.exited)
		_ = output.SetReadDeadline(time.Now().Add(grace)) // a child that escaped may hold the pipe open
	}()
	return p, nil
}

// stdioLink is the connection to a process. The SDK's own would end at the first line of logging on
// standard output, and would block past any deadline on a server that has stopped reading.
type stdioLink struct {
	process       Process
	input, output *os.File
	lines         *bufio.Scanner
	tail          tail.Buffer
	turn          chan struct{} // held while a message is being written
	waiting       sync.Map      // of jsonrpc.ID to *exchange
	closing       sync.Once
	broken        atomic.Bool
	overLimit     atomic.Bool
	exited        chan struct{}
	exit          error // set once exited is closed
}

func (p *stdioLink) Connect(context.Context) (sdk.Connection, error) { return p, nil }

func (p *stdioLink) SessionID() string { return "" }

func (p *stdioLink) Read(context.Context) (jsonrpc.Message, error) {
	for p.lines.Scan() {
		line := p.lines.Text()
		message, err := jsonrpc.DecodeMessage([]byte(line))
		if err != nil {
			_, _ = p.tail.Write([]byte(line + "\n"))
			continue
		}
		if reply, ok := message.(*jsonrpc.Response); ok {
			if asked, found := p.waiting.LoadAndDelete(reply.ID); found {
				asked.(*exchange).reply.Store(reply)
			}
		}
		return message, nil
	}
	p.overLimit.Store(errors.Is(p.lines.Err(), bufio.ErrTooLong))
	p.close()
	return nil, io.EOF
}

func (p *stdioLink) Write(ctx context.Context, message jsonrpc.Message) error {
	line, err := jsonrpc.EncodeMessage(message)
	if err != nil {
		return err
	}
	exchange, id := exchangeOf(ctx, message)
	exchange.begin()
	select {
	case p.turn <- struct{}{}:
	case <-ctx.Done():
		return ctx.Err()
	}
	if id.IsValid() {
		p.waiting.Store(id, exchange)
	}
	exchange.sent.Store(true)
	// The line is finished even if its caller leaves, since half of one would spoil the next.
	written := make(chan error, 1)
	go func() {
		defer func() { <-p.turn }()
		_, err := p.input.Write(append(line, '\n'))
		if err != nil {
			exchange.sent.Store(false)
			p.close()
		}
		written <- err
	}()
	select {
	case err := <-written:
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (p *stdioLink) Close() error {
	p.close()
	return nil
}

func (p *stdioLink) close() {
	p.closing.Do(func() {
		p.broken.Store(true)
		_ = p.input.Close()
		select {
		case <-p.exited:
		case <-time.After(grace):
			p.process.Kill()
			<-p.exited
		}
		_ = p.output.Close()
	})
}

func (p *stdioLink) alive() bool {
	select {
	case <-p.exited:
		return false
	default:
		return !p.broken.Load()
	}
}

func (p *stdioLink) explain() *Fault {
	select {
	case <-p.exited:
	default:
		return nil
	}
	switch {
	case p.overLimit.Load():
		return oversized()
	case p.exit != nil:
		return &Fault{Kind: failure.ConnectionLost, What: "ended with " + p.exit.Error()}
	default:
		return &Fault{Kind: failure.ConnectionLost, What: "exited"}
	}
}

func (p *stdioLink) log() string { return p.tail.String() }
