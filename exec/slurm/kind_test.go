package slurm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	osexec "os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/deps"
)

// TestMain lets the test binary stand in for a task, and for a run to be killed.
func TestMain(m *testing.M) {
	var err error
	switch {
	case len(os.Args) == 4 && os.Args[1] == "task":
		index, _ := strconv.Atoi(os.Args[3])
		err = Task(context.Background(), os.Args[2], index, kinds())
	case len(os.Args) == 3 && os.Args[1] == "run":
		_, err = runStudy(context.Background(), os.Args[2], &Backend{})
	default:
		os.Exit(m.Run())
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(2)
	}
}

// squares is a stage whose unit N gives N*N*Factor. Files in the study's folder
// steer it: with hold-N it waits in a child process, with fail-N it fails, and
// with die-N its process ends. Each start adds "N JOB NODE" to the file "starts".
type squares struct {
	Count  int  `toml:"count"`
	Factor int  `toml:"factor"`
	Alone  bool `toml:"alone"`
	Chain  bool `toml:"chain"` // the first result spares all other units
}

func kinds() []*exec.Kind {
	return []*exec.Kind{{
		Name: "squares", Mode: exec.Units, Remote: exec.Remotely(square),
		Plan: func(d *exec.Draft) exec.Task {
			s := &squares{Factor: 1}
			exec.Settings(d, s)
			return s
		},
	}}
}

func (s *squares) Key(job *exec.Job, key *exec.Key) error {
	return deps.Find(job, "cat helper.py", deps.Options{}, key)
}

func (s *squares) Run(job *exec.Job) ([]byte, error) {
	batch := exec.Batch[int, int]{Do: square, Parallel: !s.Alone}
	for n := range s.Count {
		batch.Pieces = append(batch.Pieces, exec.Piece[int]{Label: fmt.Sprint("unit ", n), Key: cache.KeyOf([]int{n, s.Factor}), In: n})
	}
	var outs []int
	var err error
	if s.Chain {
		err = exec.Walk(job, exec.Chain[int, int]{
			Len: s.Count, Do: square, Take: func(_, out int) { outs = append(outs, out) },
			Piece: func(i int) *exec.Piece[int] {
				if len(outs) > 0 {
					return nil
				}
				return &batch.Pieces[i]
			},
		})
	} else {
		outs, err = exec.Map(job, batch)
	}
	if err != nil {
		return nil, err
	}
	return json.Marshal(outs)
}

