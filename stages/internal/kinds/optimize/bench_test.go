package optimize_test

import (
	"os"
	osexec "os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/proc"
)

// command builds assay, writes a study, and returns what runs it afresh.
func command(b *testing.B, study string) proc.Spec {
	dir := b.TempDir()
	assay := filepath.Join(dir, "assay.exe")
	if out, err := osexec.CommandContext(b.Context(), "go", "build", "-o", assay, "../../../../cmd/assay").CombinedOutput(); err != nil {
		b.Fatalf("%v: %s", err, out)
	}
	if err := os.WriteFile(filepath.Join(dir, "study.md"), []byte(study), 0o666); err != nil {
		b.Fatal(err)
	}
	return proc.Spec{Argv: []string{assay, "run", "study.md", "--force", "--quiet"}, Dir: dir, Env: []string{"ASSAY_CACHE=" + filepath.Join(dir, "cache")}}
}

func timed(b *testing.B, spec proc.Spec, flags ...string) time.Duration {
	spec.Argv = append(spec.Argv, flags...)
	outcome, err := proc.Run(b.Context(), spec, proc.Limits{}, nil)
	if err != nil {
		b.Fatal(err)
	}
	return outcome.Elapsed
}

const six = `optimizer = ["random-search", "hill-climbing", "simulated-annealing", "differential-evolution", "nelder-mead", "cma-es"]`

// BenchmarkJobs compares the whole command under --jobs 1 and --jobs 2. The
// target for x-faster is at least 1.7.
func BenchmarkJobs(b *testing.B) {
	spec := command(b, stage("suite = 'bbob_standard'\nn_seeds = 1\nbudget_iter = 20000\n"+six))
	var one, two time.Duration
	for b.Loop() {
		one += timed(b, spec, "--jobs", "1")
		two += timed(b, spec, "--jobs", "2")
	}
	b.ReportMetric(float64(one)/float64(two), "x-faster")
}

// BenchmarkTenMillion gives the peak RSS of a trial that keeps each of ten
// million evaluations. The target is under 300 MB.
func BenchmarkTenMillion(b *testing.B) {
	spec := command(b, stage("functions = ['sphere']\nbudget_iter = 10_000_000\ntrace = 'all'\noptimizer = ['random-search']")+fence("toml stage=rank", ""))
	var peak int64
	for b.Loop() {
		_, usage, err := proc.Profile(b.Context(), spec, proc.Limits{})
		if err != nil || usage.Unavailable != "" {
			b.Fatal(err, usage.Unavailable)
		}
		peak = max(peak, usage.Peak)
	}
	b.ReportMetric(float64(peak)/unit.MB, "MB-RSS")
}

// BenchmarkReportSize gives the size of the HTML report of bbob_standard with
// six optimizers. The target is under 2 MB.
func BenchmarkReportSize(b *testing.B) {
	spec := command(b, stage("suite = 'bbob_standard'\n"+six)+
		fence("toml stage=rank", "precision = [1, 0.01, 1e-6]\nshow_ci = true")+fence("toml stage=select", ""))
	for b.Loop() {
		timed(b, spec, "--jobs", "2")
	}
	report, err := os.Stat(filepath.Join(spec.Dir, "study.report.html"))
	if err != nil {
		b.Fatal(err)
	}
	b.ReportMetric(float64(report.Size())/unit.MB, "MB-HTML")
}
