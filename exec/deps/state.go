package deps

import (
	"bufio"
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/written"
)

// A query is one call of Find.
type query struct {
	line string
	Options
}

func (q query) equal(other query) bool {
	return q.line == other.line && q.Build == other.Build && q.Program == other.Program &&
		slices.Equal(q.Inputs, other.Inputs) && slices.Equal(q.Built, other.Built)
}

// A state is what the stages of one run share.
type state struct {
	mu      sync.Mutex
	queries []query
	sums    map[string]summed // by absolute path

	noting sync.Mutex // held from reading a note to replacing it
}

func stateOf(job *exec.Job) *state {
	s, _ := exec.Shared(job, "deps.state", func() (*state, error) { return &state{sums: map[string]summed{}}, nil })
	return s
}

func (s *state) asked(q query) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.ContainsFunc(s.queries, q.equal) {
		s.queries = append(s.queries, q)
	}
}

// concerning returns the queries so far that are about one of the lines or
// about what it builds, and a plain one for a line that had none.
func (s *state) concerning(lines []string) []query {
	s.mu.Lock()
	defer s.mu.Unlock()
	var queries []query
	given := func(line string) bool { return slices.Contains(lines, line) }
	for _, q := range s.queries {
		if given(q.line) || slices.ContainsFunc(q.Built, given) {
			queries = append(queries, q)
		}
	}
	for _, line := range lines {
		if !slices.ContainsFunc(queries, func(q query) bool { return q.line == line }) {
			queries = append(queries, query{line: line})
		}
	}
	return queries
}

// A content describes a file. The zero value is a missing one.
type content struct {
	Digest   string `json:"digest,omitempty"`
	Compiled bool   `json:"compiled,omitempty"`
	// Shebang is its first line after "#!".
	Shebang string `json:"-"`
}

type summed struct {
	content
	stamp written.Stamp
}

// content reads a regular file once a run, and again if it changes.
func (s *state) content(path string, info fs.FileInfo) (content, error) {
	s.mu.Lock()
	old, ok := s.sums[path]
	s.mu.Unlock()
	stamp := written.StampOf(info)
	if ok && old.stamp == stamp {
		return old.content, nil
	}
	settled := stamp.Settled()
	c, err := readContent(path)
	if err == nil && settled {
		s.mu.Lock()
		s.sums[path] = summed{c, stamp}
		s.mu.Unlock()
	}
	return c, err
}

func readContent(path string) (content, error) {
	f, err := os.Open(path)
	if err != nil {
		return content{}, err
	}
	defer func() { _ = f.Close() }()
	in, h := bufio.NewReader(f), sha256.New()
	head, _ := in.Peek(256) // the copy will meet the error itself
	c := content{Compiled: isCompiled(head), Shebang: shebang(head)}
	_, err = io.Copy(h, in)
	c.Digest = hex.EncodeToString(h.Sum(nil))
	return c, err
}

func shebang(head []byte) string {
	first, _, _ := bytes.Cut(head, []byte("\n"))
	if rest, ok := bytes.CutPrefix(first, []byte("#!")); ok {
		return string(bytes.TrimSpace(rest))
	}
	return ""
}

// isCompiled knows ELF, Mach-O, PE and Java class files, and archives of objects.
func isCompiled(head []byte) bool {
	return slices.ContainsFunc([]string{"\x7fELF", "\xcf\xfa\xed\xfe", "\xca\xfe\xba\xbe", "MZ\x90\x00", "!<arch>\n"},
		func(magic string) bool { return bytes.HasPrefix(head, []byte(magic)) })
}
