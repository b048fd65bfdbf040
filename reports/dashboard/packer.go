package dashboard

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"html/template"
)

// packer gzips a JSON array an item at a time, so that a large one is never whole in memory.
type packer struct {
	packed    bytes.Buffer
	zip       *gzip.Writer
	separator string
	err       error
}

func newPacker() *packer {
	p := &packer{}
	p.zip = gzip.NewWriter(&p.packed)
	p.write([]byte("["))
	return p
}

func (p *packer) add(item any) {
	encoded, err := json.Marshal(item)
	p.write([]byte(p.separator))
	p.write(encoded)
	p.separator, p.err = ",", cmp.Or(p.err, err)
}

func (p *packer) write(text []byte) {
	_, err := p.zip.Write(text)
	p.err = cmp.Or(p.err, err)
}

// size is that of the base64 so far.
func (p *packer) size() int { return base64.StdEncoding.EncodedLen(p.packed.Len()) }

// finish gives only base64, which is safe in HTML as it is.
func (p *packer) finish() template.HTML {
	p.write([]byte("]\n"))
	p.err = cmp.Or(p.err, p.zip.Close())
	return template.HTML(base64.StdEncoding.EncodeToString(p.packed.Bytes()))
}
