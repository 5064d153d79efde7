package audit

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"

	"github.com/assay/assay/doc/unit"
)

// maxUnpacked is as much as the evidence in a page may hold.
const maxUnpacked = 1 << 30

// unpack returns what a gzip file holds, up to limit bytes, and any other file as it is.
// It goes by content, since a browser may unpack a download and keep its name.
func unpack(file []byte, limit int64) ([]byte, error) {
	if !bytes.HasPrefix(file, []byte("\x1f\x8b")) {
		return file, nil
	}
	copyTo := func(w io.Writer) (int64, error) {
		r, err := gzip.NewReader(bytes.NewReader(file))
		if err != nil {
			return 0, err
		}
		return io.Copy(w, io.LimitReader(r, limit+1))
	}
	size, err := copyTo(io.Discard) // so that refusing takes no memory
	if err != nil {
		return nil, fmt.Errorf("the packed report is damaged: %w", err)
	}
	if size > limit {
		return nil, fmt.Errorf("unpacked, the report exceeds the limit of %s", unit.Memory(float64(limit)))
	}
	out := bytes.NewBuffer(make([]byte, 0, size+bytes.MinRead))
	_, err = copyTo(out)
	return out.Bytes(), err
}
