// Package starter writes a study to begin from.
package starter

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/assay/assay/doc"
	"github.com/assay/assay/templates"
)

// A Template is one kind of starter.
type Template struct {
	Name, About string
	synonyms    []string
}

// Templates lists the starters. The first is the default.
var Templates = []Template{
	{"go", "Go functions", []string{"golang", "function", "functions", "default"}},
	{"queries", "Go functions that query one structure", []string{"query", "lookup", "argument"}},
	{"commands", "command lines, in any language", []string{"command", "cmd", "cli", "shell", "sh", "bash"}},
	{"python", "Python functions", []string{"py", "python3"}},
	{"load", "servers under load", []string{"server", "servers", "http"}},
	{"import", "results that were measured elsewhere", []string{"imports", "imported", "results", "csv"}},
	{"notebook", "plans by their cost, from data, SQL and charts", []string{"data", "sql", "cells", "analysis"}},
	{"optimizers", "optimizers on test functions", []string{"optimizer", "optimize", "optimization", "optimisers", "optimiser", "optimise"}},
}

func text(template string) ([]byte, error) {
	wanted := strings.ToLower(strings.TrimSpace(template))
	var names []string
	for _, t := range Templates {
		if t.Name == wanted || slices.Contains(t.synonyms, wanted) {
			return templates.Starters.ReadFile("starters/" + t.Name + ".md")
		}
		names = append(names, t.Name)
	}
	return nil, fmt.Errorf("--template: no starter %q; %s", template, doc.Suggest(wanted, names))
}

// fileOf returns the file for a study's name, which may have a folder and an extension.
func fileOf(name string) (string, error) {
	_, base := filepath.Split(name)
	switch extension := strings.ToLower(filepath.Ext(base)); {
	case strings.Trim(base, ". ") == "":
		return "", fmt.Errorf("%q names no file; write a name such as %s", name, filepath.Join(name, "study"))
	case extension != ".md" && extension != ".markdown":
		name += ".md"
	}
	if strings.HasSuffix(strings.ToLower(name), ".report.md") {
		return "", fmt.Errorf("%s is the name of a report; choose another", name)
	}
	return filepath.Clean(name), nil
}

// Write writes a starter and returns its path. It never replaces a file.
func Write(name, template string) (string, error) {
	data, err := text(template)
	if err != nil {
		return "", err
	}
	path, err := fileOf(name)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if errors.Is(err, fs.ErrExist) {
		return "", fmt.Errorf("%s exists already; choose another name", path)
	} else if err != nil {
		return "", err
	}
	_, err = f.Write(data)
	if err = errors.Join(err, f.Close()); err != nil {
		_ = os.Remove(path)
	}
	return path, err
}
