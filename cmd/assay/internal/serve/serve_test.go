//go:build unix

package serve

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/proc"
)

func TestMain(m *testing.M) {
	code := m.Run()
	proc.Shutdown()
	os.Exit(code)
}

// gated is a study whose second stage logs its process and waits for a file.
// It spells that name so that it is not taken for a dependency.
func gated() map[string]string {
	return map[string]string{
		"study.md": "# Gated\n\nSome prose, and {{ @table }}.\n\n" +
			stage("run id=first", `command = 'echo ran >> first.log'`) +
			stage("run", `command = "sh slow.sh"`+"\noutput = \"csv\"") + stage("table", `caption = "Rows"`),
		"slow.sh": `echo $$ >> start.log
until [ -e ga"$(echo te)" ]; do sleep 0.05; done
printf 'word\nfini%s\n' shed
`,
	}
}

func alive(pid string) bool {
	n, _ := strconv.Atoi(pid)
	return syscall.Kill(n, 0) == nil
}

func TestOnlyTheReportIsServed(t *testing.T) {
	s := newSite(t, map[string]string{"study.md": stage("run", `command = "echo hello"`)})
	if !strings.HasPrefix(s.url, "http://127.0.0.1:") {
		t.Errorf("listening at %s", s.url)
	}
	for _, c := range []struct {
		method, path, host string
		want               int
	}{
		{"GET", "", "", http.StatusOK},
		{"HEAD", "events", "localhost:9", http.StatusOK},
		{"GET", "", "foreign.example", http.StatusForbidden},
		{"GET", "events", "localhost.foreign.example:80", http.StatusForbidden},
		{"POST", "", "", http.StatusMethodNotAllowed},
		{"GET", "study.md", "", http.StatusNotFound},
		{"GET", "../study/study.md", "", http.StatusNotFound},
		{"GET", ".assay/lock", "", http.StatusNotFound},
	} {
		if got, _ := s.request(c.method, c.path, c.host); got != c.want {
			t.Errorf("%+v: got %d", c, got)
		}
	}
}

func TestAnotherRunIsShown(t *testing.T) {
	s := newSite(t, map[string]string{"study.md": stage("run", `command = "echo run$$$$"`)})
	s.await("the first result", func(state) bool { return regexp.MustCompile(`run\d`).MatchString(s.page()) })
	plan, err := pipeline.Open(s.path("study.md"), nil)
	s.check(err)
	rec, err := pipeline.Run(t.Context(), plan, exec.Options{Force: true})
	s.check(err)
	s.awaitText(regexp.MustCompile(`run\d+`).FindString(string(rec.Results[0].Output)))
}

func TestEvidenceIsLeftOut(t *testing.T) {
	s := newSite(t, map[string]string{"study.md": "```toml config\nsizes = [1]\nbudget = '50ms'\n```\n\n" +
		stage("propose", `candidate = [{name = "a", command = "true"}, {name = "b", command = "true"}]`) +
		stage("benchmark", "") + stage("compare", "") + stage("run", `command = "printf 'fini%s' shed"`)})
	s.awaitText("finished")
	for _, text := range []string{"data-assay-evidence", "data-assay-samples", "part of this page"} {
		if strings.Contains(s.page(), text) {
			t.Errorf("the page has %q", text)
		}
	}
}

func TestEditsThatLeaveTheWorkAlone(t *testing.T) {
	s := newSite(t, gated())
	s.awaitLines("start.log", 1)
	for i := range 3 {
		text := fmt.Sprintf("prose %d", i)
		s.edit("prose", text)
		s.awaitText(text)
	}
	s.edit(`caption = "Rows"`, `caption = "Rows`)
	s.awaitError("study.md:")
	if !strings.Contains(s.page(), "prose 2") {
		t.Error("an error took the last good report away")
	}
	s.edit(`caption = "Rows`, `caption = "Words"`)
	s.await("no error", func(now state) bool { return now.Error == "" && strings.HasPrefix(now.Activity, "run") })
	// A file that was saved while the command sought it would rightly start it again.
	if err := os.Mkdir(filepath.Join(s.dir, "gate"), 0o777); err != nil {
		t.Fatal(err)
	}
	s.awaitText("finished")
	if starts := s.awaitLines("start.log", 1); len(starts) != 1 {
		t.Errorf("the command started %d times", len(starts))
	}
}

