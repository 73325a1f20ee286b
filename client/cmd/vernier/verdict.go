package main

import (
	"bytes"
	"os"
	"strings"

	"github.com/spf13/pflag"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/output"
	"github.com/vernier/vernier/client/ledger"
	"github.com/vernier/vernier/client/report"
)

// verdictReport is how gate and status end.
type verdictReport struct {
	*app
	junit, markdown string
	shardFile       string
	screenshots     string
	verbose         bool
}

func (v *verdictReport) addFlags(flags *pflag.FlagSet) {
	flags.StringVar(&v.junit, "junit", "", "also write JUnit XML to this `file`")
	flags.StringVar(&v.markdown, "markdown", "", "also write a summary for a pull request to this `file`")
	flags.StringVar(&v.screenshots, "screenshots", "", "also save the screenshots that wait for approval in this `folder`, for vernier approve --from")
	flags.BoolVarP(&v.verbose, "verbose", "v", false, "list every cell, not only those that need attention")
}

// checkOutputs refuses before any work is done.
func (v *verdictReport) checkOutputs(l *ledger.Ledger) error {
	if info, err := os.Stat(v.screenshots); err == nil && !info.IsDir() || strings.Contains(v.screenshots, ledger.BaselineFolder) {
		return exit.Usagef("--screenshots needs a folder, and one outside %s", ledger.BaselineFolder)
	}
	if v.junit+v.markdown+v.shardFile == "" {
		return nil
	}
	status, err := l.Status()
	if err != nil {
		return err
	}
	for _, path := range []string{v.junit, v.markdown, v.shardFile} {
		if err := output.Check(path, projectInputs(status)); path != "" && err != nil {
			return exit.AsUsage(err)
		}
	}
	return nil
}

// finish writes the reports that were asked for, prints the run and gives the exit code.
func (v *verdictReport) finish(l *ledger.Ledger, run *ledger.Run) error {
	for _, file := range []struct {
		path  string
		write func(*ledger.Run) []byte
	}{{v.junit, report.JUnit}, {v.markdown, report.Markdown}} {
		if file.path == "" {
			continue
		}
		if err := output.Write(file.path, bytes.NewReader(file.write(run)), projectInputs(run.Status)); err != nil {
			return err
		}
	}
	if v.screenshots != "" {
		if err := l.SaveScreenshots(run, v.screenshots); err != nil {
			return err
		}
	}
	if err := v.writeShard(l, run); err != nil {
		return err
	}
	if err := v.PrintRun(l, run, v.verbose); err != nil {
		return err
	}
	switch overall := run.Stage(); {
	case overall == ledger.Failing:
		return exit.Failed
	case run.Trouble != nil:
		return exit.CodeOf(run.Trouble)
	case overall == ledger.Unproven:
		return exit.Unproven
	}
	return nil
}
