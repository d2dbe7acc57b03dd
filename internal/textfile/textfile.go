// Package textfile reads text as editors and shells save it.
package textfile

import (
	"bytes"
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// maxSize has room for the largest file that is read whole: a receipt with a long output, escaped.
const maxSize = 16 << 20

// Decode converts text that starts with a byte order mark to UTF-8, and passes other text through unchanged.
func Decode(r io.Reader) io.Reader {
	return transform.NewReader(r, unicode.BOMOverride(transform.Nop))
}

// ReadAll reads a text through [Decode], up to a limit, and converts its line ends to "\n".
func ReadAll(r io.Reader) ([]byte, error) {
	text, err := io.ReadAll(io.LimitReader(Decode(r), maxSize+1))
	if len(text) > maxSize {
		return nil, fmt.Errorf("it is larger than the limit of %d MiB", maxSize>>20)
	}
	return bytes.ReplaceAll(text, []byte("\r\n"), []byte("\n")), err
}

// Read is [ReadAll] for a file.
func Read(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	text, err := ReadAll(file)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return text, nil
}
