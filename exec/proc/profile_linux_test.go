package proc

import (
	"bytes"
	"fmt"
	"slices"
	"syscall"
	"testing"
	"time"
)

func profile(t *testing.T, spec Spec) Usage {
	t.Helper()
	_, usage, err := Profile(t.Context(), spec, Limits{Timeout: time.Minute})
	if err != nil {
		t.Fatal(err)
	}
	wantSamples(t, usage)
	return usage
}

func wantSamples(t *testing.T, u Usage) {
	t.Helper()
	if u.Unavailable != "" || len(u.Samples) == 0 || len(u.Samples) > maxSamples {
		t.Fatalf("%d samples, unavailable: %q", len(u.Samples), u.Unavailable)
	}
	for i, s := range u.Samples {
		if s.At != time.Duration(i+1)*u.Samples[0].At || s.RSS <= 0 || s.RSS > u.Peak {
			t.Fatalf("sample %d is %+v, the first %+v, the peak %d", i, s, u.Samples[0], u.Peak)
		}
	}
}

// wantPeak allows 2% or 1 MB.
func wantPeak(t *testing.T, u Usage, truth int64) {
	t.Helper()
	t.Logf("peak %.2f MB, truth %.2f MB", float64(u.Peak)/mb, float64(truth)/mb)
	if slack := max(truth/50, mb); u.Peak < truth-slack || u.Peak > truth+slack {
		t.Error("the peak is wrong")
	}
}

func largeParent(t *testing.T) {
	ballast := touch(300 * mb)
	t.Cleanup(func() { _ = syscall.Munmap(ballast) })
}

func TestPeakIgnoresTheParentAndEarlierRuns(t *testing.T) {
	largeParent(t)
	for _, size := range []int64{5, 200, 5} {
		dir := t.TempDir()
		usage := profile(t, act(fmt.Sprint("hold=", size), "truth="+dir+"/truth"))
		wantPeak(t, usage, numbers(t, dir, "truth", 1)[0])
		if usage.Peak < size*mb || usage.Floor != 0 {
			t.Errorf("touched %d MB, got peak %d, floor %d", size, usage.Peak, usage.Floor)
		}
	}
	if usage := profile(t, Spec{Argv: []string{"true"}}); usage.Peak > 3*mb {
		t.Errorf("true read %d bytes", usage.Peak)
	}
}

// Each child reports its size before any spike, and so does the shell that
// waits for them.
func TestPeakOfATree(t *testing.T) {
	sum := func(marks []int64) (total int64) {
		for _, m := range marks {
			total += m
		}
		return total
	}
	const shellMark = "; while read k v u; do [ $k != VmHWM: ] || echo $((v*1024)) >sh; done </proc/$$/status"
	for _, c := range []struct {
		name, script string
		spike        int64
		combine      func([]int64) int64
	}{
		{"spike", "$ACT truth=t spike=80 sleep=20", 80, sum},
		{"consecutive", "$ACT hold=60 truth=t; $ACT hold=90 truth=t; $ACT hold=30 truth=t", 0, slices.Max[[]int64]},
		{"exit of a thread", "$ACT truth=t spike=70 thread=exit=0", 70, sum},
		{"spike beside a holder", "mkfifo f; $ACT hold=100 truth=t say=go hear <f | $ACT hear truth=t spike=50 >f", 50, sum},
		{"pipeline", "mkfifo f; $ACT hold=60 truth=t say=go hear <f | $ACT hold=40 hear truth=t >f", 0, sum},
	} {
		t.Run(c.name, func(t *testing.T) {
			dir := t.TempDir()
			usage := profile(t, shellIn(dir, c.script+shellMark))
			wantPeak(t, usage, c.spike*mb+c.combine(numbers(t, dir, "t", 1))+numbers(t, dir, "sh", 1)[0])
		})
	}
}

func wantBetween(t *testing.T, u Usage, least, most int64) {
	t.Helper()
	if u.Peak < least || u.Peak > most {
		t.Errorf("peak %.1f MB, want %d to %d MB", float64(u.Peak)/mb, least/mb, most/mb)
	}
}

func TestPeakAcrossExec(t *testing.T) {
	base := profile(t, act()).Peak
	wantBetween(t, profile(t, act("thread=exec=spike=50")), 50*mb, base+52*mb)
	wantBetween(t, profile(t, act("hold=80", "sleep=100", "exec=hold=40")), 80*mb, base+82*mb)
}

