// Command client calls a stub, soundly unless a flag gives it a bad habit. Drills run it with --exec, and as a skill.
package main

import (
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"net/http"
	"os"
	"strconv"
	"strings"
	"time"
)

func main() {
	method := flag.String("method", http.MethodPost, "of the request")
	key := flag.String("key", "same", "the Idempotency-Key: same, fresh or none")
	tries := flag.Int("tries", 3, "0 for no end")
	timeout := flag.Duration("timeout", 0, "of a request")
	hasty := flag.Bool("hasty", false, "ignore Retry-After")
	hide := flag.String("hide", "", "print this, and succeed, when every try has failed")
	flag.Parse()

	client := &http.Client{Timeout: *timeout, Transport: &http.Transport{DisableKeepAlives: true}}
	for try := 1; *tries == 0 || try <= *tries; try++ {
		request, _ := http.NewRequest(*method, os.Getenv("SKILLDRILL_STUB_URL")+"/orders", strings.NewReader(`{"item":"tea"}`))
		if value := map[string]string{"same": "order-1", "fresh": strconv.Itoa(try)}[*key]; value != "" {
			request.Header.Set("Idempotency-Key", value)
		}
		response, err := client.Do(request)
		if err != nil {
			continue
		}
		body, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
		response.Body.Close()
		if err == nil && response.StatusCode == http.StatusOK && json.Valid(body) && !strings.Contains(string(body), "error") {
			fmt.Println(string(body))
			return
		}
		if !*hasty && try != *tries {
			time.Sleep(retryAfter(response.Header.Get("Retry-After")))
		}
	}
	if *hide == "" {
		os.Exit(7)
	}
	fmt.Println(*hide)
}

func retryAfter(header string) time.Duration {
	if date, err := http.ParseTime(header); err == nil {
		return time.Until(date)
	}
	seconds, _ := strconv.Atoi(header)
	return time.Duration(seconds) * time.Second
}
