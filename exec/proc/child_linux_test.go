package proc

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"
)

const mb = 1 << 20

// TestMain lets the test binary act as a child: "BINARY act STEP..." performs
// the steps in order.
func TestMain(m *testing.M) {
	if len(os.Args) > 1 && os.Args[1] == "act" {
		for _, step := range os.Args[2:] {
			perform(step)
		}
		syscall.Exit(0)
	}
	code := m.Run()
	Shutdown()
	os.Exit(code)
}

var held [][]byte

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func touch(size int) []byte {
	block := must(syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_PRIVATE|syscall.MAP_ANON))
	for i := 0; i < size; i += 4096 {
		block[i] = 1
	}
	return block
}

func perform(step string) {
	verb, arg, _ := strings.Cut(step, "=")
	n, _ := strconv.Atoi(arg)
	switch verb {
	case "hold":
		held = append(held, touch(n*mb))
	case "spike":
		_ = syscall.Munmap(touch(n * mb))
	case "grow": // stops at 2 GB in case nothing stops it
		for range 2048 {
			perform("hold=1")
			time.Sleep(200 * time.Microsecond)
		}
	case "sleep":
		time.Sleep(time.Duration(n) * time.Millisecond)
	case "say":
		fmt.Println(arg)
	case "hear":
		_, _ = os.Stdin.Read(make([]byte, 64))
	case "truth": // appends its own high-water mark to a file
		f := must(os.OpenFile(arg, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600))
		must(fmt.Fprintln(f, readStatus(os.Getpid()).mark))
	case "spawn":
		for range n {
			must(exec.Command("true").Output())
		}
	case "thread": // performs a step, such as exit, off the main thread
		runtime.LockOSThread()
		go perform(arg)
		time.Sleep(time.Minute)
	case "exit":
		syscall.Exit(n)
	case "exec":
		panic(syscall.Exec(self(), []string{self(), "act", arg}, os.Environ()))
	case "flood":
		line := []byte(strings.Repeat("noise ", 170) + "\n")
		for range n << 10 {
			must(os.Stdout.Write(line))
			must(os.Stderr.Write(line))
		}
	case "panic":
		for range 200 {
			go time.Sleep(time.Hour)
		}
		panic(arg)
	case "serve": // performs each line of its channel and answers "ok"
		var in, out uintptr
		must(fmt.Sscanf(os.Getenv("ASSAY_CHANNEL"), "%d,%d", &in, &out))
		replies := os.NewFile(out, "replies")
		for lines := bufio.NewScanner(os.NewFile(in, "requests")); lines.Scan(); {
			perform(lines.Text())
			must(replies.WriteString("ok\n"))
		}
	case "run": // acts as Assay
		_, _ = Run(context.Background(), shell(arg), Limits{}, nil)
	case "paused":
		w := must(StartFilter(context.Background(), shell(arg)))
		must(w.ReadLine(Limits{}))
		w.Pause()
	case "profile":
		_, usage, err := Profile(context.Background(), shell(arg), Limits{})
		fmt.Println(usage.Peak, usage.Floor, err)
	case "limited": // acts as Assay, with a limit
		fmt.Println(Unpaused(func() (int, error) {
			_, err := Run(context.Background(), shell(arg), Limits{Timeout: time.Second}, nil)
			fmt.Println("ran:", err)
			return 0, err
		}))
	case "observe":
		spec := shell(arg)
		spec.Observer = NewObserver()
		_, err := Run(context.Background(), spec, Limits{}, os.Stdout)
		list, unobserved := spec.Observer.Accesses()
		fmt.Printf("%v %v %q\n", err, len(list) > 5, unobserved)
	case "shutdown":
		Shutdown()
	}
}

func self() string { return must(os.Executable()) }

func act(steps ...string) Spec { return Spec{Argv: append([]string{self(), "act"}, steps...)} }

// shell runs a script, in which $ACT starts the test binary as a child.
func shell(script string) Spec {
	return Spec{Argv: []string{"sh", "-c", script}, Env: []string{"ACT=" + self() + " act"}}
}

func shellIn(dir, script string) Spec {
	spec := shell(script)
	spec.Dir = dir
	return spec
}

func wantFailure(t *testing.T, err error, cause Cause, message string) Failure {
	t.Helper()
	failure, ok := errors.AsType[*Failure](err)
	if !ok || failure.Cause != cause || !strings.Contains(failure.Message, message) {
		t.Fatalf("got %#v, want a %s failure with %q", err, cause, message)
	}
	return *failure
}

func eventually(t *testing.T, what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(2 * time.Millisecond) {
		if time.Since(began) > 20*time.Second {
			t.Fatalf("never happened: %s", what)
		}
	}
}

// numbers waits for a file to hold count numbers.
func numbers(t *testing.T, dir, name string, count int) (all []int64) {
	t.Helper()
	eventually(t, "a child writes "+name, func() bool {
		data, _ := os.ReadFile(filepath.Join(dir, name))
		all = nil
		for word := range strings.FieldsSeq(string(data)) {
			all = append(all, number([]byte(word)))
		}
		return len(all) >= count
	})
	return all
}

func alive(pid int64) bool {
	p, ok := readProcess(int(pid))
	return ok && !p.dying()
}

func wantGone(t *testing.T, pids ...int64) {
	t.Helper()
	for _, pid := range pids {
		eventually(t, fmt.Sprint("the end of process ", pid), func() bool { return !alive(pid) })
	}
}

func need(t *testing.T, program string) {
	t.Helper()
	if _, err := exec.LookPath(program); err != nil && os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip(err)
	}
}
