package gocode

import (
	"fmt"
	"os"
	"testing"
)

func TestTheShelfDropsTheLinksThatAreLongestUnused(t *testing.T) {
	s := shelf{room: 60}
	var programs []*Program
	for i := range 10 {
		p := &Program{dir: t.TempDir(), tested: fmt.Sprint("package", i%9)} // the last is the first one's rival
		if err := os.WriteFile(p.pathOf(0), nil, 0o666); err != nil {
			t.Fatal(err)
		}
		p.links.Store(0, nil)
		programs = append(programs, p)
		s.use(programs[0])
		s.use(p)
		s.add(p, 10)
	}
	for i, p := range programs {
		_, err := os.Stat(p.pathOf(0))
		_, known := p.links.Load(0)
		if want := i == 0 || i > 4; want != (err == nil) || want != known {
			t.Errorf("program %d: on the disk %v, known %v, want %v", i, err == nil, known, want)
		}
	}
}
