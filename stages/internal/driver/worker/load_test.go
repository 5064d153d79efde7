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
	for _, name := range []string{"Tells", "Panics", "Hangs", "Spoils"} {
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
		turn := func(name string, port int, timeout time.Duration) (drive.Outcome, error) {
			d := r.Workers(r.Builds.Tree).Loaded(r.Builds.Candidate(name), track)
			defer d.Stop()
			if err := d.Start(0, port); err != nil {
				return drive.Outcome{}, err
			}
			p := drive.Plan{Rate: 1000, Duration: 50 * time.Millisecond, Timeout: timeout}
			o, err := d.Drive(p)
			if name == "Unseen" && err == nil {
				if again, err := d.Drive(p); err != nil || again.Errors != 50 || again.Error != "seen" {
					t.Errorf("the state is not kept between turns: %+v, %v", again, err)
				}
			}
			if cpu, peak := d.Usage(); err == nil && runtime.GOOS == "linux" && (cpu <= 0 || peak < 1<<20) {
				t.Errorf("%s used %v and %d bytes", name, cpu, peak)
			}
			return o, err
		}
		if o, err := turn("Unseen", 0, time.Minute); err != nil || o.Operations != 50 || o.Errors != 0 {
			t.Errorf("the inputs do not differ: %+v, %v", o, err)
		}
		if o, err := turn("Tells", 4321, time.Minute); err != nil || o.Error != "4321 7" {
			t.Errorf("the port or the axis is not passed: %+v, %v", o, err)
		}
		for name, want := range map[string]string{"Panics": "index out of range", "Hangs": "did not return within 500ms", "Spoils": "changes its input"} {
			_, err := turn(name, 0, 500*time.Millisecond)
			if f, ok := errors.AsType[*result.Failure](err); !ok || !strings.Contains(f.Message, want) {
				t.Errorf("%s: %v", name, err)
			}
		}
	})
}
