package worker_test

import (
	"errors"
	"fmt"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
	"time"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/internal/roster"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

const loaded = `
import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"sync"
	"time"
)

func Draw(_ int, _ string, r *rand.Rand) []int { return []int{r.Int()} }

func NewSeen([]int) *sync.Map { return new(sync.Map) }

func Unseen(seen *sync.Map, in []int) (int, error) {
	if _, was := seen.LoadOrStore(in[0], true); was {
		return 0, errors.New("seen")
	}
	return 0, nil
}

func Names(in []int) (int, error) { return 0, fmt.Errorf("%d", in[0]) }

func Tells(_ []int, p struct{ Writes int }) (int, error) {
	return 0, fmt.Errorf("%s %d", os.Getenv("ASSAY_PORT"), p.Writes)
}

func Panics(in []int) int { return in[1] }
func Hangs([]int) int     { time.Sleep(time.Hour); return 0 }
func Spoils(in []int) int { in[0]++; return 0 }
`

// onTrack gives a test the track of a study of those functions.
func onTrack(t *testing.T, test func(*rig.Rig, *driver.Track)) {
	probe := kind.New(kind.Spec[struct{}, struct{}]{
		Kind:  exec.Kind{Name: "probe", Mode: exec.Units, Config: []string{"sizes", "distributions", "axes", "seed", "timeout", "memory_budget"}},
		Check: func(d *exec.Draft) *struct{} { d.Need(result.Candidates); return &struct{}{} },
		Key:   build.MeasuredKey[struct{}],
		Run: func(job *exec.Job, s *struct{}) (*struct{}, error) {
			list, err := roster.Read(job)
			if err != nil {
				return nil, err
			}
			return rig.With(job, list.Proposal, nil, func(r *rig.Rig) (*struct{}, error) {
				test(r, r.Track(input.Cases(list.Proposal, job.Step.Config, true)[0], false, ""))
				return s, nil
			})
		},
	})
	text := "```toml config\nsizes = [1]\naxes = { writes = [7] }\n```\n```go source" + loaded + "```\n```toml stage=propose\ngenerator = 'Draw'\n" +
		"[[candidate]]\nname = 'Unseen'\nfunc = 'Unseen'\nsetup = 'NewSeen'\n"
	for _, name := range []string{"Names", "Tells", "Panics", "Hangs", "Spoils"} {
		text += fmt.Sprintf("[[candidate]]\nname = %q\nfunc = %[1]q\n", name)
	}
	study, faults := doc.Parse(filepath.Join(t.TempDir(), "study.md"), []byte(text+"```\n```toml stage=probe\n```\n"), nil)
	plan, more := exec.NewPlan(study, append(stages.Kinds(), probe))
	store, err := cache.Open(study.Dir)
	if err := errors.Join(err, append(faults, more...).Err()); err != nil {
		t.Fatal(err)
	}
	if _, err := exec.Run(t.Context(), plan, exec.Options{Cache: store}); err != nil {
		t.Fatal(err)
	}
}

func TestFunctionsUnderLoad(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds Go programs")
	}
	onTrack(t, func(r *rig.Rig, track *driver.Track) {
		open := drive.Plan{Rate: 1000, Duration: 50 * time.Millisecond}
		closed := drive.Plan{Clients: 2, Duration: 20 * time.Millisecond}
		var found driver.Profile
		// turns runs a round whose first plan is the warm-up, and returns the outcome of the last.
		turns := func(name string, port int, plans ...drive.Plan) (o drive.Outcome, err error) {
			d := r.Workers(r.Builds.Tree).Loaded(r.Builds.Candidate(name), track, found)
			defer d.Stop()
			if err := d.Start(0, port); err != nil {
				return o, err
			}
			for i, p := range plans {
				if o, err = d.Drive(p); err != nil {
					return o, err
				}
				if i == 0 {
					d.Warmed()
				}
			}
			if cpu, peak := d.Usage(); runtime.GOOS == "linux" && (cpu <= 0 || peak < 1<<20) {
				t.Errorf("%s used %v and %d bytes", name, cpu, peak)
			}
			return o, nil
		}
		turn := func(name string, port int, timeout time.Duration) (drive.Outcome, error) {
			p := open
			p.Timeout = timeout
			return turns(name, port, p)
		}
		for _, plans := range [][]drive.Plan{{closed, open}, {open, open, closed}, {closed, closed, open}} {
			if o, err := turns("Unseen", 0, plans...); err != nil || o.Operations == 0 || o.Errors != 0 {
				t.Errorf("an input came twice in %+v: %d of %d, %v", plans, o.Errors, o.Operations, err)
			}
		}
		one := drive.Plan{Rate: 100, Duration: 10 * time.Millisecond}
		a, errA := turns("Names", 0, one, one)
		b, errB := turns("Names", 0, open, one)
		if errA != nil || errB != nil || a.Error == "" || a.Error != b.Error {
			t.Errorf("the turn's inputs depend on the warm-up: %q and %q, %v, %v", a.Error, b.Error, errA, errB)
		}
		if o, err := turns("Spoils", 0, closed); err != nil || o.Errors != 0 {
			t.Errorf("a fresh input may be changed: %+v, %v", o, err)
		}
		if o, err := turn("Tells", 4321, time.Minute); err != nil || o.Error != "4321 7" {
			t.Errorf("the port or the axis is not passed: %+v, %v", o, err)
		}
		for name, want := range map[string]string{"Panics": "index out of range", "Hangs": "did not return within 500ms"} {
			_, err := turn(name, 0, 500*time.Millisecond)
			if f, ok := errors.AsType[*result.Failure](err); !ok || !strings.Contains(f.Message, want) {
				t.Errorf("%s: %v", name, err)
			}
		}

		track.Repeats = result.RepeatAsked
		if o, err := turns("Unseen", 0, open, open); err != nil || o.Errors != 50 || o.Error != "seen" {
			t.Errorf("the input does not repeat, or the state is not kept: %+v, %v", o, err)
		}
		if _, err := turns("Spoils", 0, open); err == nil || !strings.Contains(err.Error(), "changes its input") {
			t.Errorf("a shared input was changed: %v", err)
		}
		found.Spoils = true
		if _, err := turns("Spoils", 0, closed); err != nil {
			t.Errorf("one that is known to change its input gets no copies: %v", err)
		}
	})
}
