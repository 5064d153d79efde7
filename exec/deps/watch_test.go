package deps

import (
	"errors"
	"slices"
	"testing"

	"github.com/assay/assay/exec"
)

func TestWrittenFileIsNoInput(t *testing.T) {
	for name, content := range map[string]files{"new": {"in": "1"}, "left from before": {"in": "1", "out": "old"}} {
		t.Run(name, func(t *testing.T) {
			p := newProbe(t, "p in --to=out", Options{}, content)
			p.writing(files{"out": "first"})
			p.want(false, "first run")
			p.want(true, "second run")
			p.remove("out")
			p.want(true, "output removed")
			p.write(files{"in": "2"})
			p.writing(files{"out": "second"})
			p.want(false, "input edited")
			p.want(true, "output written anew")
			p.write(files{"out": "by hand"})
			p.want(false, "output edited")
			p.want(true, "output written over the edit")
		})
	}
}

func TestWhatOneLineWritesIsAnInputOfAnother(t *testing.T) {
	p := newProbe(t, "make-it out", Options{}, nil)
	p.writing(files{"out": "1"})
	p.run()
	p.line, p.work = "read-it out", nil
	if p.run(); p.names(exec.OnDisk) != "out" {
		t.Errorf("got %v", p.names(exec.OnDisk))
	}
}

func TestNoteOfAnotherUseAddsNoFile(t *testing.T) {
	p := newProbe(t, "cc -o prog p.c", Options{Build: true}, files{"p.c": "", "prog": "old"})
	p.run()
	p.opts = Options{} // as on a node, which watches a build without asking for its key
	p.writing(files{"prog": "new"})
	p.run()
	p.opts = Options{Build: true}
	p.want(true, "after the other use")
}

func TestFailedWorkIsNoted(t *testing.T) {
	p := newProbe(t, "p out", Options{}, nil)
	p.work = func(*exec.Job) error {
		p.write(files{"out": "half"})
		return errors.New("boom")
	}
	if _, err := p.try(); err == nil {
		t.Fatal("the error was lost")
	}
	if p.work = nil; p.run().Cached || p.names(exec.OnDisk) != "" {
		t.Errorf("got %v", p.names(exec.OnDisk))
	}
}

func TestInputSavedDuringARunIsAMiss(t *testing.T) {
	for _, name := range []string{"a.py", "stdin", "declared", "data"} {
		p := newProbe(t, "python3 a.py data < stdin", Options{Inputs: []string{"declared"}}, files{"a.py": "", "stdin": "", "declared": "", "data": ""})
		p.writing(files{name: "edited"})
		p.run()
		p.want(false, "after saving "+name)
	}
}

func TestFileThatChangesInEveryRunBecomesAnOutput(t *testing.T) {
	p := newProbe(t, "p out", Options{}, files{"out": "old"})
	p.writing(files{"out": "first"})
	p.want(false, "first run")
	p.writing(files{"out": "second"})
	p.want(false, "while a person may have saved it")
	p.want(true, "once it has changed in two runs")
}

func TestProductsOfABuild(t *testing.T) {
	p := newProbe(t, "./prog table in", Options{Built: []string{"make"}}, files{"in": "1"})
	p.writing(files{"prog": elf, "table": "t"})
	first := p.run()
	p.want(true, "beside the products")
	quiet := func(when string) {
		if why := p.replay(first); why != nil {
			t.Errorf("a replay %s: %v", when, why)
		}
	}
	quiet("beside the cache")
	p.remove(".assay")
	quiet("beside the products")
	p.remove("table")
	first = p.run() // with the program there already
	p.remove(".assay", "prog", "table")
	quiet("in a clone")
	p.write(files{"in": "2"})
	if why := p.replay(first); !slices.Equal(why, []string{"in changed"}) {
		t.Errorf("a replay after an edit: %v", why)
	}
}

func TestReplayNoticesANewMatch(t *testing.T) {
	p := newProbe(t, "cat *.csv", Options{}, files{"a.csv": ""})
	first := p.run()
	p.write(files{"b.csv": ""})
	if why := p.replay(first); !slices.Equal(why, []string{"b.csv is new"}) {
		t.Errorf("got %v", why)
	}
}
