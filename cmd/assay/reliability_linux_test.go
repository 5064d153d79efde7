package main

import (
	"bytes"
	"fmt"
	"io/fs"
	"math/rand/v2"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/assay/assay/cmd/assay/internal/report"
	"github.com/assay/assay/exec/whole"
)

// A rig is a folder with a study of two commands, each with a child of its own.
type rig struct {
	*testing.T
	dir string
}

const sturdyStudy = "# Sturdy\n```toml config\nsizes = [1, 2, 3, 4]\nrepetitions = 2\nwarmup = 0\n```\n" +
	"```toml stage=propose\ngenerator = { command = \"seq $ASSAY_SIZE\" }\n" +
	"candidate = [{ name = \"a\", command = \"cat\" }, { name = \"b\", command = \"sleep 0.002 | cat; cat\" }]\n```\n" +
	"```toml stage=verify\noracle = \"a\"\nexamples = 2\n```\n```toml stage=benchmark\n```\n```toml stage=compare\n```\n```toml stage=select\n```\n"

func newRig(t *testing.T) rig {
	b := rig{t, t.TempDir()}
	b.write("study.md", []byte(sturdyStudy))
	return b
}

func (b rig) write(name string, data []byte) {
	if err := os.WriteFile(filepath.Join(b.dir, name), data, 0o644); err != nil {
		b.Fatal(err)
	}
}

func (b rig) command(args ...string) *osexec.Cmd {
	cmd := osexec.Command("assay", append([]string{"run", "study.md"}, args...)...)
	cmd.Dir, cmd.Env = b.dir, append(os.Environ(), "STURDY="+b.dir)
	return cmd
}

func (b rig) run(args ...string) string {
	b.Helper()
	out, err := b.command(args...).CombinedOutput()
	if err != nil {
		b.Fatalf("%v\n%s", err, out)
	}
	b.checkReport()
	return string(out)
}

func (b rig) checkReport() {
	b.Helper()
	for _, form := range []string{"json", "html"} {
		r, err := report.Load(filepath.Join(b.dir, "study.report."+form))
		if err != nil || len(r.Series) != 8 {
			b.Fatalf("the %s report is not whole: %v", form, err)
		}
		for _, s := range r.Series {
			if len(s.Samples) != 2 {
				b.Fatalf("series %+v", s)
			}
		}
	}
}

// files returns the finished files below a folder.
func (b rig) files(dir string) map[string]string {
	found := map[string]string{}
	_ = filepath.WalkDir(filepath.Join(b.dir, dir), func(path string, e fs.DirEntry, err error) error {
		if err == nil && e.Type().IsRegular() && !strings.HasSuffix(path, whole.TempSuffix) {
			data, _ := os.ReadFile(path)
			found[path] = string(data)
		}
		return nil
	})
	return found
}

func (b rig) awaitNoChild() {
	b.Helper()
	for deadline := time.Now().Add(10 * time.Second); ; time.Sleep(5 * time.Millisecond) {
		paths, _ := filepath.Glob("/proc/[0-9]*/environ")
		left := ""
		for _, path := range paths {
			if env, _ := os.ReadFile(path); bytes.Contains(env, []byte("STURDY="+b.dir)) {
				left = path
			}
		}
		if left == "" {
			return
		}
		if time.Now().After(deadline) {
			b.Fatalf("a child is left: %s", left)
		}
	}
}

func TestKillsAtRandomMoments(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	b, random := newRig(t), rand.New(rand.NewPCG(1, 2))
	began := time.Now()
	b.run()
	span := min(time.Since(began), 500*time.Millisecond)
	for kill := range 100 {
		seed := fmt.Sprint("--set=seed=", 1+kill/2)
		before := b.files(".assay/entries")
		cmd := b.command(seed)
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		time.Sleep(time.Duration(random.Int64N(int64(span))))
		_ = cmd.Process.Signal([]os.Signal{syscall.SIGKILL, syscall.SIGKILL, syscall.SIGINT}[kill%3])
		_ = cmd.Wait()
		b.awaitNoChild()
		b.checkReport()
		if kill%10 == 9 {
			b.run(seed)
		}
		after := b.files(".assay/entries")
		for path, data := range before {
			if after[path] != data {
				t.Fatalf("kill %d: finished work was lost or done again: %s", kill, path)
			}
		}
	}
}

func TestKillLeavesNoLongRunningChild(t *testing.T) {
	t.Parallel()
	for _, signal := range []os.Signal{syscall.SIGKILL, syscall.SIGINT, syscall.SIGTERM} {
		b := newRig(t)
		b.write("study.md", []byte(strings.Replace(sturdyStudy, "sleep 0.002", "(touch started; sleep 60)", 1)))
		cmd := b.command()
		if err := cmd.Start(); err != nil {
			t.Fatal(err)
		}
		for range 2000 {
			if _, err := os.Stat(filepath.Join(b.dir, "started")); err != nil {
				time.Sleep(5 * time.Millisecond)
			}
		}
		_ = cmd.Process.Signal(signal)
		if _ = cmd.Wait(); signal != syscall.SIGKILL && cmd.ProcessState.ExitCode() != exitError {
			t.Errorf("%v: exit code %d", signal, cmd.ProcessState.ExitCode())
		}
		b.awaitNoChild()
	}
}

