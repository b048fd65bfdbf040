package textfile

import (
	"bytes"
	"io"
	"os"
	"unicode/utf8"
)

// largestText is the size past which a file is taken for data, and is never held in memory.
const largestText = 64 << 20

// CopyContent writes what a file holds in every checkout, to be hashed: text loses the byte-order
// mark and the CRLF that git and editors add on some machines, and all else is left as it is.
func CopyContent(to io.Writer, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	if info, err := file.Stat(); err != nil || info.Size() > largestText {
		_, err = io.Copy(to, file)
		return err
	}
	data, err := io.ReadAll(file)
	if err != nil {
		return err
	}
	if utf8.Valid(data) {
		data = bytes.ReplaceAll(bytes.TrimPrefix(data, []byte("\uFEFF")), []byte("\r\n"), []byte("\n"))
	}
	_, err = to.Write(data)
	return err
}
