//go:build unix

package main

import (
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync/atomic"

	"golang.org/x/sync/errgroup"
)

const (
	bareName = "bare client"
	bareVerb = "bare"
)

// bareClient is the floor: it sends the same requests and checks each reply, but reads no files,
// keeps no record and writes no report.
func bareClient(self string) tool {
	return tool{
		name:  bareName,
		takes: func(s scenario) bool { return s.bareConcurrency > 0 },
		prepare: func(s scenario, _, baseURL string) ([]string, error) {
			return []string{self, bareVerb, "-url", baseURL, "-cases", strconv.Itoa(s.cases), "-concurrency", strconv.Itoa(s.bareConcurrency)}, nil
		},
		read: func(_ scenario, p process) (tally, error) {
			if p.ExitCode != 0 {
				return tally{}, fmt.Errorf("exit code %d", p.ExitCode)
			}
			correct, err := strconv.Atoi(strings.TrimSpace(string(p.stdout)))
			return tally{correct: correct}, err
		},
	}
}

// bareMain prints how many replies called the right tool.
func bareMain(args []string) error {
	flags := flag.NewFlagSet(bareVerb, flag.ExitOnError)
	baseURL, cases, concurrency := flags.String("url", "", "base URL"), flags.Int64("cases", 0, "requests"), flags.Int("concurrency", 1, "requests in flight")
	if err := flags.Parse(args); err != nil {
		return err
	}
	tools := catalogue()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: *concurrency, WriteBufferSize: 2 * minRequestBytes}}
	var next, correct atomic.Int64
	var workers errgroup.Group
	for range *concurrency {
		workers.Go(func() error {
			var body []byte
			for i := next.Add(1) - 1; i < *cases; i = next.Add(1) - 1 {
				body = fmt.Appendf(body[:0], `{"model":%q,"messages":[{"role":"user","content":%q}],"tools":%s}`, modelName, inputFor(int(i)), tools)
				called, err := ask(client, *baseURL+"/chat/completions", body)
				if err != nil {
					return err
				}
				if called == skillFor(int(i)) {
					correct.Add(1)
				}
			}
			return nil
		})
	}
	err := workers.Wait()
	fmt.Println(correct.Load())
	return err
}

// ask returns the name of the tool that the endpoint called.
func ask(client *http.Client, url string, body []byte) (string, error) {
	response, err := client.Post(url, "application/json", bytes.NewReader(body))
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return "", err
	}
	var reply struct {
		Choices [1]struct {
			Message struct {
				ToolCalls [1]struct{ Function struct{ Name string } } `json:"tool_calls"`
			}
		}
	}
	err = json.Unmarshal(text, &reply)
	return reply.Choices[0].Message.ToolCalls[0].Function.Name, err
}
