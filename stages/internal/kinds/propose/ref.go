package propose

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/checkout"
)

// resolve returns the commit at which a ref's candidates run, and makes the one that it names now
// a part of the key. If mayStay, the first is an earlier one when nothing that they read has changed since.
func (id *identity) resolve(ref string, mayStay bool) (string, error) {
	named, stayed := "the commit of "+ref, "the commit measured for "+ref
	if id.job.Replaying() { // the key shows whether the ref has moved, if git can tell
		recorded := id.recorded(named)
		id.putCommit(named, cmp.Or(checkout.Commit(id.job, ref), recorded))
		id.putCommit(stayed, id.recorded(stayed))
		return cmp.Or(id.recorded(stayed), recorded), nil
	}
	point, err := exec.Fact(id.job, "finding "+ref, cache.KeyOf([]string{"ref", ref}), func(job *exec.Job) (checkout.Point, error) {
		return checkout.Resolve(job, ref)
	})
	earlier := ""
	if err == nil && mayStay && !id.job.Forced() {
		earlier, err = checkout.StandIn(id.job, ref, point.Commit)
	}
	if errors.Is(err, exec.ErrPending) {
		return "", exec.Unknown{Why: fmt.Sprintf("git must be asked for %s, which is new or may have moved", named)}
	}
	id.putCommit(named, point.Commit)
	id.putCommit(stayed, earlier)
	id.key.Add(exec.Local, "the study's folder in the repository", point.Prefix) // as a Local part, it is in the keys of the measurements too
	return cmp.Or(earlier, point.Commit), err
}

func (id *identity) putCommit(name, commit string) {
	if commit != "" {
		id.key.Put(exec.Part{Scope: exec.OnDisk, Name: name, Digest: commit})
	}
}

// recorded returns the digest of a part in the report that is being replayed, or "".
func (id *identity) recorded(name string) string {
	if i := slices.IndexFunc(id.job.Recorded, func(p exec.Part) bool { return p.Name == name }); i >= 0 {
		return id.job.Recorded[i].Digest
	}
	return ""
}

// listsInputs reports that a candidate at a ref has inputs, so it may read what no one observes.
func (s *Settings) listsInputs(ref string) bool {
	for i, c := range s.proposal.Candidates {
		if c.Variant.Ref == ref && len(s.inputs[i]) > 0 {
			return true
		}
	}
	return false
}
