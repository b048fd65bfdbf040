// Package ghcmd reaches GitHub through the user's gh, so skilldrill never handles a token.
package ghcmd

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"
	"time"
)

const longestCall = 2 * time.Minute

// PullRequest names one. Repository is OWNER/NAME.
type PullRequest struct {
	Repository string
	Number     int
}

type user struct{ Login, Type string }

type comment struct {
	ID   int64
	Body string
	URL  string `json:"html_url"`
	User user
}

// Marker is the invisible first line by which a comment is found again. It is a hash, so any key is safe in it.
func Marker(key string) string {
	return fmt.Sprintf("<!-- skilldrill %.8x -->\n", sha256.Sum256([]byte(key)))
}

// Comment replaces the caller's comment that starts with the marker, or adds one, and returns its address.
func (p PullRequest) Comment(ctx context.Context, marker, text string) (string, error) {
	method, path := "POST", fmt.Sprintf("repos/%s/issues/%d/comments", p.Repository, p.Number)
	earlier, err := find(ctx, path, marker)
	if err != nil {
		return "", err
	}
	if earlier != 0 {
		method, path = "PATCH", fmt.Sprintf("repos/%s/issues/comments/%d", p.Repository, earlier)
	}
	request, _ := json.Marshal(map[string]string{"body": marker + text}) // strings always encode
	posted, err := api[comment](ctx, request, path, "--method", method, "--input", "-")
	if err != nil {
		return "", err
	}
	return posted[0].URL, nil
}

// find passes over other people's comments, since anyone can copy a marker and would then control the report.
func find(ctx context.Context, path, marker string) (id int64, err error) {
	pages, err := api[[]comment](ctx, nil, path+"?per_page=100", "--paginate")
	if err != nil {
		return 0, err
	}
	// A workflow's or an app's token is no user, and its comments are a bot's.
	mine := func(author user) bool { return author.Type == "Bot" }
	if me, err := api[user](ctx, nil, "user"); err == nil {
		mine = func(author user) bool { return author.Login == me[0].Login }
	}
	for _, page := range pages {
		for _, c := range page {
			if strings.HasPrefix(c.Body, strings.TrimSpace(marker)) && mine(c.User) {
				id = c.ID
			}
		}
	}
	return id, nil
}

// api returns every JSON value that `gh api` prints, and at least one.
func api[T any](ctx context.Context, input []byte, args ...string) ([]T, error) {
	ctx, cancel := context.WithTimeout(ctx, longestCall)
	defer cancel()
	var complaint strings.Builder
	command := exec.CommandContext(ctx, "gh", append([]string{"api"}, args...)...)
	command.Stdin, command.Stderr = bytes.NewReader(input), &complaint
	// These would have gh colour its JSON.
	command.Env = append(command.Environ(), "GH_FORCE_TTY=", "CLICOLOR_FORCE=0")
	printed, err := command.Output()
	if errors.Is(err, exec.ErrNotFound) {
		return nil, errors.New("a comment needs gh, the GitHub CLI, on PATH")
	} else if err != nil {
		return nil, fmt.Errorf("gh api %s: %w: %s", args[0], err, strings.TrimSpace(complaint.String()))
	}
	var values []T
	for decoder := json.NewDecoder(bytes.NewReader(printed)); ; {
		var value T
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) && len(values) > 0 {
			return values, nil
		} else if err != nil {
			return nil, fmt.Errorf("gh api %s printed no JSON of the usual shape: %w", args[0], err)
		}
		values = append(values, value)
	}
}
