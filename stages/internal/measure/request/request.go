// Package request reads the [[request]] tables of a load stage, and sends them to
// a candidate's server. It can reach nothing but a port of 127.0.0.1.
package request

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/record"
)

// Limits, far above real use.
const (
	MaxRequests = 1000
	MaxBody     = 64 << 20 // of all requests together, and of an answer that is kept
)

// A Request is one [[request]] table.
type Request struct {
	Path     string            `toml:"path" json:"path"`
	Method   string            `toml:"method" json:"method,omitempty"`
	Headers  map[string]string `toml:"headers" json:"headers,omitempty"`
	Body     string            `toml:"body" json:"body,omitempty"`
	BodyFile string            `toml:"body_file" json:"body_file,omitempty"`
	Status   int               `toml:"status" json:"status,omitempty"` // 0 is any 2xx
	Weight   *float64          `toml:"weight" json:"weight,omitempty"` // nil is 1

	// Digest stands for a file's bytes in a key, since JSON keeps only text whole. Read sets it.
	Digest string `toml:"-" json:"digest,omitempty"`

	// Contains is text that every right body has. If it is set, bodies are not held to the oracle's.
	Contains string `toml:"contains" json:"contains,omitempty"`
}

// Keyed returns the part of some requests in a key.
func Keyed(requests []Request) []record.Request {
	var keyed []record.Request
	for _, r := range requests {
		keyed = append(keyed, record.Request(r))
	}
	return keyed
}

func (r Request) method() string { return cmp.Or(strings.ToUpper(r.Method), http.MethodGet) }

// String returns the method and the path.
func (r Request) String() string { return r.method() + " " + r.Path }

// Accepts reports whether an answer of this status is a success.
func (r Request) Accepts(status int) bool {
	return status == r.Status || r.Status == 0 && status/100 == 2
}

// Holds reports whether a body has what the request says that it contains.
func (r Request) Holds(body []byte) bool { return bytes.Contains(body, []byte(r.Contains)) }

// A Sender is the settings of a stage that has requests.
type Sender interface{ Sends() []Request }

// Of returns the requests of a step whose settings are a Sender, and else none.
func Of(step *exec.Step) []Request {
	if s, ok := kind.SettingsAs[Sender](step); ok {
		return s.Sends()
	}
	return nil
}

var token = regexp.MustCompile("^[-!#$%&'*+.^_`|~0-9A-Za-z]+$")

// Check returns the faults of a stage's requests. It touches no file.
func Check(stage *doc.Stage, requests []Request) (faults doc.Faults) {
	if len(requests) > MaxRequests {
		return doc.Faults{stage.Fault("request", "%d requests are too many; the limit is %d", len(requests), MaxRequests)}
	}
	for i, r := range requests {
		r.check(func(key, format string, args ...any) {
			faults = append(faults, stage.Fault(fmt.Sprintf("request[%d].%s", i, key), format, args...))
		})
	}
	return faults
}

func (r Request) check(fault func(key, format string, args ...any)) {
	if _, err := r.target(); err != nil {
		fault("path", "%v", err)
	}
	if !token.MatchString(r.method()) || r.method() == http.MethodConnect {
		fault("method", "%q is no method to send; write one such as GET or POST", r.Method)
	}
	for _, name := range slices.Sorted(maps.Keys(r.Headers)) {
		switch canonical := http.CanonicalHeaderKey(name); {
		case !token.MatchString(name):
			fault("headers", "%q is no name of a header", name)
		case strings.ContainsAny(r.Headers[name], "\r\n\x00"):
			fault("headers", "the header %s must be one line", name)
		case canonical == "Content-Length" || canonical == "Transfer-Encoding":
			fault("headers", "the header %s follows from the body; remove it", name)
		}
	}
	if r.Body != "" && r.BodyFile != "" {
		fault("body_file", "a request has a body or a body_file, not both")
	}
	if r.Status != 0 && (r.Status < 200 || r.Status > 599) {
		fault("status", "status must be from 200 to 599, not %d", r.Status)
	}
	if w := r.Weight; w != nil && !(*w > 0 && *w <= 1e12) {
		fault("weight", "weight must be above 0 and at most 1e12, not %v", *w)
	}
}

// target parses the path, with its query.
func (r Request) target() (*url.URL, error) {
	if !strings.HasPrefix(r.Path, "/") || strings.HasPrefix(r.Path, "//") {
		return nil, fmt.Errorf(`path must begin with one "/", as "/orders/1" does, and %q does not; load goes only to the candidate's own server, so it names no host`, r.Path)
	}
	path, _, _ := strings.Cut(r.Path, "#")
	u, err := url.ParseRequestURI(strings.ReplaceAll(path, " ", "%20"))
	if err != nil {
		return nil, fmt.Errorf("path cannot be sent: %w", err)
	}
	return u, nil
}

// Read returns the requests with the content of each body_file as the Body, so that
// their JSON serves in a key. The folder is the study's.
func Read(dir string, requests []Request) ([]Request, error) {
	requests = slices.Clone(requests)
	left := MaxBody
	for i := range requests {
		r := &requests[i]
		if r.BodyFile != "" {
			path := r.BodyFile
			if !filepath.IsAbs(path) {
				path = filepath.Join(dir, path)
			}
			data, err := head(path, left+1)
			if err != nil {
				return nil, fmt.Errorf("the body_file of %s: %w", r, err)
			}
			r.Body, r.BodyFile, r.Digest = string(data), "", fmt.Sprintf("%x", sha256.Sum256(data))
		}
		if left -= len(r.Body); left < 0 {
			return nil, fmt.Errorf("with that of %s, the requests' bodies pass %d MB", r, MaxBody>>20)
		}
	}
	return requests, nil
}

func head(path string, limit int) ([]byte, error) {
	if info, err := os.Stat(path); err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is no regular file", path)
	}
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	return io.ReadAll(io.LimitReader(f, int64(limit)))
}
