package build

import "testing"

func TestTracebackLosesItsFolders(t *testing.T) {
	got := tracedFolders().ReplaceAllString("main.f()\n\t/srv/my code/sorts/quick.go:12 +0x1f\n\t~/go/x/y.s:3\n\t/assay-bind-8:7\n\t/a/b is text\n", "\t$1")
	if want := "main.f()\n\tsorts/quick.go:12 +0x1f\n\tx/y.s:3\n\tassay-bind-8:7\n\t/a/b is text\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
