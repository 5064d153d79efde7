package seen

import (
	"bytes"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
)

// maxText is how much of a file is searched for the names of variables.
const maxText = 1 << 20

var (
	// obeyed matches the variables that runtimes and compilers read unasked.
	obeyed = regexp.MustCompile(`^(LANG|LANGUAGE|LC_.*|TZ|CC|CXX|(C|CXX|CPP|LD|F|RUST|MAKE)FLAGS|LDLIBS|CPATH|C(PLUS)?_INCLUDE_PATH|LIBRARY_PATH|` +
		`PKG_CONFIG_PATH|LD_.*|MALLOC_.*|GLIBC_TUNABLES|(OMP|OPENBLAS|MKL)_.*|PYTHON.*|NODE_(OPTIONS|PATH|ENV)|PERL5?(LIB|OPT)|RUBY(LIB|OPT)|` +
		`CLASSPATH|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|LUA_C?PATH|R_LIBS.*|BASH_ENV|POSIXLY_CORRECT|` +
		`GO(DEBUG|FLAGS|ENV|WORK|ROOT|TOOLCHAIN|EXPERIMENT|FIPS140|OS|ARCH|AMD64|ARM64|ARM|386|PPC64|RISCV64|GC|MAXPROCS|MEMLIMIT)|CGO_.*)$`)
	// passing matches those that differ from shell to shell. PATH counts by the programs that it gives.
	passing = regexp.MustCompile(`^(_|PATH|PWD|OLDPWD|SHLVL|TMPDIR|ASSAY_(CACHE|WORK|RUN_.*)|SLURM_.*)$`)
	// mention matches a word in capitals, and any word after "$" or a call such as getenv.
	mention = regexp.MustCompile(`\b([A-Z][A-Z0-9_]+)\b|(?:\$ENV\{["']?|\$[{(]?|(?i:env(?:iron)?)(?:\.get|\.fetch|::var)?[.(\[{]["']?)([A-Za-z_]\w*)`)
)

// mentions adds the names that may be variables in a text.
func mentions(text []byte, names map[string]bool) {
	if bytes.IndexByte(text, 0) >= 0 {
		return
	}
	const mostNames = 500 // of one file; beyond that it is data, and only names that are set count
	found := map[string]bool{}
	for _, match := range mention.FindAllSubmatch(text, -1) {
		found[string(match[1])+string(match[2])] = true
	}
	for name := range found {
		if _, set := os.LookupEnv(name); (set || len(found) <= mostNames) && !passing.MatchString(name) {
			names[name] = true
		}
	}
}

// blocks returns the study without its prose.
func (v *View) blocks() (text []byte) {
	s := v.study
	if span := s.ConfigSpan; span != nil {
		text = append(text, s.Text[span.Start:span.End]...)
	}
	for _, source := range s.Sources {
		text = append(text, "\n"+source.Code...)
	}
	for _, stage := range s.Stages {
		text = append(text, "\n"+s.Text[stage.Start:stage.End]...)
	}
	return append(text, "\n"+strings.Join(s.Overrides, "\n")...)
}

// Environment returns a hash for each variable that is set and counts, given the
// sorted names that were mentioned. The project's place is no part of a value.
func (v *View) Environment(named []string) map[string]string {
	hashes := map[string]string{}
	places := []string{v.study.Dir, "\x00."}
	for dir := v.dir; !public(dir); dir = filepath.Dir(dir) {
		places = append(places, dir, "\x00"+v.name(dir))
	}
	portable := strings.NewReplacer(places...)
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		if _, ok := slices.BinarySearch(named, name); ok || obeyed.MatchString(name) {
			hashes[name] = cache.Sum([]byte(name + "=" + portable.Replace(value)))[:digestLength]
		}
	}
	return hashes
}

func (v *View) variableChanges(l *List) (changes []string) {
	if l.Variables == nil {
		return nil
	}
	now := v.Environment(l.Named)
	either := maps.Clone(now)
	maps.Copy(either, l.Variables)
	for _, name := range slices.Sorted(maps.Keys(either)) {
		if now[name] != l.Variables[name] {
			changes = append(changes, "$"+name+" changed")
		}
	}
	return changes
}
