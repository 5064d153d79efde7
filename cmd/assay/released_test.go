package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assay/assay/cmd/assay/internal/report"
)

// TestReleased holds this program to what each release stored. A script starts among
// that release's studies, with their cache, reports and filed record, and has a copy
// of those under was/. Beside the commands of TestScripts there are:
//
//	keeps OLD NEW       every value of a JSON report is in another, at the same path
//	opens NAME          the report alone passes an audit, and is drawn again with all its values
//	served NAME STAGE   the cache serves the stage, unless its method has since been corrected
//	runs NAME           a run repeats each outdated stage, says why, and keeps the earlier report
func TestReleased(t *testing.T) {
	t.Parallel()
	for _, release := range []string{"0.1", "0.2"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			dir := filepath.Join("testdata/released", release)
			testscript.Run(t, testscript.Params{
				Dir:                 dir,
				RequireExplicitExec: true,
				Setup:               func(env *testscript.Env) error { return setUpReleased(t, env, dir) },
				Cmds: map[string]func(*testscript.TestScript, bool, []string){
					"need": need, "exits": exits, "json": jsonMatches, "replace": replace,
					"keeps": keeps, "opens": opens, "served": served, "runs": runs,
				},
			})
		})
	}
}

func setUpReleased(t *testing.T, env *testscript.Env, dir string) error {
	if err := setUpScript(t, env); err != nil {
		return err
	}
	env.Setenv("GOFLAGS", "") // it would be part of a key
	stored, err := zip.OpenReader(filepath.Join(dir, "stored.zip"))
	if err != nil {
		return err
	}
	defer stored.Close()
	for _, dir := range []string{env.WorkDir, filepath.Join(env.WorkDir, "was")} {
		if err := os.CopyFS(dir, stored); err != nil {
			return err
		}
	}
	return os.CopyFS(env.WorkDir, os.DirFS(filepath.Join(dir, "studies")))
}

func loadReport(ts *testscript.TestScript, path string) *report.Report {
	r, err := report.Load(ts.MkAbs(path))
	ts.Check(err)
	return r
}

func opens(ts *testscript.TestScript, _ bool, args []string) {
	study, stored := args[0]+".md", args[0]+".report.json"
	drawn := filepath.Join("site", filepath.Base(args[0])) + ".report."
	ts.Setenv("ASSAY_CACHE", ts.MkAbs("no cache"))
	defer ts.Setenv("ASSAY_CACHE", "")

	ts.Check(ts.Exec("assay", "audit", stored))
	ts.Check(ts.Exec("assay", "run", study, "--frozen", "-o", "site"))
	keeps(ts, false, []string{stored, drawn + "json"})
	ts.Check(ts.Exec("assay", "audit", drawn+"html"))

	// The report that is drawn again is as good a source as the released one.
	first := ts.ReadFile(drawn + "json")
	ts.Check(ts.Exec("assay", "run", study, "--frozen", "-o", "site"))
	if ts.ReadFile(drawn+"json") != first {
		ts.Fatalf("%sjson changes when it is drawn from itself", drawn)
	}
}

// ofMachine matches a cause of a miss that only says that the data was made elsewhere.
// It goes by the names of a key's parts and of a list's entries, which are stored.
var ofMachine = regexp.MustCompile(`^(this machine's |the kind of machine|the Go toolchain|the Python |GO[A-Z]+ |the program |/|\$|\d+ more )`)

func served(ts *testscript.TestScript, _ bool, args []string) {
	name, id := args[0], args[1]
	ts.Check(ts.Exec("assay", "status", name+".md"))
	line := regexp.MustCompile(`(?m)^` + id + ` +(?:cached|\w+ run +(.*?)(?: \(\d+ of .*)?)$`).FindStringSubmatch(ts.ReadFile("stdout"))
	if line == nil {
		ts.Fatalf("the status lacks %s", id)
	}
	why, outdated := line[1], loadReport(ts, "was/"+name+".report.json").Outdated(id)
	ofStudy := func(cause string) bool { return !ofMachine.MatchString(cause) }
	switch {
	case outdated != "" && why == "":
		ts.Fatalf("%s is served, though %s", id, outdated)
	case outdated != "" || why == "":
	case slices.ContainsFunc(strings.Split(why, "; "), ofStudy):
		ts.Fatalf("%s is still right, and is not served: %s", id, why)
	default:
		ts.Logf("%s was stored on another machine: %s", id, why)
	}
}

func runs(ts *testscript.TestScript, _ bool, args []string) {
	stored := args[0] + ".report.json"
	was := loadReport(ts, "was/"+stored)
	ts.Check(ts.Exec("assay", "run", args[0]+".md"))
	said, now := ts.ReadFile("stderr"), loadReport(ts, stored)
	for i, s := range was.Stages {
		why := was.Outdated(s.ID)
		if why != "" && now.Stages[i].Stamp.Time.Equal(s.Stamp.Time) {
			ts.Fatalf("%s did not run again, though %s", s.ID, why)
		}
		if !strings.Contains(said, why) {
			ts.Fatalf("the run does not say that %s", why)
		}
	}
	if corrections := now.Corrections(); corrections != nil {
		ts.Fatalf("the new report is outdated: %v", corrections)
	}
	copies, err := filepath.Glob(ts.MkAbs(".assay/reports/*/" + stored))
	ts.Check(err)
	if len(copies) != 1 || ts.ReadFile(copies[0]) != ts.ReadFile("was/"+stored) {
		ts.Fatalf("the earlier report is not kept as it was: %v", copies)
	}
}

func keeps(ts *testscript.TestScript, _ bool, args []string) {
	var was, now any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &was))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &now))
	lost := losses("", was, now)
	for _, loss := range lost[:min(len(lost), 20)] {
		ts.Logf("%s", loss)
	}
	if len(lost) > 0 {
		ts.Fatalf("%s differs from the released report in %d values", args[1], len(lost))
	}
}

// ofWriter matches the paths that tell of the program that wrote a report, not of its evidence.
var ofWriter = regexp.MustCompile(`^\.(provenance\.assay|study\.seal|stages\.\d+\.seal|series\.\d+\.amortized)$`)

// losses lists the values that are changed or gone. An object may gain members.
func losses(path string, was, now any) (lost []string) {
	if ofWriter.MatchString(path) {
		return nil
	}
	switch was := was.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for name, value := range was {
				lost = append(lost, losses(path+"."+name, value, now[name])...)
			}
			return lost
		}
	case []any:
		if now, ok := now.([]any); ok && len(now) == len(was) {
			for i := range was {
				lost = append(lost, losses(fmt.Sprint(path, ".", i), was[i], now[i])...)
			}
			return lost
		}
	}
	if reflect.DeepEqual(was, now) {
		return nil
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, was, now)}
}
