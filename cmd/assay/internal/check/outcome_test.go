package check

import (
	"bytes"
	"encoding/xml"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/renderer/html"
)

func TestUsersTextStaysText(t *testing.T) {
	const text = "<script>*x* [a](b) ]]> @team\x1b\n# <script>\r```\r<script>"
	o := &Outcome{Title: text, Chosen: text, Notes: []string{text}, Findings: []Finding{
		{Name: text, Broken: true, Reason: text, Detail: text}, {Name: text}, {Name: text, Skipped: true},
	}}
	var page bytes.Buffer
	if err := goldmark.New(goldmark.WithRendererOptions(html.WithUnsafe())).Convert(o.Markdown(), &page); err != nil {
		t.Fatal(err)
	}
	for _, markup := range []string{"<script", "<em>", "<a ", "<h1"} {
		if strings.Contains(page.String(), markup) {
			t.Errorf("the summary has %s:\n%s", markup, &page)
		}
	}

	data, err := o.JUnit()
	if err != nil {
		t.Fatal(err)
	}
	var read junitSuites
	if err := xml.Unmarshal(data, &read); err != nil {
		t.Fatal(err)
	}
	s := read.Suite
	if s.Tests != 3 || s.Failures != 1 || s.Skipped != 1 || s.Cases[0].Failure.Message != strings.ReplaceAll(text, "\x1b", "\ufffd") {
		t.Errorf("read back as %+v", s)
	}
}
