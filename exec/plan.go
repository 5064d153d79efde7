package exec

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
)

// A Plan is a study whose stages have been checked and connected.
type Plan struct {
	Study *doc.Study
	Steps []*Step
}

// A Step is one stage of a plan.
type Step struct {
	*doc.Stage
	Def  *Kind
	Task Task
	// Gives starts as the kind's; a stage's settings may narrow it.
	Gives []string
	// Broken says that its settings could not be read, so later stages should
	// not hold their own against them.
	Broken bool

	source  *Step            // the stage that it mainly reads
	inputs  map[string]*Step // by product
	readers []*Step
}

// Input returns the stage from which s reads a product, or nil.
func (s *Step) Input(product string) *Step { return s.inputs[product] }

// Inputs returns the ids of all the stages that s reads, in the order of their names.
func (s *Step) Inputs() (ids []string) {
	for _, input := range s.inputs {
		ids = append(ids, input.ID)
	}
	slices.Sort(ids)
	return slices.Compact(ids)
}

// Source returns the stage that s mainly reads, or nil.
func (s *Step) Source() *Step { return s.source }

// Readers returns the later stages whose source s is.
func (s *Step) Readers() []*Step { return s.readers }

// Descendants returns the readers of s, then theirs, and so on.
func (s *Step) Descendants() []*Step {
	steps := slices.Clone(s.readers)
	for i := 0; i < len(steps); i++ {
		steps = append(steps, steps[i].readers...)
	}
	return steps
}

// lineage lists the stages that s descends from, nearest first.
func (s *Step) lineage() []*Step {
	var steps []*Step
	for step := s.source; step != nil; step = step.source {
		steps = append(steps, step)
	}
	return steps
}

// Step returns the step with an id, or nil.
func (p *Plan) Step(id string) *Step {
	if i := slices.IndexFunc(p.Steps, func(s *Step) bool { return s.ID == id }); i >= 0 {
		return p.Steps[i]
	}
	return nil
}

// Keep narrows the plan to some of its steps, which it offers in order. They do
// without what they would have read from the others.
func (p *Plan) Keep(keep func(*Step) bool) {
	kept := slices.DeleteFunc(slices.Clone(p.Steps), func(step *Step) bool { return !keep(step) })
	for _, step := range kept {
		maps.DeleteFunc(step.inputs, func(_ string, input *Step) bool { return !slices.Contains(kept, input) })
	}
	p.Steps = kept
}

// NewPlan checks every stage and reference of a study and returns all faults.
func NewPlan(study *doc.Study, kinds []*Kind) (*Plan, doc.Faults) {
	plan := &Plan{Study: study}
	var faults doc.Faults
	unknown := false
	for _, stage := range study.Stages {
		i := slices.IndexFunc(kinds, func(k *Kind) bool { return k.Name == stage.Kind })
		if i < 0 {
			unknown = true
			faults = append(faults, stage.Fault("", "unknown stage %q; %s", stage.Kind, doc.Suggest(stage.Kind, names(kinds, nil))))
			continue
		}
		if usual, ok := kinds[i].admits(stage.Lang); !ok {
			unknown = true
			faults = append(faults, stage.Fault("", "a %s stage cannot be written in %.60s; write %s stage=%[1]s", stage.Kind, stage.Lang, usual))
			continue
		}
		step := &Step{Stage: stage, Def: kinds[i], Gives: kinds[i].Gives, inputs: map[string]*Step{}}
		draft := &Draft{Step: step, Study: study, earlier: plan.Steps, kinds: kinds, lenient: unknown}
		step.Task = step.Def.Plan(draft)
		if stage.From != "" && !draft.needs {
			draft.Fault("from", fmt.Sprintf("this %s stage reads no other stage; remove from", stage.Kind))
		}
		faults = append(faults, draft.faults...)
		plan.Steps = append(plan.Steps, step)
	}
	for _, ref := range study.Refs {
		if step := plan.Step(ref.Stage); step != nil && !ref.Exhibit {
			if err := ref.Check(step.Def.Output); err != nil {
				faults = append(faults, doc.Fault{File: study.Path, Line: ref.Line, Message: err.Error()})
			}
		}
	}
	for _, ref := range study.Decision.Refs {
		if step := plan.Step(ref.Stage); step != nil {
			if err := ref.Check(step.Def.Output); err != nil {
				faults = append(faults, study.Decision.Fault(err.Error()))
			}
		}
	}
	return plan, faults
}

// admits reports whether the kind's fence may have a language, and gives the usual one.
func (k *Kind) admits(lang string) (usual string, ok bool) {
	langs := k.Langs
	if langs == nil {
		langs = []string{"toml"}
	}
	return langs[0], slices.Contains(langs, lang) || slices.Contains(langs, AnyLang)
}

