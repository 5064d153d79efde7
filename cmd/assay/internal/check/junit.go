package check

import (
	"encoding/xml"
	"path/filepath"
	"strings"
)

type junitSuites struct {
	XMLName xml.Name `xml:"testsuites"`
	junitCounts
	Suite junitSuite `xml:"testsuite"`
}

type junitCounts struct {
	Tests    int `xml:"tests,attr"`
	Failures int `xml:"failures,attr"`
	Errors   int `xml:"errors,attr"`
}

type junitSuite struct {
	Name string `xml:"name,attr"`
	junitCounts
	Skipped int         `xml:"skipped,attr"`
	Cases   []junitCase `xml:"testcase"`
	Out     string      `xml:"system-out,omitempty"`
}

type junitCase struct {
	Name    string        `xml:"name,attr"`
	Class   string        `xml:"classname,attr"`
	Failure *junitMessage `xml:"failure"`
	Error   *junitMessage `xml:"error"` // a doubt, which a server must not count as a pass
	Skipped *junitMessage `xml:"skipped"`
}

type junitMessage struct {
	Message string `xml:"message,attr"`
	Text    string `xml:",chardata"`
}

// JUnit returns the findings as the XML that CI servers read, one test each.
func (o *Outcome) JUnit() ([]byte, error) {
	suite := junitSuite{Name: o.Title, Out: strings.Join(o.Notes, "\n")}
	suite.Tests = len(o.Findings)
	class := "assay." + strings.TrimSuffix(filepath.Base(o.File), filepath.Ext(o.File))
	for _, f := range o.Findings {
		c := junitCase{Name: o.Chosen + " " + string(f.Name), Class: class}
		// Some servers show only the attribute, and others only the text.
		message := &junitMessage{f.Reason, strings.TrimSpace(f.Reason + "\n" + f.Detail)}
		switch {
		case f.Broken:
			c.Failure = message
			suite.Failures++
		case f.InDoubt:
			c.Error = message
			suite.Errors++
		case f.Skipped:
			c.Skipped = message
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	data, err := xml.MarshalIndent(junitSuites{junitCounts: suite.junitCounts, Suite: suite}, "", "  ")
	return []byte(xml.Header + string(data) + "\n"), err
}
