package request

import (
	"io"
	"net/http"
	"strings"
	"testing"
	"time"
)

func TestALongBodyIsSentWhileTheAnswerIsRead(t *testing.T) {
	body := strings.Repeat("0123456789", 2_000_000)
	c := serve(t, 20*time.Second, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/refuse" {
			w.WriteHeader(http.StatusRequestEntityTooLarge)
			return
		}
		_ = http.NewResponseController(w).EnableFullDuplex()
		_, _ = io.Copy(w, r.Body)
	}, Request{Method: "POST", Path: "/echo", Body: body}, Request{Method: "POST", Path: "/refuse", Body: body})
	for range 2 {
		if status, got, err := c.Fetch(0); err != nil || status != http.StatusOK || string(got) != body {
			t.Fatalf("echo: status %d, %d bytes, %v", status, len(got), err)
		}
		if status, _, err := c.Fetch(1); err != nil || status != http.StatusRequestEntityTooLarge {
			t.Fatalf("refusal: status %d, %v", status, err)
		}
	}
}
