package answer

import (
	"strings"
	"testing"

	"github.com/assay/assay/stages/internal/measure/harness"
)

func data(s string) harness.Value { return harness.Value{Kind: harness.JSON, Data: []byte(s)} }
func raw(s string) harness.Value  { return harness.Value{Kind: harness.Raw, Data: []byte(s)} }
func text(s string) harness.Value { return harness.Value{Kind: harness.Text, Data: []byte(s)} }

func TestDiff(t *testing.T) {
	near, set := Rules{Tolerance: 1e-6}, Rules{Unordered: true}
	for _, c := range []struct {
		rules     Rules
		want, got harness.Value
		shows     string // "" if they are the same
	}{
		{Rules{}, data(`{"a":1,"b":[1e+06]}`), raw("{\"b\": [1000000.0], \"a\": 1}\n"), ""},
		{Rules{}, data(`9007199254740993`), data(`9007199254740992`), "9007199254740993"},
		{Rules{}, data(`123456789012345678901234567890`), data(`123456789012345678901234567891`), "891"},
		{Rules{}, data(`[1,2]`), data(`[2,1]`), "-want"},
		{Rules{}, data(`[1]`), data(`["1"]`), `"1"`},
		{Rules{}, data(`[1]`), raw("oops"), "oops"},
		{Rules{}, data(`[]`), data(`null`), "-want"},
		{Rules{}, text("a"), raw("a\n"), ""},
		{Rules{}, text("a"), text("a\n"), "-want"},
		{Rules{}, raw("a"), raw("a\n"), "-want"},
		{Rules{}, harness.Value{Kind: harness.Bytes, Data: []byte("a")}, raw("a\n"), "-want"},
		{Rules{JSON: true}, raw("{\"a\": 1.0, \"b\": 2}\n"), raw(`{"b":2,"a":1}`), ""},
		{Rules{JSON: true}, raw("[1, 2]"), raw("[2,1]"), "-want"},
		{Rules{JSON: true}, raw("a 1"), raw("a,1"), "-want"},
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
		{Rules{Tolerance: 1e-6, Unordered: true}, data(`[[1,5],[1.0000001,2]]`), data(`[[1,2],[1.0000001,5]]`), ""},
	} {
		if diff := c.rules.Diff(c.want, c.got); (diff == "") != (c.shows == "") || !strings.Contains(diff, c.shows) {
			t.Errorf("%+v: %s against %s gave %q, want %q in it", c.rules, c.want.Data, c.got.Data, diff, c.shows)
		}
	}
}

func TestLongAnswerShowsOnlyWhereItDiffers(t *testing.T) {
	common := "[" + strings.Repeat("0,", 100_000)
	if diff := (Rules{}).Diff(data(common+"1]"), data(common+"2]")); !strings.Contains(diff, "from index 99997") || len(diff) > 500 {
		t.Errorf("got %.600s", diff)
	}
}

func TestLenience(t *testing.T) {
	for _, c := range [][3]string{
		{`{"a": 1}`, `{"a":1}`, "json = true"},
		{"a\nb\n", "b\na\n", "unordered = true"},
		{"0.3\n", "0.30000000000000004\n", "tolerance = 1e-9"},
		{"0.3\n", "0.31\n", ""},
	} {
		if _, setting := (Rules{}).Lenience(raw(c[0]), raw(c[1])); setting != c[2] {
			t.Errorf("%q against %q: got %q, want %q", c[0], c[1], setting, c[2])
		}
	}
}

func TestRecall(t *testing.T) {
	for _, c := range []struct {
		want, got harness.Value
		recall    float64
	}{
		{data(`[1,2,3,4]`), data(`[4,4,9,1]`), 0.5},
		{data(`{"a":true,"b":true}`), data(`{"b": true}`), 0.5},
		{raw("a\nb\nc\nd\n"), raw("c\n"), 0.25},
		{data(`[1]`), data(`null`), 0},
	} {
		if got, err := (Rules{}).Recall(c.want, c.got); err != nil || *got != c.recall {
			t.Errorf("%s in %s: %v, %v", c.want.Data, c.got.Data, got, err)
		}
	}
	if got, err := (Rules{}).Recall(data(`[]`), data(`[1]`)); got != nil || err != nil {
		t.Errorf("with nothing to find: %v, %v", got, err)
	}
}

func FuzzDiff(f *testing.F) {
	f.Add(`[1,{"a":"]"}]`, `[1.0, 2]`, true)
	f.Add("a 1\n", `"`, false)
	f.Add("", `{}`, true)
	f.Fuzz(func(t *testing.T, a, b string, unordered bool) {
		r := Rules{Unordered: unordered, Tolerance: 1e-9}
		if (r.Diff(raw(a), raw(b)) == "") != (r.Diff(raw(b), raw(a)) == "") {
			t.Error("sameness depends on the order of the arguments")
		}
		if recall, _ := r.Recall(data(a), raw(b)); recall != nil && (*recall < 0 || *recall > 1) {
			t.Errorf("recall %v", *recall)
		}
	})
}
