package main

import (
	"bytes"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"sync/atomic"
	"time"

	"github.com/assay/assay/templates/drive"
)

// stubServer is the scripts' serve, so that they need not build one. It answers with
// greeting.txt, and its argument says what else it does.
func stubServer() {
	l, err := net.Listen("tcp4", "127.0.0.1:"+os.Getenv("ASSAY_PORT"))
	if err != nil {
		log.Fatal(err)
	}
	var held []byte
	var requests atomic.Int64
	if os.Args[1] == "costly" {
		held = bytes.Repeat([]byte{1}, 100<<20)
	}
	_ = http.Serve(l, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		switch os.Args[1] {
		case "deaf":
			_ = l.Close()
		case "unready":
			w.WriteHeader(http.StatusServiceUnavailable)
		case "other":
			_, _ = io.WriteString(w, "!")
		case "sized":
			if os.Getenv("ASSAY_SIZE") != "1" {
				_, _ = io.WriteString(w, "!")
			}
		case "soft": // its errors have the status of a success
			if requests.Add(1) > 4 {
				_, _ = io.WriteString(w, "pool exhausted")
				return
			}
		case "counting":
			_, _ = fmt.Fprintln(w, requests.Add(1))
		case "slow":
			time.Sleep(20 * time.Millisecond)
		case "costly":
			for from := drive.CPUTime(); from >= 0 && drive.CPUTime()-from < 100e6; {
				held[0]++
			}
		}
		text, _ := os.ReadFile("greeting.txt")
		_, _ = w.Write(text)
	}))
	time.Sleep(time.Minute)
}

// fetch is a client of it.
func fetch() {
	reply, err := http.Get("http://127.0.0.1:" + os.Getenv("ASSAY_PORT"))
	if err != nil {
		log.Fatal(err)
	}
	_, _ = io.Copy(os.Stdout, reply.Body)
	_ = reply.Body.Close()
}
