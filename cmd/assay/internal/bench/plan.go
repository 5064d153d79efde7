package bench

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/cmd/assay/internal/pipeline"
	"github.com/assay/assay/doc"
	"github.com/assay/assay/exec"
	"github.com/assay/assay/render"
	"github.com/assay/assay/stages"
	"github.com/assay/assay/stages/result"
)

// open plans the study's candidates, their checks, and one stage of each of the
// given kinds. It leaves out every other stage.
func (req Request) open(kinds ...string) (*exec.Plan, error) {
	study, faults, err := doc.Load(req.Path, nil)
	if err != nil {
		return nil, err
	}
	if len(faults) > 0 || render.IsGenerated([]byte(study.Text)) {
		if _, err := pipeline.Open(req.Path, req.Overrides); err != nil {
			return nil, err
		}
	}
	plan, err := pipeline.OpenText(req.Path, []byte(study.Text+lacking(study)), req.Overrides)
	if err != nil {
		return nil, err
	}
	propose, err := req.choose(plan)
	if err != nil {
		return nil, err
	}
	plan.Keep(func(step *exec.Step) bool {
		if step.Input(result.Candidates) != propose {
			return step == propose
		}
		wanted := slices.Contains(kinds, step.Kind)
		kinds = slices.DeleteFunc(kinds, func(kind string) bool { return kind == step.Kind })
		return wanted || step.Kind == "verify"
	})
	if len(kinds) > 0 {
		return nil, propose.Fault("", "no %s stage reads these candidates; add one", kinds[0])
	}
	return plan, nil
}

// lacking writes the stages that each propose stage of a study does not have
// after it. Each takes its kind as its id if that is free, so --set can reach it.
func lacking(study *doc.Study) string {
	var text strings.Builder
	taken := map[string]bool{}
	for i, stage := range study.Stages {
		if stage.Kind != "propose" {
			continue
		}
		ids := map[string]string{"propose": stage.ID}
		for _, later := range study.Stages[i+1:] {
			if later.Kind == "propose" {
				break
			} else if ids[later.Kind] == "" || later.Kind == "verify" {
				ids[later.Kind] = later.ID
			}
		}
		for _, s := range []struct{ kind, from, body string }{
			{"verify", "propose", "examples = 0\n"}, // for the expected answers of fixed cases
			{"benchmark", "verify", ""}, {"memory", "verify", ""}, {"scaling", "benchmark", ""},
		} {
			if ids[s.kind] != "" {
				continue
			}
			id := s.kind
			for n := 2; taken[id] || study.Stage(id) != nil; n++ {
				id = fmt.Sprint(s.kind, "-", n)
			}
			ids[s.kind], taken[id] = id, true
			fmt.Fprintf(&text, "\n\n```toml stage=%s id=%s\nfrom = %q\n%s```\n", s.kind, id, ids[s.from], s.body)
		}
	}
	return text.String()
}

// choose makes the requested method the active one, and returns its propose
// stage. Without a name that is the study's first.
func (req Request) choose(plan *exec.Plan) (*exec.Step, error) {
	var known []string
	for _, step := range plan.Steps {
		names := stages.Methods(step)
		switch {
		case names == nil:
			continue
		case req.All:
		case slices.Contains(names, req.Method):
			stages.Activate(step, req.Method)
		case req.Method == "":
			stages.Activate(step, names[max(0, slices.Index(names, "default"))])
		default:
			for _, name := range names {
				known = append(known, fmt.Sprintf("%q", name))
			}
			continue
		}
		return step, nil
	}
	if known == nil {
		return nil, doc.Fault{File: req.Path, Line: 1, Message: "no candidate to run; bench needs a block that opens with ```toml stage=propose"}
	}
	return nil, fmt.Errorf("--method: %s has no method %q; its methods are %s", req.Path, req.Method, strings.Join(known, ", "))
}
