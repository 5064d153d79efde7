package proc

import "testing"

func TestADaemonIsALeftover(t *testing.T) {
	const daemon = `sh -c 'echo $$ >pid; exec sleep 60' </dev/null >/dev/null 2>&1 &`
	for name, line := range map[string]string{
		"setsid": "setsid " + daemon, "no environment": "env -i setsid " + daemon, "forked twice": "(env -i setsid -f " + daemon + ");",
	} {
		for _, way := range []string{"run", "profile"} {
			t.Run(name+"/"+way, func(t *testing.T) {
				dir := t.TempDir()
				filter(t, "sleep 60").Pause()
				wantFailure(t, starters[way](t, shellIn(dir, line+" until [ -s pid ]; do :; done")), Leftover, "left a process")
				if p, ok := readProcess(int(numbers(t, dir, "pid", 1)[0])); ok {
					t.Errorf("%+v remains", p)
				}
			})
		}
	}
}

func TestADaemonIsNotBlamedOnAnother(t *testing.T) {
	dir, innocent := t.TempDir(), make(chan error)
	go func() {
		innocent <- starters["run"](t, shellIn(dir, "echo 1 >began; until [ -s pid ]; do sleep 0.01; done"))
	}()
	numbers(t, dir, "began", 1)
	guilty := make(chan error)
	go func() {
		guilty <- starters["run"](t, shellIn(dir, `(setsid sh -c 'sleep 0.05; echo $$ >pid; exec sleep 60' &); until [ -e go ]; do sleep 0.01; done`))
	}()
	if err := <-innocent; err != nil {
		t.Error(err)
	}
	script(t, dir, "go", "")
	wantFailure(t, <-guilty, Leftover, "sleep")
}
