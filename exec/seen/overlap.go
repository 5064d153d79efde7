package seen

import (
	"maps"
	"path"
	"slices"
)

// Made returns the files that the work on a list has left, but for those that tools keep for themselves.
func (v *View) Made(l *List) []string {
	return slices.DeleteFunc(slices.Collect(maps.Keys(l.Left)), func(name string) bool { return v.ofTool(v.Path(name)) })
}

// Consults reports whether the work read or sought a file, or a folder around it that was missing, or listed its folder.
func (l *List) Consults(name string) bool {
	_, carried := l.Carried[name]
	_, listed := l.Folders[path.Dir(name)]
	if carried || listed || l.Files[name] != "" {
		return true
	}
	for dir := path.Dir(name); dir != path.Dir(dir); dir = path.Dir(dir) {
		if l.Files[dir] == absent {
			return true
		}
	}
	return false
}
