package worker

import (
	"fmt"
	"slices"
	"strings"

	"github.com/assay/assay/exec/proc"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/lang/languages"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

// A Pool starts the workers of one site, and keeps one for each language that runs
// what is no candidate: generators, decoders, checks and metrics.
type Pool struct {
	site   *build.Site
	inputs *input.Source       // of the site's own generator
	shared map[string]*process // by language
	agrees map[string]bool     // by case: that generator gives the work tree's inputs
}

// NewPool returns the pool of a site, whose generator gives the inputs. The caller must Close it.
func NewPool(site *build.Site, inputs *input.Source) *Pool {
	return &Pool{site: site, inputs: inputs, shared: map[string]*process{}, agrees: map[string]bool{}}
}

// Close ends the shared workers.
func (p *Pool) Close() {
	for _, w := range p.shared {
		w.close()
	}
}

// startUntimed starts a worker whose calls are not timed, so what it reads is observed.
func (p *Pool) startUntimed(language string, round int) (*process, error) {
	return p.start(p.site.Job.Observer(), language, round)
}

func (p *Pool) start(observer *proc.Observer, language string, round int, env ...string) (*process, error) {
	spec, err := p.site.Worker(language, round)
	if err != nil {
		return nil, err
	}
	spec.Observer = observer
	spec.Env = slices.Concat(spec.Env, env)
	child, err := proc.StartWorker(p.site.Job.Context, spec)
	if err != nil {
		return nil, fmt.Errorf("cannot start the worker (%s): %s", strings.TrimPrefix(language, result.Worker), err.Error()) // no result of a candidate
	}
	return &process{pool: p, site: p.site, lang: language, can: languages.Can(language), round: round, child: child}, nil
}

// makerOf returns the first round whose workers make the same input as those of a round.
func makerOf(language string, round int) int {
	if languages.Can(language).SameInputs {
		return 0
	}
	return round
}

// sharedWorker returns that of a language, which makes the same input as the workers of a round.
func (p *Pool) sharedWorker(language string, round int) (*process, error) {
	if w := p.shared[language]; w != nil && w.Serves(language, round) {
		return w, nil
	}
	p.shared[language].close()
	w, err := p.startUntimed(language, makerOf(language, round))
	if err == nil {
		p.shared[language] = w
	}
	return w, err
}

// Holder returns a worker of a language that holds an answer, and makes inputs as those of a round do.
func (p *Pool) Holder(language string, round int, a *driver.Answer) (driver.Holder, error) {
	if a.Holder != nil && a.Holder.Serves(language, round) {
		return a.Holder, nil
	}
	w, err := p.sharedWorker(language, round)
	if err != nil {
		return nil, err
	}
	_, err = w.Ask(protocol.Request{Op: "give", Payload: protocol.Carry(a.Value)})
	return w, err
}

// Decode runs a function on a candidate's output.
func (p *Pool) Decode(function result.Code, output *driver.Answer) (*driver.Answer, error) {
	holder, err := p.Holder(function.Lang, 0, output)
	if err != nil {
		return nil, err
	}
	return decodeIn(holder, function)
}

func decodeIn(holder driver.Holder, function result.Code) (*driver.Answer, error) {
	if _, err := holder.Ask(protocol.Request{Op: "decode", Func: function.Text}); err != nil {
		return nil, driver.InStep("decode", err)
	}
	return fetch(holder, function.Text)
}

// fetch returns the answer that a worker holds. A fault is placed at name.
func fetch(holder driver.Holder, name string) (*driver.Answer, error) {
	rep, err := holder.Ask(protocol.Request{Op: "answer", Name: name})
	return &driver.Answer{Value: rep.Carried(), Holder: holder}, err
}
