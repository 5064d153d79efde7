package fake

import (
	"time"

	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/templates/protocol"
)

// A Program is a simulated command or function.
type Program struct {
	// Answer returns the text that a call gives, or the error that ends it. It
	// is given the calls that the same process has made before.
	Answer func(in *input.Input, made int) (string, error)

	// Processes counts those that were started, to be called or timed.
	Processes int
}

func (p *Program) answer(in *input.Input, made int) (*driver.Answer, error) {
	text, err := p.Answer(in, made)
	if err != nil {
		return nil, err
	}
	return &driver.Answer{Value: protocol.Value{Kind: protocol.Raw, Data: []byte(text)}}, nil
}

// call is what each of a Program's calls takes.
const call = time.Millisecond

// Profile gives only the time of a call.
func (p *Program) Profile(in *input.Input, found *driver.Profile) error {
	p.Processes++
	found.First, found.Estimate = float64(call), float64(call)
	_, err := p.Answer(in, 0)
	return err
}

// Driver returns one with a clock of its own, whose rounds answer as their last call did.
func (p *Program) Driver(t *driver.Track, _ driver.Profile) driver.Driver {
	return &Driver{
		Clock: new(Clock), Call: Steady(call),
		OpenError: func(int) error { p.Processes++; return nil },
		Answer:    func(round, made int) (*driver.Answer, error) { return p.answer(t.Input(round), made-1) },
	}
}

// Caller returns one whose process lives until it is closed or fails.
func (p *Program) Caller() driver.Caller { return &caller{of: p} }

type caller struct {
	of     *Program
	made   int
	latest *driver.Answer
}

func (c *caller) Call(in *input.Input) (err error) {
	if c.made == 0 {
		c.of.Processes++
	}
	c.latest, err = c.of.answer(in, c.made)
	c.made++
	if err != nil {
		c.Close()
	}
	return err
}

func (c *caller) Again(in *input.Input) error     { return c.Call(in) }
func (c *caller) Answer() (*driver.Answer, error) { return c.latest, nil }
func (c *caller) Close()                          { c.made = 0 }
