package saved

import (
	"io"
	"strings"
	"testing"
	"testing/iotest"
)

func TestTextAndReaderAgree(t *testing.T) {
	for data, want := range map[string]string{
		"": "", "a": "a", "\ufeff": "", "\ufeffé\r\nb\rc\n": "é\nb\nc\n", "caf\xe9": "caf\xe9", "\ufeffcaf\xe9": "caf\xe9",
		"\xff\xfe\xe9\x00\r\x00\n\x00": "é\n", "\xfe\xff\x00\xe9": "é", "\xff\xfea\x00b": "a\ufffd",
	} {
		streamed, err := io.ReadAll(Reader(iotest.OneByteReader(strings.NewReader(data))))
		if got := Text([]byte(data)); got != want || string(streamed) != want || err != nil {
			t.Errorf("%q gives %q and, streamed, %q (%v); want %q", data, got, streamed, err, want)
		}
	}
}
