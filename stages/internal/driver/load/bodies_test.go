package load

import (
	"bytes"
	"testing"

	"github.com/assay/assay/stages/internal/measure/request"
	"github.com/assay/assay/templates/drive"
)

func bodies(texts ...string) Bodies {
	all := make(Bodies, 1)
	for _, text := range texts {
		all[0] = append(all[0], []byte(text))
	}
	return all
}

// checking returns a Checker whose oracle gives each of some bodies in turn, and then the last again.
func checking(oracle ...string) *Checker {
	ask := func() (Bodies, error) {
		body := oracle[0]
		oracle = oracle[min(1, len(oracle)-1):]
		return bodies(body, body), nil
	}
	return &Checker{Requests: []request.Request{{Path: "/"}}, Oracle: "oracle", Same: bytes.Equal, Ask: ask}
}

func TestBodyThatChangesWithTheTimeBlamesNobody(t *testing.T) {
	c := checking("Monday", "Tuesday")
	if count, _, err := c.wrong(bodies("Tuesday")); count != 0 || err != nil || len(c.Varying) != 1 {
		t.Errorf("%d are wrong, %q vary, error %v", count, c.Varying, err)
	}
}

// A giving is a Target that has only one outcome.
type giving struct {
	Target
	outcome Outcome
}

func (g giving) Drive(drive.Plan) (Outcome, error) { return g.outcome, nil }

func TestWrongBodiesAreAProbesErrors(t *testing.T) {
	target := giving{outcome: Outcome{Outcome: drive.Outcome{Operations: 1000}, Bodies: bodies("right", "busy", "right", "right")}}
	if o, err := checking("right").Probed(target).Drive(drive.Plan{}); o.Errors != 250 || err != nil {
		t.Errorf("%d errors, and %v", o.Errors, err)
	}
}
