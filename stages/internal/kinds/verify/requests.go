package verify

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/stages/internal/driver/server"
	"github.com/assay/assay/stages/internal/input"
	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/stages/internal/rig"
	"github.com/assay/assay/stages/reason"
	"github.com/assay/assay/stages/result"
	"github.com/assay/assay/templates/protocol"
)

const (
	checkStatus   = "status"
	checkContains = "contains"
)

func onlyServes(c result.Candidate) bool { return c.Server != nil && c.Code.Lang == "" }

// A sending is what one load stage asks of the servers in one case.
type sending struct {
	Case     result.Case
	Requests []request.Request
}

func (s sending) statesContent() bool {
	return slices.ContainsFunc(s.Requests, func(r request.Request) bool { return r.Contains != "" })
}

// sendings lists those of the stages that put the job's candidates under load.
func sendings(job *exec.Job, p *result.Proposal) (all []sending, err error) {
	seen := map[cache.Key]bool{}
	for _, reader := range job.Step.Source().Descendants() {
		requests, err := request.Read(job.Study.Dir, request.Of(reader))
		if err != nil {
			return nil, job.Study.FaultNaming("body_file", reader.Stage, err.Error())
		}
		for _, c := range input.LoadCases(p, reader.Config) {
			s := sending{c, requests}
			if key := cache.KeyOf(s); len(requests) > 0 && !seen[key] {
				all, seen[key] = append(all, s), true
			}
		}
	}
	return all, nil
}

// askServers checks the candidates that are only a server.
func (t *tally) askServers() error {
	if !slices.ContainsFunc(t.proposal.Candidates, onlyServes) {
		return nil
	}
	all, err := sendings(t.job, t.proposal)
	if err != nil {
		return err
	}
	if len(all) == 0 {
		return t.job.Fault("", "a candidate that is only a server is verified on the requests of a load stage, and there are none; add stage=load with a [[request]]")
	}
	t.out.Checks = append(t.out.Checks, checkStatus)
	if slices.ContainsFunc(all, sending.statesContent) {
		t.out.Checks = append(t.out.Checks, checkContains)
	}
	for _, s := range all {
		if err := t.do("requests", examSpec{Proposal: input.Only(t.proposal, nil), Sending: &s}, nil); err != nil {
			return err
		}
	}
	return nil
}

// A reply is a server's answer to one request, or the failure in its place.
type reply struct {
	status  int
	body    protocol.Value
	failure *result.Failure
}

// replies starts a server and sends it the requests in order, up to the first that fails.
func (e *exam) replies(name string, timeout time.Duration) (replies []reply, err error) {
	failed := func(err error) ([]reply, error) {
		if f, ok := errors.AsType[*result.Failure](err); ok {
			return append(replies, reply{failure: f}), nil
		}
		return nil, err
	}
	served, err := server.StartUntimed(e.rig.Builds, name, e.Sending.Case)
	if err != nil {
		return failed(err)
	}
	defer served.Close()
	client, err := request.NewClient(served.Port, e.Sending.Requests, timeout)
	if err != nil {
		return nil, err
	}
	defer client.Close()
	for i := range e.Sending.Requests {
		status, body, err := client.Fetch(i)
		if err != nil {
			return failed(served.Blame(&result.Failure{Cause: result.Crashed, Message: e.rig.Builds.Tree.Scrub(err.Error())}))
		}
		replies = append(replies, reply{status: status, body: protocol.Value{Kind: protocol.Raw, Data: body}})
	}
	return replies, nil
}

// ask holds each server's replies to the requests' statuses and to the oracle's replies.
func (spec examSpec) ask(code *rig.Rig, timeout time.Duration) (finding, error) {
	e := newExam(spec, code)
	var right []reply
	for _, s := range e.subjects {
		replies, err := e.replies(s.Name, timeout)
		if err != nil {
			return finding{}, err
		}
		if e.mark(s, replies, right); s == e.oracle && s.Wrong == nil {
			again, err := e.replies(s.Name, timeout)
			if err != nil {
				return finding{}, err
			}
			if e.mark(s, again, replies); s.Wrong == nil {
				right = replies
			} else if s.Wrong.Check == checkAgrees {
				s.Wrong.Check, s.Wrong.Message = checkSteady, "the oracle gave two different answers to one request; give the request a contains, with text that every right body has"
			}
		}
		if right == nil {
			e.noteUnread(s, replies)
		}
		e.finding.Candidates = append(e.finding.Candidates, s.Verified)
	}
	e.finding.Unchecked = spec.Checks.Oracle != "" && right == nil
	return e.finding, nil
}

// noteUnread notes a body that, with no oracle's to hold it against, nothing has looked at.
func (e *exam) noteUnread(s *subject, replies []reply) {
	for i, got := range replies {
		if r := e.Sending.Requests[i]; r.Contains == "" && len(got.body.Data) > 0 {
			e.finding.Unverified = addOnce(e.finding.Unverified, reason.BodiesUnread.Of(s.Name).Quoting(r.String()))
		}
	}
}

// mark counts a server's right replies, up to the first that is wrong. Right is nil without an oracle.
func (e *exam) mark(s *subject, replies, right []reply) {
	s.Tried, s.Right = 0, 0
	for i, got := range replies {
		r := e.Sending.Requests[i]
		wrong := &result.Counterexample{Case: result.Case{Name: r.String(), Size: len(r.Body), Axes: e.Sending.Case.Axes}, Input: r.String(), Failure: got.failure}
		switch {
		case got.failure != nil:
			wrong.Check, wrong.Message = checkRuns, got.failure.Message
		case !r.Accepts(got.status):
			wanted := "2xx"
			if r.Status != 0 {
				wanted = fmt.Sprint(r.Status)
			}
			wrong.Check, wrong.Message = checkStatus, fmt.Sprintf("its status is %d, not %s", got.status, wanted)
		case !r.Holds(got.body.Data):
			wrong.Check, wrong.Message = checkContains, fmt.Sprintf("its body is %.60q, which lacks %.60q", got.body.Data, r.Contains)
		case right == nil:
		case got.status != right[i].status:
			wrong.Check, wrong.Message = checkAgrees, fmt.Sprintf("its status is %d, and the oracle's %d", got.status, right[i].status)
		case r.Contains == "":
			if wrong.Diff = e.publicDiff(e.diff(right[i].body, got.body)); wrong.Diff != "" {
				wrong.Check, wrong.Message = checkAgrees, "its body differs from the oracle's"
			}
		}
		if s.Tried++; wrong.Check != "" {
			s.Wrong = wrong
			return
		}
		s.Right++
	}
}