func TestEditsThatRestartTheWork(t *testing.T) {
	s := newSite(t, gated())
	s.awaitLines("start.log", 1)
	s.edit("sh slow.sh", "sh slow.sh again")
	for n := 2; n < 8; n++ { // more than a command's own writes may cause
		if starts := s.awaitLines("start.log", n); alive(starts[n-2]) {
			t.Errorf("run %d outlived its restart", n-1)
		}
		s.save("slow.sh", s.read("slow.sh")+"true\n")
	}
	starts := s.awaitLines("start.log", 8)
	if s.stop(); alive(starts[7]) {
		t.Error("a child outlived the server")
	}
	if got := s.read("first.log"); got != "ran\n" {
		t.Errorf("the finished stage logged %q", got)
	}
}

func TestTheLastReportStays(t *testing.T) {
	files := gated()
	files["gate"] = ""
	s := newSite(t, files)
	expect := func(old bool, text string) {
		t.Helper()
		s.await(text, func(state) bool {
			page := s.page()
			return strings.Contains(page, text) && strings.Contains(page, "Old report.") == old && strings.Contains(page, "<title>(old)") == old
		})
	}
	expect(false, "finished")

	s.check(os.Remove(s.path("gate")))
	s.save("slow.sh", strings.Replace(files["slow.sh"], "shed", "cky", 1))
	expect(true, "finished")
	s.edit("Some prose", "New prose")
	expect(true, "New prose")
	s.save("slow.sh", "echo boom >&2; exit 3\n")
	s.awaitError("boom")
	if page := s.page(); !strings.Contains(page, "finished") || !strings.Contains(page, "Old report.") {
		t.Error("a failure took the last report, or its mark, away")
	}

	s.save("slow.sh", "echo word; echo mended\n")
	expect(false, "mended")
	s.edit("stage=table", "stage=nonsense")
	expect(true, "mended")
	s.edit("stage=nonsense", "stage=table")
	expect(false, "mended")
}

func TestDependenciesAreWatched(t *testing.T) {
	s := newSite(t, map[string]string{
		"study.md":         stage("run", "command = \"cat ../outside/a.txt $(find data -name '*.txt')\"\ninputs = [\"data/**/*.txt\"]"),
		"../outside/a.txt": "apple\n",
	})
	s.awaitError("matches no file")
	s.save("data/deep/b.txt", "banana\n")
	s.awaitText("banana")
	s.save("data/deep/er/c.txt", "cherry\n")
	s.awaitText("cherry")
	s.save("../outside/a.txt", "apricot\n")
	s.awaitText("apricot")
}

func TestFailureWaitsForAnEdit(t *testing.T) {
	s := newSite(t, map[string]string{
		"study.md": stage("run", `command = "sh job.sh"`),
		"job.sh":   "echo x >> tries.log; echo boom >&2; exit 3\n",
	})
	s.awaitError("boom")
	s.save("job.sh", "echo x >> tries.log; echo mended\n")
	s.awaitText("mended")
	if tries := s.awaitLines("tries.log", 2); len(tries) != 2 {
		t.Errorf("%d tries, want 2", len(tries))
	}
}

func TestCommandsThatWriteFiles(t *testing.T) {
	t.Run("an output", func(t *testing.T) {
		s := newSite(t, map[string]string{
			"study.md": stage("run", `command = "sh job.sh out.txt"`),
			"job.sh":   "echo $$ >> tries.log; echo $$ > $1; sleep 0.5; echo scribbled\n",
		})
		s.awaitText("scribbled")
		if tries := s.awaitLines("tries.log", 1); len(tries) != 1 {
			t.Errorf("%d tries, want 1", len(tries))
		}
	})
	t.Run("its own input", func(t *testing.T) {
		s := newSite(t, map[string]string{
			"study.md": stage("run", "command = \"sh job.sh\"\ninputs = [\"in.txt\"]"),
			"job.sh":   "echo x >> in.txt; sleep 0.1\n",
			"in.txt":   "x\n",
		})
		s.awaitError("keeps changing a file")
	})
}

// BenchmarkProseEdit times from a save until the new page has been fetched,
// while a stage is running. The target is 200 ms.
func BenchmarkProseEdit(b *testing.B) {
	files := gated()
	commands, err := os.ReadFile("../../../../templates/starters/commands.md")
	if err != nil {
		b.Fatal(err)
	}
	files["study.md"] = string(commands) + "\nEdit 0.\n\n" + stage("run", `command = "sh slow.sh"`+"\ntimeout = \"1h\"")
	s := newSite(b, files)
	s.awaitLines("start.log", 1)
	for i := 0; b.Loop(); i++ {
		text := fmt.Sprintf("Edit %d.", i+1)
		s.edit(fmt.Sprintf("Edit %d.", i), text)
		s.awaitText(text)
	}
}
