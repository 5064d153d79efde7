package main

import (
	"archive/zip"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/assay/assay/exec"
)

// The assay of a script is this test program. Given $ASSAY_TEST_MACHINE, it
// passes for the machine on which the released data was made.
func init() {
	if digests := os.Getenv("ASSAY_TEST_MACHINE"); digests != "" {
		exec.Machine = func() string { return "linux/amd64, 2 CPUs, AMD EPYC" }
		if err := json.Unmarshal([]byte(digests), &exec.StandIns); err != nil {
			panic(err)
		}
	}
}

// TestReleased holds this program to what the first release stored. Each script
// starts among the studies, with their cache, reports and filed record, and has
// a copy of those under was/. Beside the commands of TestScripts there is:
//
//	keeps OLD NEW   every value of a JSON report is in another, at the same path
func TestReleased(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/released",
		RequireExplicitExec: true,
		Setup:               func(env *testscript.Env) error { return setUpReleased(t, env) },
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"need": need, "exits": exits, "json": jsonMatches, "replace": replace, "keeps": keeps,
		},
	})
}

func setUpReleased(t *testing.T, env *testscript.Env) error {
	if err := setUpScript(t, env); err != nil {
		return err
	}
	machine, err := os.ReadFile("testdata/released/machine.json")
	if err != nil {
		return err
	}
	env.Setenv("ASSAY_TEST_MACHINE", string(machine))
	env.Setenv("GOFLAGS", "") // it would be part of a key
	stored, err := zip.OpenReader("testdata/released/stored.zip")
	if err != nil {
		return err
	}
	defer stored.Close()
	for _, dir := range []string{env.WorkDir, filepath.Join(env.WorkDir, "was")} {
		if err := os.CopyFS(dir, stored); err != nil {
			return err
		}
	}
	return os.CopyFS(env.WorkDir, os.DirFS("testdata/released/studies"))
}

func keeps(ts *testscript.TestScript, _ bool, args []string) {
	var was, now map[string]any
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[0])), &was))
	ts.Check(json.Unmarshal([]byte(ts.ReadFile(args[1])), &now))
	if provenance, ok := was["provenance"].(map[string]any); ok {
		// These tell of the program that wrote the report, not of the evidence.
		delete(provenance, "assay")
		delete(provenance, "tools")
		delete(provenance, "command")
	}
	stages, _ := was["stages"].([]any)
	for i, stage := range stages {
		if stage, ok := stage.(map[string]any); ok {
			delete(stage, "tools") // named as they are on this machine
			if made, ok := stage["made"].(map[string]any); ok && len(args) > 2 && stage["id"] == args[2] {
				// A third argument names a stage that ran again, with a new key and date.
				// The report bears the date of its newest stage.
				again := now["stages"].([]any)[i].(map[string]any)["made"].(map[string]any)
				made["time"], was["date"] = again["time"], again["time"].(string)[:len(time.DateOnly)]
				delete(stage, "key")
			}
			if stage["made"] == nil && stage["parts"] == nil {
				delete(stage, "key") // it is computed anew, from outputs that may have gained fields
			}
		}
	}
	lost := losses("", was, now)
	for _, loss := range lost[:min(len(lost), 20)] {
		ts.Logf("%s", loss)
	}
	if len(lost) > 0 {
		ts.Fatalf("%s differs from the released report in %d values", args[1], len(lost))
	}
}

// losses lists the values that are changed or gone. An object may gain members.
func losses(path string, was, now any) (lost []string) {
	switch was := was.(type) {
	case map[string]any:
		if now, ok := now.(map[string]any); ok {
			for name, value := range was {
				if member, has := now[name]; has {
					lost = append(lost, losses(path+"."+name, value, member)...)
				} else {
					lost = append(lost, path+"."+name+" is gone")
				}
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
	case float64:
		// Processors round differently where they fuse a product with a sum.
		if now, ok := now.(float64); ok && max(now-was, was-now) <= 1e-9*max(was, -was) {
			return nil
		}
	}
	if reflect.DeepEqual(was, now) {
		return nil
	}
	return []string{fmt.Sprintf("%s was %v, and is %v", path, was, now)}
}