func TestDamagedCacheFilesAreMisses(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	b := newRig(t)
	b.run()
	for _, damage := range []func(string) string{
		func(string) string { return "" },
		func(s string) string { return s[:len(s)/2] },
		func(s string) string { return strings.ReplaceAll(s, "1", "7") },
	} {
		for path, data := range b.files(".assay") {
			b.write(strings.TrimPrefix(path, b.dir), []byte(damage(data)))
		}
		if out := b.run(); !strings.Contains(out, "benchmark: done") {
			t.Errorf("a damaged entry was used:\n%s", out)
		}
	}
}

func TestTwoRunsAtOnceMeasureOnce(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	b := newRig(t)
	var outs [2]bytes.Buffer
	cmds := [2]*osexec.Cmd{b.command(), b.command()}
	for i, cmd := range cmds {
		if cmd.Stderr = &outs[i]; cmd.Start() != nil {
			t.Fatal("cannot start")
		}
	}
	for i, cmd := range cmds {
		if err := cmd.Wait(); err != nil {
			t.Fatalf("%v\n%s", err, &outs[i])
		}
	}
	b.checkReport()
	if both := outs[0].String() + outs[1].String(); strings.Count(both, "benchmark: n = 3") != 1 {
		t.Errorf("one case was not measured exactly once:\n%s", both)
	}
}

// A small file system of its own can really be filled and made read-only.
func TestFullDiskAndReadOnlyFolder(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	b := rig{t, t.TempDir()}
	if err := syscall.Mount("tmpfs", b.dir, "tmpfs", 0, "size=4m"); err != nil {
		skipOrFail(t, "cannot mount a small file system: "+err.Error())
	}
	t.Cleanup(func() { _ = syscall.Unmount(b.dir, syscall.MNT_DETACH) })
	b.write("study.md", []byte(sturdyStudy))
	b.run()
	before := b.files(".")
	refused := func(cause string, args ...string) {
		t.Helper()
		cmd := b.command(args...)
		if out, _ := cmd.CombinedOutput(); cmd.ProcessState.ExitCode() != exitError || !strings.Contains(string(out), cause) {
			t.Errorf("%v: exit code %d\n%s", args, cmd.ProcessState.ExitCode(), out)
		}
		after := b.files(".")
		for path, data := range before {
			if after[path] != data {
				t.Errorf("%v: %s changed", args, path)
			}
		}
	}

	filler := filepath.Join(b.dir, "filler")
	_ = os.WriteFile(filler, make([]byte, 5<<20), 0o644)
	refused("no space left", "--force")
	refused("no space left", "--set=adr.status=accepted")
	_ = os.Remove(filler)

	if err := syscall.Mount("", b.dir, "", syscall.MS_REMOUNT|syscall.MS_RDONLY, ""); err != nil {
		t.Fatal(err)
	}
	refused("read-only", "--force")
	refused("read-only", "--set=adr.status=accepted")
	if out := b.run("-o", t.TempDir()); strings.Contains(out, "done") {
		t.Errorf("a read-only cache was not used:\n%s", out)
	}
}

func TestRunWithNothingToDoStartsNoChild(t *testing.T) {
	b := rig{t, t.TempDir()}
	b.write("study.md", []byte(strings.Replace(sturdyStudy, `command = "cat"`, `func = "Same"`, 1)+"```go source\nfunc Same(s string) string { return s }\n```\n"))
	b.run()
	var before, after syscall.Rusage
	var out bytes.Buffer
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &before)
	code := assay(t.Context(), []string{"run", filepath.Join(b.dir, "study.md")}, &out, &out)
	_ = syscall.Getrusage(syscall.RUSAGE_CHILDREN, &after)
	_, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil)
	if code != exitDone || after.Minflt != before.Minflt || err == nil {
		t.Errorf("exit code %d, or a child has run:\n%s", code, &out)
	}
}

// While one client hangs, its server runs and the rival's rests. Each has a child that left its group.
func TestKillLeavesNoServer(t *testing.T) {
	t.Parallel()
	const candidate = "[[candidate]]\nname = %q\n" +
		"command = 'n=0; for p in $(cat servers); do grep -qs stopped /proc/$p/status && n=1; done; if [ $n = 1 ]; then touch started; sleep 60; fi'\n" +
		"server = { command = 'setsid env -i STURDY=$STURDY sleep 60 & echo $$ >> servers; exec serve good' }\n"
	b := newRig(t)
	b.write("study.md", fmt.Appendf(nil, "# Servers\n```toml stage=propose\n"+candidate+candidate+
		"```\n```toml stage=benchmark\nsizes = [1]\nrepetitions = 4\nrounds = 1\n```\n", "a", "b"))
	cmd := b.command()
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	started := false
	for deadline := time.Now().Add(30 * time.Second); !started && time.Now().Before(deadline); time.Sleep(5 * time.Millisecond) {
		_, err := os.Stat(filepath.Join(b.dir, "started"))
		started = err == nil
	}
	_ = cmd.Process.Kill()
	if _ = cmd.Wait(); !started {
		t.Error("no server rested while another ran")
	}
	b.awaitNoChild()
}