func square(job *exec.Job, n int) (int, error) {
	path := func(name string) string { return filepath.Join(job.Study.Dir, fmt.Sprint(name, "-", n)) }
	starts, err := os.OpenFile(filepath.Join(job.Study.Dir, "starts"), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return 0, err
	}
	defer starts.Close()
	fmt.Fprintln(starts, n, os.Getenv("SLURM_ARRAY_JOB_ID")+"_"+os.Getenv("SLURM_ARRAY_TASK_ID"), os.Getenv("SLURMD_NODENAME"))
	switch {
	case exists(path("fail")):
		return 0, errors.New("boom")
	case exists(path("die")):
		fmt.Println("last words")
		os.Exit(9)
	case exists(path("hold")):
		if osexec.Command("sh", "-c", `while [ -e "$0" ]; do sleep 0.1; done`, path("hold")).Run() != nil {
			return -1, nil // as a candidate's crash is a result
		}
	}
	return n * n * job.Step.Task.(*squares).Factor, nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func runStudy(ctx context.Context, dir string, backend exec.Backend, overrides ...string) (string, error) {
	study, faults, err := doc.Load(filepath.Join(dir, "study.md"), overrides)
	if err := errors.Join(err, faults.Err()); err != nil {
		return "", err
	}
	plan, faults := exec.NewPlan(study, kinds())
	if len(faults) > 0 {
		return "", faults
	}
	results, err := exec.Run(ctx, plan, exec.Options{Cache: cache.At(filepath.Join(dir, ".assay")), Backend: backend})
	if err != nil {
		return "", err
	}
	return string(results[0].Output), nil
}

// A trial is a study in a folder of its own, for the cluster of .ci/slurm.
type trial struct {
	*testing.T
	dir string
}

func newTrial(t *testing.T, settings string, files ...string) trial {
	t.Helper()
	// Never a real cluster that the developer happens to be logged in to.
	if conf, _ := os.ReadFile(os.Getenv("SLURM_CONF")); !strings.Contains(string(conf), "ClusterName=assay\n") {
		const why = "needs the test cluster: export SLURM_CONF=$(.ci/slurm start)"
		if os.Getenv("ASSAY_TEST_REQUIRE") == "1" {
			t.Fatal(why)
		}
		t.Skip(why)
	}
	tr := trial{t, filepath.Join(t.TempDir(), `it's a "%j" $(study)\n`)}
	if err := os.Mkdir(tr.dir, 0o777); err != nil {
		t.Fatal(err)
	}
	tr.write("study.md", "```toml stage=squares\n"+settings+"\n```\n")
	for _, name := range files {
		tr.write(name, "")
	}
	return tr
}

func (t trial) write(name, text string) {
	if err := os.WriteFile(filepath.Join(t.dir, name), []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
}

func (t trial) remove(name string) {
	if err := os.Remove(filepath.Join(t.dir, name)); err != nil {
		t.Fatal(err)
	}
}

// start runs the study on the cluster. The function waits for its end.
func (t trial) start(ctx context.Context, overrides ...string) func() (string, error) {
	var out string
	var err error
	ctx, cancel := context.WithTimeout(ctx, 3*time.Minute)
	ended := make(chan struct{})
	go func() {
		defer close(ended)
		out, err = runStudy(ctx, t.dir, &Backend{}, overrides...)
	}()
	t.Cleanup(func() { cancel(); <-ended })
	return func() (string, error) { <-ended; return out, err }
}

// starts lists the jobs in which a unit was started.
func (t trial) starts(n int) (jobs []string) {
	text, _ := os.ReadFile(filepath.Join(t.dir, "starts"))
	for line := range strings.Lines(string(text)) {
		if fields := strings.Fields(line); len(fields) == 3 && fields[0] == strconv.Itoa(n) {
			jobs = append(jobs, fields[1])
		}
	}
	return jobs
}

func (t trial) await(what string, holds func() bool) {
	t.Helper()
	for began := time.Now(); !holds(); time.Sleep(50 * time.Millisecond) {
		if time.Since(began) > 2*time.Minute {
			t.Fatal("gave up waiting for " + what)
		}
	}
}

// awaitHeld waits until unit 3, the second of the first task, has started and
// unit 0 has been reported, and returns their job.
func (t trial) awaitHeld() string {
	t.await("unit 3", func() bool {
		batches, _ := os.ReadDir(filepath.Join(t.dir, ".assay", "slurm"))
		return len(t.starts(3)) == 1 && len(batches) == 1 && folder(filepath.Join(t.dir, ".assay", "slurm", batches[0].Name())).done(0) == 1
	})
	return t.starts(3)[0]
}

func (t trial) slurm(name string, args ...string) string {
	t.Helper()
	out, err := cluster("").call(t.Context(), name, args...)
	if err != nil {
		t.Fatal(err)
	}
	return out
}

// wrap puts a script in front of one of Slurm's commands, which it then calls.
func (t trial) wrap(name, script string) {
	t.Helper()
	path, err := osexec.LookPath(name)
	dir := t.TempDir()
	if err := errors.Join(err, os.WriteFile(filepath.Join(dir, name), []byte("#!/bin/sh\n"+script+"\nexec "+path+` "$@"`), 0o777)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", dir+":"+os.Getenv("PATH"))
}

func (t trial) running(job string) bool {
	return strings.Contains("\n"+t.slurm("squeue", "--noheader", "--array", "--states=running", "--format=%i"), "\n"+job+"\n")
}
