package result

import (
	"encoding/json"
	"testing"
)

func TestCaseIsTheSameHoweverItsAxesAreSpelt(t *testing.T) {
	want := Case{Size: 1000, Distribution: "random", Axes: NewAxes(Value{"threads", "4", true}, Value{"mode", "<4>", false})}
	written, _ := json.Marshal(want)
	for _, text := range []string{string(written), `{"size":1000,"distribution":"random","axes":{ "threads": 4.0, "mode": "<4>" }}`} {
		var got Case
		if err := json.Unmarshal([]byte(text), &got); err != nil || got != want {
			t.Errorf("%s gives %+v, %v", text, got, err)
		}
	}
	if got := want.Label(); got != "n = 1,000, random, mode = <4>, threads = 4" {
		t.Errorf("its label is %q", got)
	}
	if got := want.Without(SizeAxis).Without("mode").Label(); got != "threads = 4" {
		t.Errorf("without size and mode, its label is %q", got)
	}
}
