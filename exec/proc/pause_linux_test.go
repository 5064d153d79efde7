package proc

import (
	"errors"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

func TestAStopIsNoTimeoutAndIsRepeated(t *testing.T) {
	for name, c := range map[string]struct {
		stop  syscall.Signal
		place syscall.SysProcAttr
	}{
		"Ctrl-Z":                 {syscall.SIGTSTP, syscall.SysProcAttr{Setpgid: true}},
		"Ctrl-Z without a shell": {syscall.SIGTSTP, syscall.SysProcAttr{Setsid: true}},
		"SIGSTOP":                {stop: syscall.SIGSTOP},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var out strings.Builder
			assay := exec.Command(self(), "act", `limited=setsid sh -c 'echo $$ >>pids; until [ -e go ]; do sleep 0.01; done' & wait`)
			assay.Dir, assay.Stdout, assay.SysProcAttr = t.TempDir(), &out, &c.place
			if err := assay.Start(); err != nil {
				t.Fatal(err)
			}
			defer func() { _ = assay.Process.Kill() }()
			child := int(numbers(t, assay.Dir, "pids", 1)[0])
			_ = assay.Process.Signal(c.stop)
			eventually(t, "the stop", func() bool { p, _ := readProcess(assay.Process.Pid); return p.state == 'T' })
			script(t, assay.Dir, "go", "")
			time.Sleep(1100 * time.Millisecond)
			if c.stop == syscall.SIGTSTP && !alive(int64(child)) {
				t.Error("a child ran on after Ctrl-Z")
			}
			_ = assay.Process.Signal(syscall.SIGCONT)
			if err := assay.Wait(); err != nil || strings.Count(out.String(), "ran: <nil>") < 2 || strings.Contains(out.String(), "> 1") {
				t.Errorf("%v: %s", err, &out)
			}
		})
	}
}

func TestAGapInTheHeartbeatIsAPause(t *testing.T) {
	p := pulse{last: time.Now().Add(-time.Minute).Round(0)}
	if first, second := p.beat(), p.beat(); first != 1 || second != 1 {
		t.Errorf("counted %d, then %d", first, second)
	}
}

func TestUnpausedGivesUpAndTakesExcuses(t *testing.T) {
	for excused, want := range []error{ErrRestless, nil} {
		if err := Unpaused(func() (int, error) { ownPulse().skip(); return excused, nil }); !errors.Is(err, want) {
			t.Errorf("with %d excused, got %v", excused, err)
		}
	}
}

func TestAPauseRenewsAWorkersTime(t *testing.T) {
	w := filter(t, "sleep 0.6; echo ok; sleep 60")
	time.AfterFunc(100*time.Millisecond, ownPulse().skip)
	if _, err := w.ReadLine(Limits{Timeout: 500 * time.Millisecond}); err != nil {
		t.Error(err)
	}
}
