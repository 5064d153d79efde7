package load

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/driver"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/drive"
)

// Bodies holds, for each request, some of the bodies that it got.
type Bodies = [][][]byte

// A Checker judges the bodies that servers give under load in one case: by a request's
// contains or, without one, by the oracle's body. It works between turns, so in no latency.
type Checker struct {
	Requests []request.Request
	Oracle   string // or ""
	// Same reports whether a body is the wanted one, by the rules of verify.
	Same func(want, got []byte) bool
	// Ask returns the bodies that a new process of the oracle gives to all requests, twice over. They are nil if it fails.
	Ask func() (Bodies, error)
	// Varying names the requests to which the oracle gives more than one body, so that no rival is held to it.
	Varying []string

	right  Bodies
	asked  bool
	latest map[string]Bodies // by candidate
}

// AskServer is a Checker's Ask, for a candidate that is only a server.
func AskServer(set *build.Set, name string, of result.Case, requests []request.Request, timeout time.Duration) (Bodies, error) {
	served, err := server.StartUntimed(set, name, of)
	if _, failed := errors.AsType[*result.Failure](err); failed {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	defer served.Close()
	client, err := request.NewClient(served.Port, requests, timeout)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	bodies := make(Bodies, len(requests))
	for range 2 {
		for i, r := range requests {
			status, body, err := client.Fetch(i)
			if err == nil && r.Accepts(status) {
				bodies[i] = append(bodies[i], body)
			}
		}
	}
	return bodies, set.Tree.Job.Context.Err()
}

// compares reports that the bodies of a request are held to the oracle's.
func (c *Checker) compares(r request.Request) bool {
	return c.Oracle != "" && r.Contains == "" && !slices.Contains(c.Varying, r.String())
}

// learn takes in bodies that the oracle has given.
func (c *Checker) learn(own Bodies) {
	for i, bodies := range own {
		r := c.Requests[i]
		if !c.compares(r) {
			continue
		}
		differs := func(body []byte) bool { return !c.Same(c.right[i][0], body) }
		if len(c.right[i]) == 0 || slices.ContainsFunc(bodies, differs) {
			c.Varying = append(c.Varying, r.String())
		}
	}
}

// consult asks the oracle, and keeps its first answers as the right ones.
func (c *Checker) consult() error {
	if !slices.ContainsFunc(c.Requests, c.compares) {
		return nil
	}
	own, err := c.Ask()
	if own == nil {
		own = make(Bodies, len(c.Requests))
	}
	if !c.asked {
		c.right, c.asked = own, true
	}
	c.learn(own)
	return err
}

// wrong counts the wrong bodies of a sample, and describes the first. Before anyone
// is blamed on the oracle's word it is asked again, since a body may change with the time.
func (c *Checker) wrong(sample Bodies) (count int, first *result.Failure, err error) {
	if !c.asked {
		if err := c.consult(); err != nil {
			return 0, nil, err
		}
	}
	c.learn(c.latest[c.Oracle])
	if count, _ := c.count(sample); count == 0 {
		return 0, nil, nil
	}
	if err := c.consult(); err != nil {
		return 0, nil, err
	}
	count, first = c.count(sample)
	return count, first, nil
}

func (c *Checker) count(sample Bodies) (count int, first *result.Failure) {
	for i, bodies := range sample {
		r := c.Requests[i]
		for _, body := range bodies {
			var how string
			switch {
			case !r.Holds(body):
				how = fmt.Sprintf("lacks %.60q", r.Contains)
			case c.compares(r) && !c.Same(c.right[i][0], body):
				how = fmt.Sprintf("is not that of %s, %.60q", c.Oracle, c.right[i][0])
			default:
				continue
			}
			count++
			if first == nil {
				first = &result.Failure{Cause: result.WrongAnswer, Message: fmt.Sprintf("its body for %s is %.60q, which %s", r, body, how)}
			}
		}
	}
	return count, first
}

// A recorded is a Target whose latest sample a Checker keeps.
type recorded struct {
	Target
	by   *Checker
	name string
}

func (t recorded) Link(from, to int) error { return link(t.Target, from, to) }

func (t recorded) Drive(plan drive.Plan) (Outcome, error) {
	o, err := t.Target.Drive(plan)
	t.by.latest[t.name] = o.Bodies
	return o, err
}

// Turns is like the package's, but a round with a wrong body fails when it is read.
func (c *Checker) Turns(name string, t Target, plan drive.Plan) driver.Driver {
	if c.latest == nil {
		c.latest = map[string]Bodies{}
	}
	check := func() error {
		_, failure, err := c.wrong(c.latest[name])
		if failure == nil || err != nil {
			return err
		}
		failure.Message = "under load " + failure.Message
		return failure
	}
	return &turner{target: recorded{t, c, name}, plan: plan, check: check}
}

// A probed is a Target whose wrong bodies count as errors.
type probed struct {
	Target
	by *Checker
}

// Probed returns a target for a search. That overloads it on purpose, so a wrong body only fails the probe.
func (c *Checker) Probed(t Target) Target { return probed{t, c} }

func (t probed) Link(from, to int) error { return link(t.Target, from, to) }

func (t probed) Drive(plan drive.Plan) (Outcome, error) {
	o, err := t.Target.Drive(plan)
	if err != nil {
		return o, err
	}
	wrong, _, err := t.by.wrong(o.Bodies)
	if wrong > 0 {
		sampled := int64(len(slices.Concat(o.Bodies...)))
		o.Errors += max(1, (o.Operations-o.Errors)*int64(wrong)/sampled)
	}
	return o, err
}
