package slurm

import (
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
)

// A folder holds one batch. For the whole batch it has the manifest, the script and
// the program; for each task N, these:
//
//	N.parcels  its work
//	N.done     a byte for each parcel that is stored; it does them in order
//	N.error    the failure of a parcel, which is not worth another try
//	N.log      what its last try printed
type folder string

const (
	manifestFile = "order.json"
	scriptFile   = "task.sh"
	programFile  = "assay"
)

// A manifest is what a task needs to plan the study as the submitting run did.
type manifest struct {
	Study     string   `json:"study"` // absolute
	Text      string   `json:"text"`
	Overrides []string `json:"overrides"`
	Stage     string   `json:"stage"`
	Cache     string   `json:"cache"`
	Code      code     `json:"code"`
	Cluster   cluster  `json:"cluster"`
}

// A failure is an error on its way from a task.
type failure struct {
	Message string     `json:"message"`
	Faults  doc.Faults `json:"faults"`
}

func (f folder) path(name string) string { return filepath.Join(string(f), name) }

func (f folder) file(task int, kind string) string { return f.path(strconv.Itoa(task) + "." + kind) }

func (f folder) jobName() string { return "assay-" + filepath.Base(string(f)) }

// share returns the indexes of a task's parcels. They are dealt in turn, since
// neighbours tend to cost alike.
func share(task, tasks, parcels int) []int {
	var indexes []int
	for i := task; i < parcels; i += tasks {
		indexes = append(indexes, i)
	}
	return indexes
}

func newFolder(parent string, job *exec.Job, parcels []exec.Parcel, tasks int) (folder, error) {
	f := folder(filepath.Join(parent, strings.ToLower(rand.Text()[:12])))
	if err := f.fill(job, parcels, tasks); err != nil {
		_ = os.RemoveAll(string(f))
		return "", fmt.Errorf("cannot prepare the jobs: %w", err)
	}
	return f, nil
}

func (f folder) fill(job *exec.Job, parcels []exec.Parcel, tasks int) error {
	code, err := codeOf(job)
	if err != nil {
		return err
	}
	if err := os.Mkdir(string(f), 0o777); err != nil {
		return err
	}
	study := job.Study
	errs := []error{
		writeJSON(f.path(manifestFile), manifest{
			filepath.Join(study.Folder, filepath.Base(study.Path)), study.Text, study.Overrides, job.Step.ID, job.Cache.Dir, code, chosenCluster(),
		}),
		os.WriteFile(f.path(scriptFile), []byte(script), 0o666),
		placeProgram(f.path(programFile)),
	}
	for task := range tasks {
		var own []exec.Parcel
		for _, i := range share(task, tasks, len(parcels)) {
			own = append(own, parcels[i])
		}
		errs = append(errs, writeJSON(f.file(task, "parcels"), own))
		// These exist from the start, since NFS remembers that a file was missing.
		for _, kind := range []string{"done", "error", "log"} {
			errs = append(errs, os.WriteFile(f.file(task, kind), nil, 0o666))
		}
	}
	return errors.Join(errs...)
}

// placeProgram puts this very program where the nodes can see it.
func placeProgram(path string) error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	if self, err = filepath.EvalSymlinks(self); err != nil || os.Link(self, path) == nil {
		return err
	}
	program, err := os.ReadFile(self)
	if err != nil {
		return err
	}
	return os.WriteFile(path, program, 0o777)
}

func writeJSON[T any](path string, v T) error {
	data, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o666)
}

func readJSON[T any](path string) (T, error) {
	var v T
	data, err := os.ReadFile(path)
	if err != nil {
		return v, err
	}
	return v, json.Unmarshal(data, &v)
}

// done returns how many parcels a task has stored. It opens the file, which on
// NFS, unlike asking for its size, gives the latest.
func (f folder) done(task int) int {
	marks, _ := os.ReadFile(f.file(task, "done"))
	return len(marks)
}

// markDone raises that number to n.
func (f folder) markDone(task, n int) error {
	file, err := os.OpenFile(f.file(task, "done"), os.O_WRONLY, 0)
	if err != nil {
		return err
	}
	_, err = file.WriteString(strings.Repeat(".", n))
	return errors.Join(err, file.Close())
}

func (f folder) markFailed(task int, err error) error {
	fail := failure{Message: err.Error()}
	if fault, ok := errors.AsType[doc.Fault](err); ok {
		fail.Faults = doc.Faults{fault}
	}
	if faults, ok := errors.AsType[doc.Faults](err); ok {
		fail.Faults = faults
	}
	return writeJSON(f.file(task, "error"), fail)
}

// failure returns the error that a task has left, or nil.
func (f folder) failure(task int, study *doc.Study) error {
	fail, _ := readJSON[failure](f.file(task, "error")) // empty, or still being written
	for i, fault := range fail.Faults {
		if fault.File == filepath.Join(study.Folder, filepath.Base(study.Path)) {
			fail.Faults[i].File = study.Path
		}
	}
	switch {
	case len(fail.Faults) > 0:
		return fail.Faults
	case fail.Message != "":
		return errors.New(fail.Message)
	}
	return nil
}

// logTail returns the end of what a task printed.
func (f folder) logTail(task int) string {
	const keep = 2000
	log, _ := os.ReadFile(f.file(task, "log"))
	return strings.TrimSpace(strings.ToValidUTF8(string(log[max(0, len(log)-keep):]), ""))
}
