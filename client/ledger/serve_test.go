//go:build unix

package ledger_test

import (
	"context"
	"fmt"
	"log"
	"net"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/devserver"
	"github.com/vernier/vernier/client/internal/ledgertest"
	"github.com/vernier/vernier/client/ledger"
)

// With this variable, the test program is a development server, which ends when it is asked for /crash.
func init() {
	if address := os.Getenv("VERNIER_TEST_SERVE"); address != "" {
		log.Fatal(http.ListenAndServe(address, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
			if r.URL.Path == "/crash" {
				log.Fatal("out of memory")
			}
		})))
	}
}

// serving is a project whose server is, as under npm, a child of its command. In keys, SERVER stands for that command.
func serving(t *testing.T, keys string) (p *ledgertest.Project, url string) {
	free, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	_ = free.Close()
	url = "http://" + free.Addr().String() + "/"
	command := fmt.Sprintf("echo start >> starts; VERNIER_TEST_SERVE=%s '%s' & wait $!", free.Addr(), os.Args[0])
	subjects := oneCheckOf("{file: a.html}", fmt.Sprintf("{id: dev, url: %q, routes: [/, /b], inputs: [src/*]}", url))
	return ledgertest.New(t, files{"a.html": "", "src/app.js": "", ledger.ProjectFile: fmt.Sprintf("serve: {url: %q, %s}\n%s",
		url, strings.Replace(keys, "SERVER", command, 1), subjects)}), url
}

func TestAServerRunsOnlyWhileCellsNeedIt(t *testing.T) {
	p, url := serving(t, `command: "SERVER"`)
	p.Service.Hook(func(job ledgertest.Job, result *api.Result) {
		if job.Request.Source.URL != "" && !devserver.Listens(t.Context(), url) {
			ledgertest.Set(result, "errors", "1")
		}
	})
	p.Run(ledger.GateOptions{Choice: ledger.Choice{Subjects: []string{"a"}}})
	p.Run()
	p.Write("a.html", "edited")
	p.Run()
	p.Stands("a approved pass; dev/b approved pass; dev/index approved pass")
	if starts := p.Read("starts"); starts != "start\n" || devserver.Listens(t.Context(), url) {
		t.Errorf("the server should have started once, and stopped; its log is %q", starts)
	}

	p.Must(p.Snapshot(""))
	p.Write(ledger.ProjectFile, strings.Replace(p.Read(ledger.ProjectFile), "echo start", "echo other", 1))
	p.Stands("a approved pass; dev/b unproven stale; dev/index unproven stale; ratchet; ratchet")
}

func TestAnInterruptedGateStopsItsServer(t *testing.T) {
	p, url := serving(t, `command: "SERVER"`)
	ctx, interrupt := context.WithCancel(t.Context())
	p.Service.Hook(func(ledgertest.Job, *api.Result) { interrupt() })
	run, err := p.Gate(ctx, client.New(p.Service.URL), ledger.GateOptions{})
	p.Must(err)
	p.Says(run.Trouble, "canceled")
	if devserver.Listens(t.Context(), url) {
		t.Error("the server outlived the gate")
	}
}

func TestAServerThatFailsIsQuoted(t *testing.T) {
	for keys, parts := range map[string][]string{
		`command: "printf '\\033[31mno vite'; exit 7"`:        {"ended (exit status 7) before http://", "It printed:\n  no vite"},
		`command: "echo on 3000; sleep 600", timeout_ms: 300`: {"did not answer within 300ms", "timeout_ms"},
	} {
		p, _ := serving(t, keys)
		p.Says(p.Run().Trouble, parts...)
		p.Stands("a unproven not_run; dev/b unproven not_run; dev/index unproven not_run")
	}
}

func TestAServersDeathIsNoFailureOfThePage(t *testing.T) {
	p, url := serving(t, `command: "SERVER"`)
	p.Service.Hook(func(_ ledgertest.Job, result *api.Result) {
		for devserver.Listens(t.Context(), url+"crash") || devserver.Listens(t.Context(), url) {
			t.Log("the server still listens")
		}
		ledgertest.Set(result, "errors", "1")
	})
	p.Says(p.Run(ledger.GateOptions{Choice: ledger.Choice{Subjects: []string{"dev"}}}).Trouble, "while its pages were being checked", "out of memory")
	p.Stands("a unproven not_run; dev/b unproven not_run; dev/index unproven not_run")
}

func TestARunningServerIsUsedOnlyOnRequest(t *testing.T) {
	p := ledgertest.New(t, nil)
	subject := fmt.Sprintf("{id: dev, serve: {command: exit 1, url: %q, reuse: false}}", p.Service.URL)
	p.Write(ledger.ProjectFile, oneCheckOf(subject))
	p.Says(p.Run().Trouble, "already", "reuse: true")
	p.Write(ledger.ProjectFile, oneCheckOf(strings.Replace(subject, "false", "true", 1)))
	if run := p.Run(); !run.Holds() {
		t.Error(run.Headline(), run.Trouble)
	}
}
