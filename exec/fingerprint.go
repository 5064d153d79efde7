package exec

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/assay/assay/doc/unit"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
)

// fingerprintTopic files the notes, by a study's name, of what its fingerprints last printed.
const fingerprintTopic = "fingerprints"

// fingerprintPart begins the name of a fingerprint's part in a key.
const fingerprintPart = "the fingerprint of "

// maxFingerprint bounds what a fingerprint may print.
const maxFingerprint = 64 * unit.MB

// Fingerprint runs a command, and adds what it prints to a key as the fingerprint of something.
// Within a stage each command runs once. A dry run goes by what it last printed, and a replay adds nothing.
func (j *Job) Fingerprint(of string, argv, env []string, key *Key) error {
	if j.Replaying() {
		return nil
	}
	id := string(cache.KeyOf([][]string{{j.Step.ID}, argv, env}))
	sum, err := SharedCalls(j, fingerprintPart+id, func() (string, error) { return j.fingerprint(id, argv, env) })
	key.Add(Local, fingerprintPart+of, sum)
	return err
}

func (j *Job) fingerprint(id string, argv, env []string) (string, error) {
	if j.Dry() {
		return cache.ReadNote[map[string]string](j.Cache, fingerprintTopic, j.Study.Name)[id], nil
	}
	var out bytes.Buffer
	spec := proc.Spec{Argv: argv, Dir: j.Study.Dir, Env: slices.Concat(j.Env(), env)}
	_, err := proc.Run(j.Context, spec, proc.Limits{Timeout: time.Duration(j.Step.Config.Timeout), Output: maxFingerprint}, &out)
	if f, ok := errors.AsType[*proc.Failure](err); ok {
		return "", fmt.Errorf("the fingerprint failed: %s", strings.TrimSpace(f.Message+"\n"+f.Stderr))
	}
	if err != nil {
		return "", err
	}
	sum := cache.Sum(out.Bytes())
	j.run.turns.Lock()
	defer j.run.turns.Unlock()
	last := cache.ReadNote[map[string]string](j.Cache, fingerprintTopic, j.Study.Name) // a cell beside this one may have added its own
	if last[id] == sum {
		return sum, nil
	}
	if last == nil {
		last = map[string]string{}
	}
	last[id] = sum
	return sum, cache.WriteNote(j.Cache, fingerprintTopic, j.Study.Name, last)
}

// Fingerprints returns those that some results rest on. Only a run that is not dry can check them.
func Fingerprints(results []*Result) (parts []Part) {
	for _, r := range results {
		for _, part := range r.Parts {
			if part.isFingerprint() {
				parts = append(parts, part)
			}
		}
	}
	return parts
}

func (p Part) isFingerprint() bool {
	return p.Scope == Local && strings.HasPrefix(p.Name, fingerprintPart)
}

// Portable returns the parts that a run on another machine can hold against its own, which a report keeps.
func Portable(parts []Part) []Part {
	return slices.DeleteFunc(Within(parts), func(p Part) bool { return p.Scope != Written && p.Scope != OnDisk && !p.isFingerprint() })
}