// names lists the kinds that give one of the products, or all if there are none.
func names(kinds []*Kind, products []string) []string {
	var list []string
	for _, k := range kinds {
		if products == nil || firstOf(k.Gives, products) != "" {
			list = append(list, k.Name)
		}
	}
	return list
}

func firstOf(gives, products []string) string {
	for _, p := range products {
		if slices.Contains(gives, p) {
			return p
		}
	}
	return ""
}

// A Draft is a stage while its kind plans it.
type Draft struct {
	*Step
	Study *doc.Study

	earlier []*Step
	kinds   []*Kind
	faults  doc.Faults
	needs   bool
	lenient bool // an earlier stage is of an unknown kind, and may be the missing one
}

// Settings decodes the stage's body over the defaults in into. It reports
// whether they are fit for further checks.
func Settings[S any](d *Draft, into *S) bool {
	ok, faults := d.Decode(into, slices.Concat(d.Def.Config, d.Def.Advisory))
	d.faults = append(d.faults, faults...)
	d.Broken = !ok
	return ok
}

// Fault records a fault at the line of a key, such as "candidate[1].name".
func (d *Draft) Fault(path, message string) {
	d.faults = append(d.faults, d.Stage.Fault(path, "%s", message))
}

// Report records faults found elsewhere in the study.
func (d *Draft) Report(faults ...doc.Fault) { d.faults = append(d.faults, faults...) }

// Need connects the stage to its source: the stage that "from" names, or else
// the nearest earlier one that gives any of the products. If there is none it
// records a fault and returns nil.
func (d *Draft) Need(products ...string) *Step {
	d.needs = true
	if len(d.FromAll) > 1 {
		d.Fault("from", fmt.Sprintf("%s reads one stage; name one in from, and join the others in a query", d.Kind))
	}
	for _, step := range slices.Backward(d.earlier) {
		if d.From != "" && step.ID != d.From {
			continue
		}
		if product := firstOf(step.Gives, products); product != "" {
			d.source, d.inputs[product], step.readers = step, step, append(step.readers, d.Step)
			return step
		}
		if d.From != "" {
			d.Fault("from", fmt.Sprintf("stage %q gives no %s; name a stage of kind %s", d.From, products[0], d.givers(products)))
		}
	}
	if d.From == "" && !d.lenient {
		d.Fault("", fmt.Sprintf("%s needs %s; put a stage of kind %s before it", d.Kind, products[0], d.givers(products)))
	}
	return nil
}

// Givers lists, for a stage that reads several, those that it may take a product
// from: the ones that "from" names, or else every earlier one that gives it.
func (d *Draft) Givers(product string) (steps []*Step) {
	d.needs = true
	for _, step := range d.earlier {
		named := slices.Contains(d.FromAll, step.ID)
		switch gives := slices.Contains(step.Gives, product); {
		case gives && (named || d.From == ""):
			steps = append(steps, step)
		case named && !step.Broken:
			d.Fault("from", fmt.Sprintf("stage %q gives no %s; name a stage of kind %s", step.ID, product, d.givers([]string{product})))
		}
	}
	return steps
}

// Take connects the stage to one of its Givers, whose output thus enters its
// key. Job.Result then has that output.
func (d *Draft) Take(giver *Step, product string) { d.inputs[product+" of "+giver.ID] = giver }

func (d *Draft) givers(products []string) string {
	return strings.Join(names(d.kinds, products), " or ")
}

// Want connects the stage to a further product, if one belongs with its source:
// from a stage that it descends from, or else from the nearest earlier stage
// that shares one of those. A stage that has since read the product and given it
// anew, with more in it, takes that one's place. Call it after Need. It returns
// nil if there is none.
func (d *Draft) Want(product string) *Step {
	lineage := d.lineage()
	for _, step := range lineage {
		giver := step.inputs[product]
		if slices.Contains(step.Gives, product) {
			giver = step
		}
		if giver != nil {
			d.inputs[product] = d.latest(giver, product)
			return d.inputs[product]
		}
	}
	for _, step := range slices.Backward(d.earlier) {
		if slices.Contains(step.Gives, product) && slices.Contains(lineage, step.source) {
			d.inputs[product] = step
			return step
		}
	}
	return nil
}

func (d *Draft) latest(giver *Step, product string) *Step {
	for _, step := range d.earlier {
		if step.inputs[product] == giver && slices.Contains(step.Gives, product) {
			giver = step
		}
	}
	return giver
}

// Refuse reports an error, if there is one, as a fault of a key.
func (d *Draft) Refuse(path string, err error) {
	if err != nil {
		d.Fault(path, err.Error())
	}
}

// CheckEach reports what check finds wrong with each item of a list.
func (d *Draft) CheckEach(path string, items []string, check func(string) error) {
	for i, item := range items {
		d.Refuse(fmt.Sprintf("%s[%d]", path, i), check(item))
	}
}
