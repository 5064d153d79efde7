package pycode

import "github.com/assay/assay/exec"

// Interpreter returns the program that runs the study's Python.
func Interpreter(job *exec.Job) (string, error) {
	in, err := interpreterOf(job)
	if err != nil {
		return "", err
	}
	return in.command, nil
}

// AddInterpreter adds that program to a key.
func AddInterpreter(job *exec.Job, key *exec.Key) error {
	in, err := interpreterOf(job)
	if err == nil {
		in.addTo(key)
	}
	return err
}
