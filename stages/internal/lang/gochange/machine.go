package gochange

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"hash"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"

	"golang.org/x/sync/errgroup"

	"github.com/assay/assay/stages/internal/lang/gotool"
)

// A symbol is a compiled function.
type symbol struct {
	code hash.Hash // of its bytes, and of the names that they refer to
	file string    // without its folder
	line int
}

// recompiled returns the declarations that the change has given other machine code. A function that
// is never called can do that to its callers: they may inline it, or move a variable to the heap for it.
func (c *Change) recompiled() (found []*decl, err error) {
	if c.after.hasFlag("gcflags") {
		return nil, errors.New("the listing would take the place of the compiler's flags")
	}
	var then, now map[string]*symbol
	var group errgroup.Group
	group.Go(func() (err error) { then, err = c.before.symbols(c.edited); return err })
	group.Go(func() (err error) { now, err = c.after.symbols(c.edited); return err })
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for name, s := range now {
		if was := then[name]; was != nil && bytes.Equal(was.code.Sum(nil), s.code.Sum(nil)) {
			continue
		}
		for _, f := range c.graph.files {
			for _, d := range f.decls {
				holds := filepath.Base(f.path) == s.file && f.lines.Line(d.node.Pos()) <= s.line && s.line <= f.lines.Line(d.node.End())
				if holds || f.renumbered {
					found = append(found, d)
				}
			}
		}
	}
	return found, nil
}

var (
	textLine = regexp.MustCompile(`^\t0x0000 00000 \((.*):(\d+)(?:\[.*\])?\)\tTEXT\t`)
	// counted matches the names that are numbered through a whole package.
	counted = regexp.MustCompile(`\.stmp_\d+`)
)

// symbols has the compiler list the edited packages and those that import them.
func (b *binary) symbols(edited []string) (map[string]*symbol, error) {
	// The listing goes to stderr, of which a process's result has only the tail.
	argv := slices.Concat([]string{"sh", "-c", `"$@" 2>&1`, "sh", "go", "list", "-export", "-test", "-f={{.Name}}"}, b.flags)
	tested := b.tested()
	argv = append(argv, "-gcflags="+tested+"=-S")
	for _, p := range b.local {
		if slices.ContainsFunc(p.Closure(b.packages), func(q *gotool.Package) bool { return slices.Contains(edited, q.ImportPath) }) {
			argv = append(argv, "-gcflags="+p.PlainPath()+"=-S")
		}
	}
	out, err := b.tool.Run(append(argv, tested)...)
	if err != nil {
		return nil, err
	}
	all := readListing(out)
	if len(all) == 0 {
		return nil, errors.New("the compiler listed no function")
	}
	for _, s := range all {
		if s.file == "" {
			return nil, errors.New("the compiler's listing has an unknown form")
		}
	}
	return all, nil
}

// readListing reads the output of "compile -S". Lines of instructions have line numbers, and are passed
// over: the bytes and the relocations say the same without.
func readListing(text []byte) map[string]*symbol {
	all := map[string]*symbol{}
	var section string
	var s *symbol
	for line := range bytes.Lines(text) {
		switch name, head, isFunction := bytes.Cut(line, []byte(" STEXT")); {
		case bytes.HasPrefix(line, []byte("# ")):
			section, s = string(line), nil
		case line[0] != '\t' && isFunction && !bytes.Contains(head, []byte(" size=0 ")):
			s = &symbol{code: sha256.New()}
			all[section+string(name)] = s
		case line[0] != '\t':
			s = nil
		case s == nil:
		case bytes.HasPrefix(line, []byte("\trel ")):
			s.code.Write(counted.ReplaceAll(line, nil))
		case !isInstruction(line):
			s.code.Write(line)
		case s.file == "":
			if m := textLine.FindSubmatch(line); m != nil {
				s.file = filepath.Base(string(m[1]))
				s.line, _ = strconv.Atoi(string(m[2])) // it is all digits
			}
		}
	}
	return all
}

// isInstruction tells "0x0004 00004 (a.go:3) …" from "0x0000 49 3b 66 …".
func isInstruction(line []byte) bool {
	_, rest, _ := bytes.Cut(line, []byte(" "))
	return bytes.IndexByte(rest, ' ') > 2
}
