package seen

import (
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/mask"
)

// A variable counts if its name is in a file that the work read. The project's own text is
// searched when a list is made. Programs and libraries are large, so they are searched only
// later, and only for a variable that has changed.

var (
	// obeyed matches the variables that count for all work: those of the C library, which
	// builds their names from parts, and of compilers, whose caches can hide that they ran.
	obeyed = regexp.MustCompile(`^(LANG|LANGUAGE|LC_(ALL|COLLATE|CTYPE|MESSAGES|MONETARY|NUMERIC|TIME)|TZ|LD_.*|MALLOC_.*|GLIBC_TUNABLES|` +
		`CC|CXX|(C|CXX|CPP|LD|F|RUST|MAKE)FLAGS|LDLIBS|CPATH|C(PLUS)?_INCLUDE_PATH|LIBRARY_PATH|PKG_CONFIG_PATH|POSIXLY_CORRECT|` +
		`GO(DEBUG|FLAGS|ENV|WORK|ROOT|TOOLCHAIN|EXPERIMENT|FIPS140|OS|ARCH|AMD64|ARM64|ARM|386|PPC64|RISCV64|GC|MAXPROCS|MEMLIMIT)|CGO_.*)$`)
	// presumed matches those of other runtimes. They count unseen where a list cannot tell which runtime ran.
	presumed = regexp.MustCompile(`^((OMP|OPENBLAS|MKL)_.*|PYTHON.*|NODE_(OPTIONS|PATH|ENV)|PERL5?(LIB|OPT)|RUBY(LIB|OPT)|` +
		`CLASSPATH|JAVA_TOOL_OPTIONS|JDK_JAVA_OPTIONS|LUA_C?PATH|R_LIBS.*|BASH_ENV)$`)
	// passing matches those that differ from shell to shell. PATH counts by the programs that it gives.
	passing = regexp.MustCompile(`^(_|PATH|PWD|OLDPWD|SHLVL|TMPDIR|ASSAY_(CACHE|WORK|RUN_.*)|SLURM_.*)$`)
	// ofLogin matches those that describe a terminal, a login, a CI job or the place of a tool's
	// cache. Most programs name some of them, so they count only if the project's own text does.
	ofLogin = regexp.MustCompile(`^(TERM.*|COLORTERM|COLUMNS|LINES|LC_.*|(NO|FORCE)_COLOR|CLICOLOR.*|LS_COLORS|TMUX.*|STY|WINDOW.*|(WAYLAND_)?DISPLAY|XAUTHORITY|` +
		`(SSH|XDG|DBUS|VSCODE|GPG|SUDO|GITHUB|RUNNER|CI|ASSAY)_.*|CI|HOME|USER|LOGNAME|HOSTNAME|SHELL|MAIL|PS[0-4]|PROMPT.*|HIST.*|` +
		`EDITOR|VISUAL|BROWSER|(GIT_|MAN)?PAGER|GIT_(ASKPASS|EDITOR)|LESS.*|PYTHON(STARTUP|_BASIC_REPL|_HISTORY)|VIRTUAL_ENV_PROMPT|` +
		`GO(CACHE|TMPDIR|PROXY)|(?i:(https?|all|no)_proxy))$`)
)

// otherLength is that of a hash in List.Others. It is short, since most such values are none of Assay's business.
const otherLength = 6

// unhashed stands in List.Others for a secret that nothing on the list names. A weak one could be guessed from any hash.
const unhashed = "set"

// hashes returns one for each variable that is set. The project's place is no part of a value.
func (v *View) hashes() map[string]string {
	hashes := map[string]string{}
	places := []string{v.study.Dir, "\x00."}
	for dir := v.dir; !public(dir); dir = filepath.Dir(dir) {
		places = append(places, dir, "\x00"+v.name(dir))
	}
	portable := strings.NewReplacer(places...)
	for _, pair := range os.Environ() {
		name, value, _ := strings.Cut(pair, "=")
		hashes[name] = cache.Sum([]byte(name + "=" + portable.Replace(value)))[:digestLength]
	}
	return hashes
}

// SetVariables gives a list the variables of this process.
func (v *View) SetVariables(l *List) {
	l.Variables, l.Others = map[string]string{}, map[string]string{}
	var secrets []string
	for name, hash := range v.environment() {
		switch {
		case l.counts(name):
			l.Variables[name] = hash
		case l.mayCount(name):
			l.Others[name] = hash[:otherLength]
			if mask.Holds(name, os.Getenv(name)) {
				secrets = append(secrets, name)
			}
		}
	}
	named := v.namedByLibraries(l, slices.Clone(secrets))
	for _, name := range secrets {
		if !slices.Contains(named, name) {
			l.Others[name] = unhashed
		}
	}
}

// counts reports a variable that counts without a search.
func (l *List) counts(name string) bool {
	_, named := slices.BinarySearch(l.Named, name)
	blind := l.Unobserved != "" || l.Others == nil || l.Remote
	return named || obeyed.MatchString(name) || blind && presumed.MatchString(name) && !ofLogin.MatchString(name)
}

// mayCount reports a variable that counts if a program or a library on the list names it.
func (l *List) mayCount(name string) bool {
	return l.Others != nil && name != "" && !passing.MatchString(name) && !ofLogin.MatchString(name)
}

func (v *View) variableChanges(l *List) (changes []string) {
	if l.Variables == nil {
		return nil
	}
	now := v.environment()
	either := maps.Clone(now)
	maps.Copy(either, l.Variables)
	maps.Copy(either, l.Others)
	var changed, suspects []string
	for name := range either {
		hash := now[name]
		if l.Others[name] == unhashed {
			continue
		}
		if hash == l.Variables[name] && hash != "" || hash[:min(len(hash), otherLength)] == l.Others[name] && hash != "" {
			continue
		}
		if l.counts(name) {
			changed = append(changed, name)
		} else if l.mayCount(name) {
			suspects = append(suspects, name)
		}
	}
	changed = append(changed, v.namedByLibraries(l, suspects)...)
	slices.Sort(changed)
	for _, name := range changed {
		changes = append(changes, "$"+name+" changed")
	}
	return changes
}
