//go:build unix

package protocol_test

import (
	"bufio"
	"encoding/json"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/templates"
	"github.com/assay/assay/templates/internal/goworker"
	"github.com/assay/assay/templates/protocol"
)

// Each worker has the functions of the manual's: numbers makes a list, and loop sums it.

const pythonStudy = `
def numbers(n, distribution, r): return [r.randrange(100) for _ in range(n)]
def loop(data): return sum(data)
`

func sum(list []int) (total int) {
	for _, n := range list {
		total += n
	}
	return total
}

// TestMain makes the test's own program the Go worker, when it is started as one.
func TestMain(m *testing.M) {
	if os.Getenv("ASSAY_CHANNEL") == "" {
		os.Exit(m.Run())
	}
	goworker.Register("numbers", func(n int, _ string, r *rand.Rand) []int {
		list := make([]int, n)
		for i := range list {
			list[i] = r.IntN(100)
		}
		return list
	})
	s := new(goworker.Slot[struct{}, []int, struct{}, int])
	s.Bind("loop", func() {
		for range s.Calls {
			s.Out = sum(s.In)
		}
	}, func() {
		for _, in := range s.Copies {
			s.Out = sum(in)
		}
	}, nil)
	goworker.Serve()
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func need(t *testing.T, argv ...string) {
	t.Helper()
	if err := exec.Command(argv[0], argv[1:]...).Run(); err != nil && os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
		t.Fatal(argv, err)
	} else if err != nil {
		t.Skip(argv, err)
	}
}

func TestConformance(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds and starts each worker")
	}
	t.Run("Go", func(t *testing.T) { conform(t, os.Args[0]) })
	t.Run("Python", func(t *testing.T) {
		need(t, "python3", "--version")
		dir := t.TempDir()
		must(t, os.CopyFS(dir, templates.Python()))
		blocks, _ := json.Marshal([][2]string{{"study.md", pythonStudy}})
		must(t, os.WriteFile(filepath.Join(dir, "study.json"), []byte(`{"path":"study.md","blocks":`+string(blocks)+"}"), 0o666))
		conform(t, "python3", filepath.Join(dir, "assay_worker.py"))
	})
	t.Run("Perl", func(t *testing.T) {
		need(t, "perl", "-MJSON::PP", "-MTime::HiRes", "-e1")
		manual, err := os.ReadFile("../../doc/manual/worker-protocol.md")
		must(t, err)
		_, code, _ := strings.Cut(string(manual), "```perl source file=worker.pl\n")
		code, _, _ = strings.Cut(code, "```")
		conform(t, "perl", "-e", code)
	})
}

// start returns a function that puts a request to a new worker, and fails the
// test unless the reply is whole. The worker must exit when the channel closes.
func start(t *testing.T, argv []string) func(protocol.Request) protocol.Reply {
	theirRequests, requests, err := os.Pipe()
	must(t, err)
	replies, theirReplies, err := os.Pipe()
	must(t, err)
	cmd := exec.Command(argv[0], argv[1:]...)
	cmd.Env = append(os.Environ(), "ASSAY_CHANNEL=3,4", "ASSAY_LAYOUT=1")
	cmd.ExtraFiles, cmd.Stderr = []*os.File{theirRequests, theirReplies}, os.Stderr
	must(t, cmd.Start())
	must(t, theirRequests.Close())
	must(t, theirReplies.Close())
	hung, in := time.AfterFunc(time.Minute, func() { _ = cmd.Process.Kill() }), bufio.NewReader(replies)
	t.Cleanup(func() {
		defer hung.Stop()
		defer replies.Close()
		must(t, requests.Close())
		if rest, _ := io.ReadAll(in); len(rest) > 0 {
			t.Errorf("it wrote %q unasked", rest)
		}
		must(t, cmd.Wait())
	})
	return func(req protocol.Request) protocol.Reply {
		t.Helper()
		must(t, json.NewEncoder(requests).Encode(req))
		_, err := requests.Write(req.Data)
		must(t, err)
		line, err := in.ReadBytes('\n')
		must(t, err)
		rep, ok := protocol.ParseReply(line)
		if !ok || rep.Error+rep.Fault+rep.Lacks(req.Op) != "" {
			t.Fatalf("the reply to %s is %s", req.Op, line)
		}
		if rep.Bytes > 0 {
			rep.Data = make([]byte, rep.Bytes)
			_, err = io.ReadFull(in, rep.Data)
			must(t, err)
		}
		return rep
	}
}

