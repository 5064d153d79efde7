package seen

import (
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/exec/cache"
	"github.com/assay/assay/exec/proc"
)

// Blocks is what a piece of work used of the study's file= blocks.
type Blocks struct {
	// Read holds the digest of each that it read, by the block's name.
	Read map[string]string `json:"read,omitempty"`
	// Names lists them all, if Listed: the work looked for what else there is.
	Names  []string `json:"names,omitempty"`
	Listed bool     `json:"listed,omitempty"`
}

func (v *View) blockDigests() map[string]string {
	digests := map[string]string{}
	for _, source := range v.study.Sources {
		if source.File != "" {
			digests[source.File] = cache.Sum([]byte(source.Code))[:digestLength]
		}
	}
	return digests
}

// usedBlocks returns the blocks that work has used in the folder that holds them. All
// count if it was not observed, or if it left or found another file there, since it
// then shares with other stages what may have been made from any block.
func (v *View) usedBlocks(w Work) *Blocks {
	all := v.blockDigests()
	every := &Blocks{Read: all, Names: slices.Sorted(maps.Keys(all)), Listed: true}
	if w.Unobserved != "" {
		return every
	}
	used, resolved := &Blocks{Read: map[string]string{}}, resolve(w.BlockDir)
	for _, trail := range w.Trails {
		for _, a := range trail.Accesses {
			file := v.tidy(a.Path)
			name, ok := below(w.BlockDir, file)
			if !ok {
				name, ok = below(resolved, file)
			}
			switch {
			case !ok, within(name, "__pycache__"): // Python holds each of those against its source
			case all[name] != "" && a.Op != proc.Write:
				used.Read[name] = all[name]
			case isFile(file):
				return every
			default:
				used.Names, used.Listed = every.Names, true
			}
		}
	}
	return used
}

func below(dir, file string) (name string, ok bool) {
	if !inside(dir, file) {
		return "", false
	}
	return filepath.ToSlash(strings.TrimPrefix(file[len(dir):], separator)), true
}

func isFile(file string) bool {
	info, err := os.Lstat(file)
	return err == nil && !info.IsDir()
}

// blockChanges words how the study's blocks differ from those that work has used.
func (v *View) blockChanges(used *Blocks) (changes []string) {
	if used == nil {
		return nil
	}
	now := v.blockDigests()
	note := func(name, how string) { changes = append(changes, "the block file="+name+how) }
	for name, digest := range now {
		if was, read := used.Read[name]; read && was != digest {
			note(name, " changed")
		} else if used.Listed && !slices.Contains(used.Names, name) {
			note(name, " is new")
		}
	}
	for _, name := range slices.AppendSeq(slices.Clone(used.Names), maps.Keys(used.Read)) {
		if now[name] == "" {
			note(name, " is gone")
		}
	}
	return changes
}
