package picture

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestSVGOnlyDraws(t *testing.T) {
	const open = `<svg xmlns="http://www.w3.org/2000/svg" xmlns:xlink="http://www.w3.org/1999/xlink">`
	for body, want := range map[string]string{
		`<script>f()</script><g onclick="f()" OnLoad="f()" fill="red"/>`:                    `<g fill="red"></g>`,
		`<h:script xmlns:h="http://www.w3.org/1999/xhtml">f()</h:script>`:                   ``,
		`<foreignObject><g/></foreignObject><set attributeName="href" to="b"/>`:             ``,
		`<a xlink:href="javascript:f()"><text>a &lt; b&nbsp;</text></a>`:                    "<g><text>a &lt; b\u00a0</text></g>",
		`<use xlink:href="#a"/><use href="other.svg#a"/>`:                                   `<use xlink:href="#a"></use><use></use>`,
		`<image href="data:image/png;base64,AA"/><image href="data:image/svg+xml,a"/>`:      `<image href="data:image/png;base64,AA"></image><image></image>`,
		`<g xmlns:x="http://www.w3.org/1999/xlink" xml:base="a/"><use x:href="a.svg"/></g>`: `<g><use></use></g>`,
		`<g clip-path="url(#a)" fill="URL(a.svg#b)" style="mask:u\rl('a.png')"/>`:           `<g clip-path="url(#a)" fill="removed(a.svg#b)" style="mask:removed('a.png')"></g>`,
		`<style>@imp<!-- -->ort "a.css"; a>b{fill:ur<![CDATA[l(a.png)]]>}</style>`:          `<style>@removed &quot;a.css&quot;; a&gt;b{fill:removed(a.png)}</style>`,
		`<style>a{mask:image-set("a.png" 1x)}</style><?xml-stylesheet href="a.css"?>`:       `<style>a{mask:removed(&quot;a.png&quot; 1x)}</style>`,
	} {
		got, err := cleanSVG([]byte("\ufeff<?xml version='1.0' encoding='ISO-8859-1'?><!DOCTYPE svg>" + open + body + "</svg>"))
		if string(got) != open+want+"</svg>" || err != nil {
			t.Errorf("%s: got %s, %v; want %s", body, got, err, want)
		}
		if again, _ := cleanSVG(got); string(again) != string(got) {
			t.Errorf("%s: a second pass gives %s", body, again)
		}
	}
}

func TestBadSVG(t *testing.T) {
	for _, text := range []string{"", "text", "<html/>", "<svg><g>", `<!DOCTYPE svg [<!ENTITY a "b">]><svg>&a;</svg>`, "<svg>" + strings.Repeat("<g>", 1000)} {
		if _, err := cleanSVG([]byte(text)); err == nil {
			t.Errorf("%.40q passed", text)
		}
	}
}

func TestGather(t *testing.T) {
	gather := func(files ...string) (names []string, err error) {
		dir := t.TempDir()
		for _, name := range files {
			content := map[string]string{".svg": "<svg/>", ".png": "\x89PNG\r\n\x1a\n"}[strings.ToLower(filepath.Ext(name))]
			if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
				t.Fatal(err)
			}
		}
		pictures, err := Gather(dir)
		for _, p := range pictures {
			names = append(names, p.Name)
		}
		return names, err
	}
	if got, err := gather("f10.PNG", "f9.svg", "f9.png", "f9.pdf", "notes.txt"); !slices.Equal(got, []string{"f9", "f9-svg", "f10"}) {
		t.Errorf("got %v, %v", got, err)
	}
	for file, want := range map[string]string{"a.pdf": "write PNG or SVG", "a.jpg": "a.jpg: it is empty"} {
		if _, err := gather(file); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", file, err, want)
		}
	}
}
