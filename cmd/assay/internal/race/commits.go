package race

import (
	"slices"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/exec"
)

// AtRefs returns the plan that races a request's refs against each other, without the work tree,
// and the names of its candidates in the order of the refs. The study is called file.
func (r Request) AtRefs(file string) (plan *exec.Plan, names []string, err error) {
	r.Save = file
	entrants, err := r.entrants()
	if err != nil {
		return nil, nil, err
	}
	entrants = slices.DeleteFunc(entrants, func(e entrant) bool { return e.Ref == "" })
	for _, e := range entrants {
		names = append(names, e.Name)
	}
	text, overrides, err := r.study(entrants)
	if err != nil {
		return nil, nil, err
	}
	plan, err = pipeline.OpenText(file, text, overrides)
	return plan, names, WithoutLines(file, err)
}

// WithoutLines takes from faults their places in a study of that name, which the user never saw.
func WithoutLines(file string, err error) error { return Request{Save: file}.withoutLines(err) }