func TestSharedPagesCountOnce(t *testing.T) {
	spec := act("hold=100", "spawn=30")
	wantBetween(t, profile(t, spec), 100*mb, profile(t, act("spawn=30")).Peak+103*mb)
	if _, err := Run(t.Context(), spec, Limits{Memory: 170 * mb}, nil); err != nil {
		t.Errorf("vfork: %v", err)
	}
}

func TestForkCountsItsOwnPages(t *testing.T) {
	need(t, "python3")
	var python bytes.Buffer
	must(Run(t.Context(), Spec{Argv: []string{"python3", "-c", "import sys; print(sys.executable, end='')"}}, Limits{}, &python))
	script := func(parent, child int) Spec {
		return Spec{Argv: []string{python.String(), "-c", fmt.Sprintf(`
import os, threading, time
held = b"x" * (%d << 20)
if os.fork() == 0:
    thread = threading.Thread(target=lambda: b"y" * (%d << 20))
    thread.start()
    thread.join()
    time.sleep(0.05)
    os._exit(0)
os.wait()`, parent, child)}}
	}
	base := profile(t, script(0, 0)).Peak
	wantPeak(t, profile(t, script(100, 40)), base+140*mb)
	if _, err := Run(t.Context(), script(100, 0), Limits{Memory: base + 120*mb}, nil); err != nil {
		t.Error(err)
	}
}

func TestSpikeOverTheLimitFails(t *testing.T) {
	limit := profile(t, act()).Peak + 4*mb
	_, usage, err := Profile(t.Context(), act("spike=8"), Limits{Memory: limit})
	if wantFailure(t, err, Memory, "memory >"); usage.Peak <= limit {
		t.Errorf("peak %d, limit %d", usage.Peak, limit)
	}
}

func TestLauncherBoundsTheError(t *testing.T) {
	largeParent(t)
	refusePtrace(t)
	dir := t.TempDir()
	wantPeak(t, profile(t, act("spike=100", "truth="+dir+"/t")), numbers(t, dir, "t", 1)[0])
	if u := profile(t, Spec{Argv: []string{"true"}}); u.Floor == 0 || u.Floor > 64*mb || u.Peak < u.Floor || u.Peak > u.Floor+mb {
		t.Errorf("peak %d, floor %d", u.Peak, u.Floor)
	}
}

// The kernel itself refuses ptrace to a process that is already traced.
func TestProfileInsideAProfile(t *testing.T) {
	dir := t.TempDir()
	profile(t, shellIn(dir, `$ACT 'profile=exec $ACT spike=60' shutdown >out`))
	if got := numbers(t, dir, "out", 3); got[0] < 60*mb || got[1] == 0 {
		t.Errorf("peak %d, floor %d", got[0], got[1])
	}
}

func TestLedger(t *testing.T) {
	at := func(rss, mark int64) footprint { return footprint{rss: rss, own: rss, mark: mark} }
	type look = map[int]footprint
	for name, c := range map[string]struct {
		looks []look
		peak  int64
	}{
		"unseen spike adds to a holder": {[]look{{1: at(100, 100), 2: at(5, 5)}, {1: at(100, 100), 2: at(5, 55)}}, 155},
		"old spike does not":            {[]look{{2: at(5, 55)}, {1: at(100, 100), 2: at(5, 55)}}, 105},
		"handing over":                  {[]look{{1: at(100, 100), 2: at(5, 5)}, {1: at(5, 100), 2: at(100, 100)}}, 105},
		"no reading":                    {[]look{{}}, 0},
	} {
		l := newLedger()
		for _, look := range c.looks {
			l.record(look)
		}
		if u := l.usage(); u.Peak != c.peak || (u.Unavailable != "") != (c.peak == 0) {
			t.Errorf("%s: got %+v, want peak %d", name, u, c.peak)
		}
	}
}

func TestSamplesThinEvenly(t *testing.T) {
	l := newLedger()
	for at := 100 * time.Microsecond; at < time.Minute; at += 1700 * time.Microsecond {
		l.sample(Reading{At: at, RSS: int64(at)})
	}
	l.peak = int64(time.Minute)
	usage := l.usage()
	wantSamples(t, usage)
	for _, s := range usage.Samples {
		if off := s.RSS - int64(s.At); off < -1 || off > 1 {
			t.Fatalf("%+v is off the line", s)
		}
	}
	if last := usage.Samples[len(usage.Samples)-1]; len(usage.Samples) < maxSamples/2 || last.At < 59*time.Second {
		t.Errorf("%d samples, up to %v", len(usage.Samples), last.At)
	}
}
