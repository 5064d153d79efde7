// Package service holds the studies that race real libraries. It is a module of
// its own, so that Assay does not depend on them.
//
// The package is Assay's own, and has no API.
package service

// The studies' code is in Markdown, where "go mod tidy" does not look.
import (
	_ "github.com/goccy/go-json"
	_ "github.com/hashicorp/golang-lru/arc/v2"
	_ "github.com/hashicorp/golang-lru/v2"
	_ "github.com/json-iterator/go"
	_ "github.com/segmentio/encoding/json"
)
