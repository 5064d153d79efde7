package verify

import (
	"strings"
	"testing"

	"github.com/assay/assay/templates/answer"
	"github.com/assay/assay/templates/protocol"
)

func data(s string) protocol.Value { return protocol.Value{Kind: protocol.JSON, Data: []byte(s)} }
func raw(s string) protocol.Value  { return protocol.Value{Kind: protocol.Raw, Data: []byte(s)} }
func text(s string) protocol.Value { return protocol.Value{Kind: protocol.Text, Data: []byte(s)} }

func TestDiff(t *testing.T) {
	near, set := answer.Rules{Tolerance: 1e-6}, answer.Rules{Unordered: true}
	for _, c := range []struct {
		rules     answer.Rules
		want, got protocol.Value
		shows     string // "" if they are the same
	}{
		{answer.Rules{}, data(`{"a":1,"b":[1e+06]}`), raw("{\"b\": [1000000.0], \"a\": 1}\n"), ""},
		{answer.Rules{}, data(`9007199254740993`), data(`9007199254740992`), "9007199254740993"},
		{answer.Rules{}, data(`123456789012345678901234567890`), data(`123456789012345678901234567891`), "891"},
		{answer.Rules{}, data(`[1,2]`), data(`[2,1]`), "-want"},
		{answer.Rules{}, data(`[1]`), data(`["1"]`), `"1"`},
		{answer.Rules{}, data(`[1]`), raw("oops"), "oops"},
		{answer.Rules{}, data(`[]`), data(`null`), "-want"},
		{answer.Rules{}, text("a"), raw("a\n"), ""},
		{answer.Rules{}, text("a"), text("a\n"), "-want"},
		{answer.Rules{}, raw("a"), raw("a\n"), "-want"},
		{answer.Rules{}, protocol.Value{Kind: protocol.Binary, Data: []byte("a")}, raw("a\n"), "-want"},
		{answer.Rules{JSON: true}, raw("{\"a\": 1.0, \"b\": 2}\n"), raw(`{"b":2,"a":1}`), ""},
		{answer.Rules{JSON: true}, raw("[1, 2]"), raw("[2,1]"), "-want"},
		{answer.Rules{JSON: true}, raw("a 1"), raw("a,1"), "-want"},
		{near, data(`[1,1e9]`), data(`[1.0000001,1000000100]`), ""},
		{near, data(`[1]`), data(`[1.00001]`), "1.00001"},
		{near, raw("x 0.5, 2\n"), raw("x 0.50000001, 2\n"), ""},
		{near, raw("x 0.5\n"), raw("y 0.5\n"), `"y"`},
		{set, data(`[[1,2],{"a":",]"},3]`), data(`[3, {"a":",]"}, [1,2]]`), ""},
		{set, data(`[1,1,2]`), data(`[1,2,2]`), "1 missing, 1 extra"},
		{set, raw("a\nb\n"), raw("b\na\n"), ""},
		{set, raw("007\nb\n"), raw("b\n7\n"), `"007"`},
		{set, text("v 1.10"), raw("v,1.1\n"), `"v,1.1"`},
		{set, raw("{\"a\":1}\n[2]\n"), raw("[2.0]\n{\"a\": 1}\n"), ""},
		{set, data(`[[1,2],3]`), raw("3.0\n1, 2\n"), ""},
		{near, raw("1,,2\n"), raw(",1,2\n"), "-want"},
		{answer.Rules{Tolerance: 1e-6, Unordered: true}, data(`[[1,5],[1.0000001,2]]`), data(`[[1,2],[1.0000001,5]]`), ""},
	} {
		if diff := showDiff(c.rules, c.want, c.got); (diff == "") != (c.shows == "") || !strings.Contains(diff, c.shows) {
			t.Errorf("%+v: %s against %s gave %q, want %q in it", c.rules, c.want.Data, c.got.Data, diff, c.shows)
		}
	}
}

func TestLongAnswerShowsOnlyWhereItDiffers(t *testing.T) {
	common := "[" + strings.Repeat("0,", 100_000)
	if diff := showDiff(answer.Rules{}, data(common+"1]"), data(common+"2]")); !strings.Contains(diff, "from index 99997") || len(diff) > 500 {
		t.Errorf("got %.600s", diff)
	}
}
