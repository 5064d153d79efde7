package say

import "fmt"

// These say how a study, and not a candidate, may be to blame for a wrong answer. Each is stored
// with its counterexample, and completes the caveat that the study may be unfair.

// DiffersOnly is for an answer that a setting of verify would accept.
func DiffersOnly(how, setting string) string {
	return fmt.Sprintf("The answer that failed differs only in %s. If that does not matter, write %s in verify.", how, setting)
}

// FileCompared is for an answer that was held against a file which the oracle wrote.
func FileCompared(file, oracle string) string {
	return fmt.Sprintf("If %s is no part of the answer, give %s a decode that prints what is.", file, oracle)
}

// FileMeant is for a case whose key has the name of a file as its text.
func FileMeant(key, name, fileKey string) string {
	return fmt.Sprintf("In its case, %s = %q is that very text; for what the file holds, write %s.", key, name, fileKey)
}
