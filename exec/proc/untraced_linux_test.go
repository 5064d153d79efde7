package proc

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"syscall"
	"testing"
)

func TestProgramsThatCannotBeTraced(t *testing.T) {
	for name, c := range map[string]struct{ needs, build, line string }{
		"strace":     {"strace", ":", "strace -o /dev/null $ACT hold=60"},
		"leak check": {"gcc", "gcc -fsanitize=address main.c", "./a.out"},
	} {
		t.Run(name, func(t *testing.T) {
			need(t, c.needs)
			dir := t.TempDir()
			script(t, dir, "main.c", "char a[60<<20]; int main(void) { for (int i = 0; i < 60<<20; i += 4096) a[i] = 1; }")
			must(Run(t.Context(), shellIn(dir, c.build), Limits{}, nil))
			spec := shellIn(dir, c.line)
			spec.Observer = NewObserver()
			if usage := profile(t, spec); !usage.Untraced || usage.Peak < 60*mb {
				t.Errorf("untraced: %v, peak %d", usage.Untraced, usage.Peak)
			}
			if _, unobserved := spec.Observer.Accesses(); unobserved != "" {
				t.Error(unobserved)
			}
		})
	}
}

func TestACrashThatTracingDidNotCauseStands(t *testing.T) {
	for _, line := range []string{"exit 3", "test -e ran || { : >ran; exit 3; }"} {
		wantFailure(t, starters["profile"](t, shellIn(t.TempDir(), line)), Crash, "exit code 3")
	}
}

// The setuid program is a copy of id that belongs to a second unprivileged user.
func TestWithoutRoot(t *testing.T) {
	const user, owner = 65534, 65533
	dir := must(os.MkdirTemp("", "assay"))
	defer func() { _ = os.RemoveAll(dir) }()
	script(t, dir, "id", string(must(os.ReadFile(must(exec.LookPath("id"))))))
	script(t, dir, "assay", string(must(os.ReadFile(self()))))
	if os.Chown(filepath.Join(dir, "id"), owner, owner) != nil {
		t.Skip("only root can make the files of other users; the other tests have run without it")
	}
	for name, mode := range map[string]os.FileMode{".": 0o755, "assay": 0o755, "id": 0o755 | os.ModeSetuid} {
		if err := os.Chmod(filepath.Join(dir, name), mode); err != nil {
			t.Fatal(err)
		}
	}
	as := func(argv ...string) []byte {
		cmd := exec.Command(argv[0], argv[1:]...)
		cmd.Dir, cmd.SysProcAttr = dir, &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: user, Gid: user}}
		return must(cmd.Output())
	}
	steps := map[string]string{"observe=id -u": `^65534\n<nil> true ""\n$`}
	if string(as("./id", "-u")) == "65533\n" { // unless the folder is mounted nosuid
		steps["observe=echo once; ./id -u"] = `^once\n65533\n<nil> true "id gains privileges`
		steps["profile=test $(./id -u) = 65533"] = `^[1-9]\d* [1-9]\d* <nil>`
	}
	for step, want := range steps {
		if got := as("./assay", "act", step); !regexp.MustCompile(want).Match(got) {
			t.Errorf("%s: got %q, want %s", step, got, want)
		}
	}
	t.Log(len(steps), "steps")
}
