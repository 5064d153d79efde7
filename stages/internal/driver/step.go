package driver

import (
	"cmp"
	"errors"

	"github.com/assay/assay/stages/result"
)

// HasSteps reports whether a candidate has a prepare or a teardown.
func HasSteps(c result.Candidate) bool { return c.Prepare != nil || c.Teardown != nil }

// Around makes a call between its prepare and its teardown, which follows a failed call too.
func Around(c result.Candidate, run func(step *result.Code) error, call func() error) error {
	step := func(key string, code *result.Code) error {
		if code == nil {
			return nil
		}
		return InStep(key, run(code))
	}
	if err := step("prepare", c.Prepare); err != nil {
		return err
	}
	err := call()
	return cmp.Or(err, step("teardown", c.Teardown))
}

// InStep says in a failure that it is that of the step under a key, such as "prepare".
func InStep(key string, err error) error {
	if f, ok := errors.AsType[*result.Failure](err); ok {
		f.Cause, f.Message = result.Crashed, "its "+key+" failed: "+f.Message
	}
	return err
}
