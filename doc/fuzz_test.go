package doc

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
)

func FuzzInfo(f *testing.F) {
	for _, seed := range []string{"toml config", "toml stage=a id='b", "c++ source file=\"a b\"", "toml stage: x", "= = '", "{.go .source}"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		in := parseInfo(text)
		if in.missed && in.flaws == nil || in.role == roleProse && in.flaws != nil {
			t.Errorf("%q gives %+v", text, in)
		}
		if in.role == roleStage && in.flaws == nil && parseInfo(in.spelling()).kind != in.kind {
			t.Errorf("%q is not spelt %q", text, in.spelling())
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{
		whole, "---\na: b\n---\nT\n=\n", "> - ´´´toml stage=a\n>\t´´´\n{{ a.raw[0] | ms }}", "<p>\n~~~go source\n~~~toml config", "\xff\xfe#\x00", "-\t´´´\n\t\tx\n-\t# {{ @a",
	} {
		f.Add(ticks(seed), "a.b[0]=1,2")
	}
	f.Fuzz(func(t *testing.T, text, set string) {
		s, faults := Parse("s.md", []byte(text), []string{set})
		for _, fault := range faults {
			if fault.Message == "" || fault.Line < 0 || fault.Line > len(text) {
				t.Errorf("fault %+v", fault)
			}
		}
		spans := s.Hidden
		for _, stage := range s.Stages {
			spans = append(spans, stage.Span)
			_, _ = stage.Decode(new(settings), []string{"sizes"})
		}
		for _, r := range s.Refs {
			spans = append(spans, r.Span)
			wantEqual(t, s.Text[r.Start:r.Start+2]+s.Text[r.End-2:r.End], "{{}}")
			_ = r.Check(reflect.TypeFor[output]())
			_, _ = r.Resolve([]byte(outputJSON))
		}
		for _, span := range spans {
			if span.Start >= span.End || span.End > len(s.Text) || span.Line != 1+strings.Count(s.Text[:span.Start], "\n") {
				t.Errorf("span %+v in %q", span, s.Text)
			}
		}
	})
}

func FuzzDecode(f *testing.F) {
	for _, seed := range []string{
		"n = 1e6\nsizes = [1, 2]\ninput = { a = [nan, 07:00:00] }", "[[candidate]]\nname = '''\n''''\n[candidate.params]\n\"\\e\" = 1",
		"properties = ['a', {func = 1}]", "[adr]\ndate = '1 May 2026'\nsupersedes = [1]", "a = [[{", "warmup = -1\nbudget = '1e9h'",
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, body string) {
		root, _ := parseTOML(body, 1)
		if root == nil {
			return
		}
		if v := root.value(); !json.Valid([]byte(v.JSON)) {
			t.Errorf("not JSON: %s", v.JSON)
		}
		run := func() Faults {
			stage := &Stage{root: root, Config: DefaultConfig()}
			_, faults := stage.Decode(new(settings), configFields().names())
			return faults
		}
		faults := run()
		wantEqual(t, run(), faults)
		for _, fault := range faults {
			if fault.Line < 2 || fault.Line > 2+strings.Count(body, "\n") {
				t.Errorf("fault outside the body: %v", fault)
			}
		}
	})
}