func conform(t *testing.T, argv ...string) {
	type request = protocol.Request
	ask := start(t, argv)
	if rep := ask(request{Op: "of a later release", Payload: protocol.Carry(protocol.Value{Kind: protocol.Binary, Data: []byte("\n\xff")})}); !reflect.DeepEqual(rep, protocol.Reply{}) {
		t.Errorf("an unknown request got %+v", rep)
	}
	ask(request{Op: "fits", Func: "numbers", Role: protocol.Generator})

	generate := func(ask func(request) protocol.Reply, size int, seed uint32) (list []int) {
		ask(request{Op: "generate", Func: "numbers", Size: size, Distribution: "random", Seed: seed})
		if must(t, json.Unmarshal(ask(request{Op: "input"}).Data, &list)); len(list) != size {
			t.Errorf("size %d gave %v", size, list)
		}
		return list
	}
	generate(ask, 0, 0) // both members are left out
	other, list := generate(ask, 50, 1), generate(ask, 50, 1<<31-1)
	if again := generate(start(t, argv), 50, 1<<31-1); !reflect.DeepEqual(list, again) || reflect.DeepEqual(list, other) {
		t.Errorf("one seed gave %v and %v, and another %v", list, again, other)
	}

	timeRound := func(copies bool, want int) {
		ask(request{Op: "prepare", Name: "loop", Func: "loop", Copy: copies})
		for _, calls := range []int{1, 20} {
			if rep := ask(request{Op: "time", Calls: calls}); rep.Calls > calls || calls > 1 && rep.NS == 0 {
				t.Errorf("asked for %d calls, it made %d in %g ns", calls, rep.Calls, rep.NS)
			}
		}
		var got int
		rep := ask(request{Op: "answer"})
		if must(t, json.Unmarshal(rep.Data, &got)); rep.Kind != protocol.JSON || got != want {
			t.Errorf("the answer is %s %s, want %d", rep.Kind, rep.Data, want)
		}
		if ask(request{Op: "spoiled"}).Spoiled {
			t.Error("summing spoiled the input")
		}
	}
	timeRound(false, sum(list))
	conformFresh(t, ask, func(seed uint32) []int { return generate(ask, 50, seed) })
	long := "[" + strings.Repeat("1,\n", 30_000) + "7]" // more than a pipe holds
	ask(request{Op: "load", Payload: protocol.Carry(protocol.Value{Kind: protocol.JSON, Data: []byte(long)})})
	timeRound(true, 30_007)
	for _, op := range []string{"collect", "once", "heap"} {
		ask(request{Op: op})
	}
}

// conformFresh holds a worker to what it says of fresh inputs. The last call's answer shows which input that had.
func conformFresh(t *testing.T, ask func(protocol.Request) protocol.Reply, generate func(seed uint32) []int) {
	type request = protocol.Request
	answers := func(want []int) {
		t.Helper()
		var got int
		must(t, json.Unmarshal(ask(request{Op: "answer"}).Data, &got))
		if got != sum(want) {
			t.Errorf("the last answer is %d, want %d", got, sum(want))
		}
	}
	const first, calls = 1<<31 - 1000, 1500 // more than a chunk, and past the last seed
	last := generate(protocol.NthSeed(first, calls-1))
	generate(7)
	can := ask(request{Op: "prepare", Name: "loop", Func: "loop"})
	if !can.Fresh {
		t.Fatal("it draws no inputs")
	}
	rep := ask(request{Op: "time", Calls: calls, Fresh: true, Func: "numbers", Size: 50, Distribution: "random", Seed: first, Each: true})
	if rep.Calls != calls || rep.Each != nil && len(rep.Each) != calls {
		t.Errorf("asked for %d calls, it made %d and timed %d singly", calls, rep.Calls, len(rep.Each))
	}
	answers(last)
	if !can.Queues {
		return
	}
	var queued [][]int
	for seed := range uint32(3) {
		queued = append(queued, generate(seed))
		ask(request{Op: "queue"})
	}
	ask(request{Op: "time", Calls: 2, Queued: true})
	answers(queued[1])
	ask(request{Op: "time", Calls: 1, Queued: true})
	answers(queued[2])
}
