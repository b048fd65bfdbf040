package dashboard

import (
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"io"
)

// pieces keeps HTML as it was written, since joining megabytes would copy them many times.
type pieces struct {
	list []template.HTML
	size int
}

func (p *pieces) Write(text []byte) (int, error) {
	p.list, p.size = append(p.list, template.HTML(text)), p.size+len(text)
	return len(text), nil
}

// packer makes a gzipped JSON array in base64, which is safe in HTML as it is, an item at a time.
type packer struct {
	pieces
	base64, zip io.WriteCloser
	separator   string
	err         error
}

func newPacker() *packer {
	p := &packer{}
	p.base64 = base64.NewEncoder(base64.StdEncoding, &p.pieces)
	p.zip = gzip.NewWriter(p.base64)
	_, _ = io.WriteString(p.zip, "[") // the writer keeps its first error for Close
	return p
}

func (p *packer) add(item any) {
	encoded, err := json.Marshal(item)
	_, _ = io.WriteString(p.zip, p.separator)
	_, _ = p.zip.Write(encoded)
	p.separator, p.err = ",", cmp.Or(p.err, err)
}

func (p *packer) finish() []template.HTML {
	_, _ = io.WriteString(p.zip, "]\n")
	p.err = errors.Join(p.err, p.zip.Close(), p.base64.Close())
	return p.list
}
