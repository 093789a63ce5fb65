package kernelcmd

import (
	"encoding/xml"
	"fmt"

	"github.com/agentvector/agentvector/cmd/internal/cli"
	"github.com/agentvector/agentvector/fixtures"
)

type junitSuite struct {
	XMLName  xml.Name    `xml:"testsuite"`
	Name     string      `xml:"name,attr"`
	Tests    int         `xml:"tests,attr"`
	Failures int         `xml:"failures,attr"`
	Skipped  int         `xml:"skipped,attr"`
	Cases    []junitCase `xml:"testcase"`
}

type junitCase struct {
	File    string        `xml:"classname,attr"`
	Name    string        `xml:"name,attr"`
	Failure *junitProblem `xml:"failure"`
	Skipped *junitProblem `xml:"skipped"`
}

type junitProblem struct {
	Message string `xml:"message,attr"`
}

// junitReport spells out control characters, most of which XML cannot hold.
func junitReport(results []fixtures.Result) []byte {
	suite := junitSuite{Name: "av conform", Tests: len(results)}
	for _, r := range results {
		c := junitCase{File: cli.Clean(r.File), Name: cli.Clean(r.Description)}
		switch problem := (&junitProblem{cli.Clean(r.Problem)}); r.Score {
		case fixtures.Failed:
			c.Failure = problem
			suite.Failures++
		case fixtures.Skipped:
			c.Skipped = problem
			suite.Skipped++
		}
		suite.Cases = append(suite.Cases, c)
	}
	text, _ := xml.MarshalIndent(suite, "", "  ") // fails only on a type that it cannot write
	return fmt.Appendf(nil, "%s%s\n", xml.Header, text)
}
