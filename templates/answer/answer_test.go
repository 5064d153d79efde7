package answer

import (
	"testing"

	. "github.com/assay/assay/templates/protocol"
)

func data(s string) Value { return Value{Kind: JSON, Data: []byte(s)} }
func raw(s string) Value  { return Value{Kind: Raw, Data: []byte(s)} }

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
		want, got Value
		recall    float64
	}{
		{data(`[1,2,3,4]`), data(`[4,4,9,1]`), 0.5},
		{data(`{"a":true,"b":true}`), data(`{"b": true}`), 0.5},
		{raw("a\nb\nc\nd\n"), raw("c\n"), 0.25},
		{data(`[1]`), data(`null`), 0},
	} {
		if got, listed := (Rules{}).Recall(c.want, c.got); !listed || *got != c.recall {
			t.Errorf("%s in %s: %v, %v", c.want.Data, c.got.Data, got, listed)
		}
	}
	if got, listed := (Rules{}).Recall(data(`[]`), data(`[1]`)); got != nil || !listed {
		t.Errorf("with nothing to find: %v, %v", got, listed)
	}
}

func FuzzDiff(f *testing.F) {
	f.Add(`[1,{"a":"]"}]`, `[1.0, 2]`, true)
	f.Add("a 1\n", `"`, false)
	f.Add("", `{}`, true)
	f.Fuzz(func(t *testing.T, a, b string, unordered bool) {
		r := Rules{Unordered: unordered, Tolerance: 1e-9}
		if (r.Diff(raw(a), raw(b)) == nil) != (r.Diff(raw(b), raw(a)) == nil) {
			t.Error("sameness depends on the order of the arguments")
		}
		if recall, _ := r.Recall(data(a), raw(b)); recall != nil && (*recall < 0 || *recall > 1) {
			t.Errorf("recall %v", *recall)
		}
	})
}

func TestOverlap(t *testing.T) {
	for _, c := range []struct {
		want, got string
		overlap   float64
	}{
		{`[1,2]`, `[2,1]`, 1}, {`[1,2,3,4]`, `[1]`, 0.25}, {`[1]`, `[1,2,3,4]`, 0.25}, {`[1,2]`, `[1,3]`, 0.5}, {`[1]`, `[1,1]`, 0.5}, {`[]`, `[1]`, 0},
	} {
		if got, _ := (Rules{}).Overlap(data(c.want), data(c.got)); got == nil || *got != c.overlap {
			t.Errorf("%s against %s: got %v", c.got, c.want, got)
		}
	}
	if got, listed := (Rules{}).Overlap(data(`[]`), data(`[]`)); got != nil || !listed {
		t.Errorf("with nothing on either side, got %v", got)
	}
}
