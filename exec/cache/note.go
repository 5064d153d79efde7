package cache

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/assay/assay/exec/whole"
)

// Notes are small records that, unlike entries, change under one name: what a
// study's last run used, which files a command writes. They are filed by topic.

// NotePath returns where a note is kept.
func (c *Cache) NotePath(topic, name string) string {
	return filepath.Join(c.Dir, "notes", topic, Sum([]byte(name))[:32]+".json")
}

// ReadNote returns a note, or the zero value if it is missing or damaged.
func ReadNote[T any](c *Cache, topic, name string) T {
	var note, zero T
	data, err := os.ReadFile(c.NotePath(topic, name))
	if err != nil || json.Unmarshal(data, &note) != nil {
		return zero
	}
	return note
}

// Notes returns the readable notes of a topic, by the path of their files.
func Notes[T any](c *Cache, topic string) map[string]T {
	dir := filepath.Dir(c.NotePath(topic, ""))
	files, _ := os.ReadDir(dir)
	notes := map[string]T{}
	for _, file := range files {
		var note T
		path := filepath.Join(dir, file.Name())
		if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &note) == nil {
			notes[path] = note
		}
	}
	return notes
}

// WriteNote replaces a note.
func WriteNote[T any](c *Cache, topic, name string, note T) error {
	data, err := json.Marshal(note)
	if err != nil {
		return err
	}
	if err := c.create(); err != nil {
		return err
	}
	return whole.Write(whole.File{Path: c.NotePath(topic, name), Data: data})
}
