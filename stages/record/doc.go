// Package record holds what must outlive a release: the structs that cache keys are
// made from, and the migration through which an earlier release's data is read.
//
// A key is the hash of a struct's JSON. So in the structs of this package a field keeps
// its JSON name and its place, and a new one comes last and is left out while it is
// empty. The structs that stages work with are in no key, and may change freely.
//
// The package is Assay's own; its Go API may change in any release.
package record
