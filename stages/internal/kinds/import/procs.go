package imports

// restoreEndings gives back to Go's names an ending that was taken for GOMAXPROCS. With one
// processor go test adds no suffix, so BenchmarkCopy/block-64 looks like a run on 64. Such
// a label is known by its names, which meet those of the other labels as they are written.
func restoreEndings(all []*series) {
	labelsOf := map[string]map[string]bool{} // by name
	for _, s := range all {
		if labelsOf[s.name] == nil {
			labelsOf[s.name] = map[string]bool{}
		}
		labelsOf[s.name][s.label] = true
	}
	elsewhere := func(name, label string) bool {
		return len(labelsOf[name]) > 1 || len(labelsOf[name]) == 1 && !labelsOf[name][label]
	}
	asWritten, asCut := map[string]int{}, map[string]int{} // how many names of a label meet another's
	for _, s := range all {
		if s.procs != "" && elsewhere(s.name+s.procs, s.label) {
			asWritten[s.label]++
		}
		if s.procs != "" && elsewhere(s.name, s.label) {
			asCut[s.label]++
		}
	}
	for _, s := range all {
		if n := asWritten[s.label]; s.procs != "" && n > 0 && n >= asCut[s.label] {
			s.name, s.procs = s.name+s.procs, ""
			s.parts = splitName(s.name, "=")
		}
	}
}
