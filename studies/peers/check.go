package main

import (
	"fmt"
	"log"
	"os"
	"os/exec"
	"strings"
)

// checking records each workload against a rival that takes twice as long, which gives the
// coarsest kind of record. It then checks the same code, and code that takes a tenth longer.
func checking(l *lab) {
	header("Workload", "False alarms", "A 10% slowdown caught", "Target")
	for i, w := range l.workloads() {
		study := l.studyOf(w.file, fmt.Sprint("check", i), w.size, w.b, w.twice)
		same := string(must(os.ReadFile(l.path(study))))
		slower := strings.Replace(same, fmt.Sprintf("= %q }", w.b), fmt.Sprintf("= %q }", w.tenth), 1)
		var alarms, caught int
		for seed := range *checks {
			l.write(study, same)
			if l.assay(study, seed); l.alarms(study) {
				alarms++
			}
			if l.write(study, slower); l.alarms(study) {
				caught++
			}
		}
		row(w.name, share(alarms, *checks), share(caught, *checks), "at most 2%, and 95%: "+verdict(50*alarms <= *checks && 20*caught >= 19**checks))
	}
}

// alarms reports that a study's decision no longer holds.
func (l *lab) alarms(study string) bool {
	cmd := exec.Command(l.path("assay"), "check", l.path(study))
	out, err := cmd.CombinedOutput()
	if err != nil && cmd.ProcessState.ExitCode() != 1 {
		log.Fatalf("assay check: %v\n%s", err, out)
	}
	return err != nil
}
