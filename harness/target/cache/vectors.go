package cache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"os"
	"path/filepath"
	"slices"

	"github.com/skilldrill/skilldrill/engine/model"
	"github.com/skilldrill/skilldrill/engine/route"
)

// VectorsVersion is the version of the format of stored vectors that this build writes.
const VectorsVersion = 1

// Vectors is a route.VectorStore in one file. It holds a hash of each text, never the text.
type Vectors struct {
	path   string
	stored map[string]route.Vector // by hash, as the file was opened
}

type vectorEntry struct {
	FormatVersion int    `json:"format_version"`
	SHA256        string `json:"sha256"`
	Served        string `json:"served,omitempty"`
	Vector        []byte `json:"vector"` // little-endian 32-bit floats
}

// OpenVectors reads those of one endpoint, model and settings, which may not exist yet.
// It passes over a damaged line; that text is simply embedded again.
func OpenVectors(dir string, config model.Config) (*Vectors, error) {
	config.Embedding.Alone = false // it changes no vector
	identity, err := json.Marshal(config)
	if err != nil {
		return nil, err
	}
	name := fmt.Sprintf("%.60s-%.24s.vectors.jsonl", unfitForFileName().ReplaceAllString(config.ID, "_"), hashOf(string(identity)))
	v := &Vectors{path: filepath.Join(dir, name), stored: map[string]route.Vector{}}
	text, err := os.ReadFile(v.path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	for line := range lines(text) {
		var e vectorEntry
		err := json.Unmarshal(line, &e)
		if e.FormatVersion > VectorsVersion {
			return nil, fmt.Errorf("%s: these vectors have format version %d, and this build reads up to %d; upgrade skilldrill", v.path, e.FormatVersion, VectorsVersion)
		}
		if values := floatsOf(e.Vector); err == nil && values != nil {
			v.stored[e.SHA256] = route.Vector{Values: values, Served: e.Served}
		}
	}
	return v, nil
}

func floatsOf(data []byte) []float32 {
	values := make([]float32, len(data)/4)
	_, err := binary.Decode(data, binary.LittleEndian, values)
	notFinite := func(value float32) bool { return math.IsNaN(float64(value)) || math.IsInf(float64(value), 0) }
	if err != nil || len(values) == 0 || slices.ContainsFunc(values, notFinite) {
		return nil
	}
	return values
}

func hashOf(text string) string {
	sum := sha256.Sum256([]byte(text))
	return hex.EncodeToString(sum[:])
}

// Get returns the vector that an earlier run stored for a text.
func (v *Vectors) Get(text string) (route.Vector, bool) {
	vector, ok := v.stored[hashOf(text)]
	return vector, ok
}

// Put appends vectors, by their texts, in one write.
func (v *Vectors) Put(vectors map[string]route.Vector) error {
	if len(vectors) == 0 {
		return nil
	}
	lines := bytes.NewBufferString("\n") // in case the last line was cut short
	for _, text := range slices.Sorted(maps.Keys(vectors)) {
		data, _ := binary.Append(nil, binary.LittleEndian, vectors[text].Values) // floats have a fixed size
		if err := json.NewEncoder(lines).Encode(vectorEntry{VectorsVersion, hashOf(text), vectors[text].Served, data}); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(v.path), 0o755); err != nil {
		return err
	}
	file, err := os.OpenFile(v.path, os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return err
	}
	_, err = file.Write(lines.Bytes())
	return errors.Join(err, file.Close())
}

// Clear removes the file, and reports whether it held any vector.
func (v *Vectors) Clear() (bool, error) {
	held := len(v.stored) > 0
	clear(v.stored)
	if err := os.Remove(v.path); held && !errors.Is(err, fs.ErrNotExist) {
		return held, err
	}
	return held, nil
}
