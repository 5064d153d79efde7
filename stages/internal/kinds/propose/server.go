package propose

import (
	"fmt"
	"net/url"
	"strings"

	"github.com/assay/assay/exec"
	"github.com/assay/assay/stages/internal/build"
	"github.com/assay/assay/stages/internal/kind"
	"github.com/assay/assay/stages/result"
)

type writtenServer struct {
	Command string `toml:"command,short"`
	Ready   string `toml:"ready"`
}

func (w writtenCandidate) onlyServes() bool {
	return w.Server != nil && w.Func+w.Command+w.Worker+w.Bench == ""
}

func (w writtenCandidate) server(d *exec.Draft, names *build.Names, path string) *result.Server {
	s := w.Server
	if s == nil {
		return nil
	}
	if strings.TrimSpace(s.Command) == "" {
		d.Fault(path+".server", `this server has no command; write server = { command = "..." }`)
	}
	if _, err := url.ParseRequestURI(s.Ready); s.Ready != "" && (err != nil || s.Ready[0] != '/' || strings.HasPrefix(s.Ready, "//")) {
		d.Fault(path+".server.ready", fmt.Sprintf(`%.60q is no path on the server; write one such as "/health", or leave ready out to wait for the port`, s.Ready))
	}
	for _, key := range []string{"setup", "prepare", "teardown", "decode"} {
		if w.onlyServes() && d.Has(path+"."+key) {
			d.Fault(path+"."+key, key+" is for a func or a command, and this candidate is only a server; remove it")
		}
	}
	return &result.Server{Command: names.Command(path+".server.command", s.Command), Ready: s.Ready}
}

// RefuseBareServers faults a stage that calls the candidates, if one is only a server.
func RefuseBareServers(d *exec.Draft) {
	s := kind.Settings[Settings](d.Input(result.Candidates))
	if s == nil {
		return
	}
	for _, c := range s.proposal.Candidates {
		if c.Server != nil && c.Code.Lang == "" {
			d.Fault("", fmt.Sprintf("%q is only a server, so there is nothing to call; give it a func or a command as its client, or send it requests with stage=load", c.Name))
			return
		}
	}
}
