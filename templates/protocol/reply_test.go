package protocol

import (
	"encoding/json"
	"math"
	"testing"
)

// replies are lines of a worker, with whether each is well formed.
var replies = map[string]bool{
	`{}`:                                   true,
	` {"ns": 12.5, "calls": 3, "new": []}`: true,
	`{"kind":"json","bytes":7}`:            true,
	`{"error":"boom","trace":"a:1"}`:       true,
	`{"quality":null,"peak_heap":0}`:       true,
	``:                                     false,
	`null`:                                 false,
	`[]`:                                   false,
	`{"ns":1}{}`:                           false,
	`{"ns":-1}`:                            false,
	`{"ns":1e999}`:                         false,
	`{"calls":1.5}`:                        false,
	`{"bytes":-1}`:                         false,
	`{"allocs":-1}`:                        false,
	"hello \xff":                           false,
}

func TestParseReply(t *testing.T) {
	for line, good := range replies {
		if _, ok := ParseReply([]byte(line)); ok != good {
			t.Errorf("%q: well formed is %t, want %t", line, ok, good)
		}
	}
}

func FuzzParseReply(f *testing.F) {
	for line := range replies {
		f.Add([]byte(line))
	}
	f.Fuzz(func(t *testing.T, line []byte) {
		rep, ok := ParseReply(line)
		if !ok {
			return
		}
		if !json.Valid(line) || rep.Bytes < 0 || rep.Calls < 0 || rep.NS < 0 || math.IsInf(rep.NS, 0) || math.IsNaN(rep.NS) {
			t.Fatalf("%q was taken as %+v", line, rep)
		}
	})
}
