package route

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/internal/lazy"
	"github.com/skilldrill/skilldrill/skills"
)

const longestToolName = 64

var unfitForToolName = lazy.Regexp(`[^A-Za-z0-9_-]`)

// Tools returns one tool for each offered skill, and the skill behind each tool name. A name that
// the wire does not allow is respelt, with a suffix from its hash if it would be cut or collide.
func Tools(listings []skills.Listing) (tools []model.Tool, skillOf map[string]string) {
	listings = Offered(listings)
	claims := map[string]int{}
	for _, listing := range listings {
		claims[respell(listing.Name)]++
	}
	skillOf = make(map[string]string, len(listings))
	for _, listing := range listings {
		name := respell(listing.Name)
		if len(name) > longestToolName || name != listing.Name && claims[name] > 1 {
			name = withHash(name, listing.Name)
			for claims[name] > 0 {
				name = withHash(name, name)
			}
			claims[name]++
		}
		skillOf[name] = listing.Name
		tools = append(tools, model.Tool{Name: name, Description: listing.Description, Parameters: listing.InputSchema, Strict: listing.Strict})
	}
	return tools, skillOf
}

// respell gives a name that every provider takes. Gemini refuses one that starts with a digit or a dash.
func respell(name string) string {
	name = unfitForToolName().ReplaceAllString(name, "_")
	if strings.IndexAny(name, "0123456789-") == 0 {
		return "_" + name
	}
	return name
}

func withHash(name, of string) string {
	sum := sha256.Sum256([]byte(of))
	suffix := "_" + hex.EncodeToString(sum[:3])
	return name[:min(len(name), longestToolName-len(suffix))] + suffix
}
