package transcript

import "github.com/skilldrill/skilldrill/engine/ledger"

// Work is what an agent left behind when it ran a case to its end.
type Work struct {
	Answer string `json:"answer"`
	// Unfinished says why the agent was stopped before it gave one.
	Unfinished string `json:"unfinished,omitempty"`
	// Files are those of the workspace that it wrote or changed, and any others that the case asks about, by path.
	Files map[string]File `json:"files,omitempty"`
	// Ledger is what its stubbed backends received. It is nil if there were none.
	Ledger  *ledger.Ledger `json:"ledger,omitempty"`
	Seconds float64        `json:"seconds"`
	Cost    *float64       `json:"cost,omitempty"` // nil without prices
}

// File is one file of a workspace. It has Text if it is UTF-8, and otherwise Data.
type File struct {
	Size    int64  `json:"size"`
	Folder  bool   `json:"folder,omitempty"` // only where the case asks about its path
	Written bool   `json:"written,omitempty"`
	Text    string `json:"text,omitempty"`
	Data    []byte `json:"data,omitempty"`
}

// Kept reports whether the file's content is here, and was not too large.
func (f File) Kept() bool { return f.Size == 0 || f.Text != "" || f.Data != nil }
