// Command vernierd runs Vernier's service. The command is meant for users; its package has nothing to import.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"
	"time"

	"github.com/spf13/pflag"
	"go.uber.org/zap"
	"go.uber.org/zap/zapcore"

	"github.com/vernier/vernier/server"
	"github.com/vernier/vernier/server/browser"
)

// Set by the linker's -X.
var version, commit string

func main() {
	options, err := parseOptions(os.Args[1:], os.Getenv)
	switch {
	case errors.Is(err, pflag.ErrHelp):
		fmt.Print(usage())
	case err != nil:
		fmt.Fprintf(os.Stderr, "vernierd: %v\nvernierd --help lists the flags.\n", err)
		os.Exit(2)
	case options.showVersion:
		version, commit := buildVersion()
		fmt.Printf("vernierd %s (%s)\n", version, commit)
	case options.healthCheck:
		err = checkHealth(options.config.Listen)
	default:
		err = serve(options)
	}
	if err != nil && !errors.Is(err, pflag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "vernierd:", err)
		os.Exit(1)
	}
}

func serve(options options) error {
	browser.PreferThroughput()
	config := options.config
	config.Version, config.Commit = buildVersion()
	config.Log = newLog(options.logLevel)
	stopping, outOfTime := watchForStop(options)
	service, err := server.Start(stopping, config)
	if err != nil {
		if stopping.Err() != nil {
			return nil
		}
		return err
	}
	config.Log.Info("listening", zap.String("url", service.URL()), zap.String("version", config.Version))
	fmt.Println("vernierd listening on", service.URL())
	select {
	case <-stopping.Done():
	case <-service.Stopped():
		err = errors.New("the listener failed")
	}
	config.Log.Info("draining")
	service.Shutdown(outOfTime)
	return err
}

// watchForStop ends stopping at the first signal, and outOfTime at the second or when the drain's time is up.
// The end of stdin ends both: whoever wanted the answers has gone.
func watchForStop(options options) (stopping, outOfTime context.Context) {
	outOfTime, giveUp := context.WithCancel(context.Background())
	stopping, stop := context.WithCancel(outOfTime)
	// Without this, logging to a parent that has died would kill us before we had cleaned up.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, syscall.SIGTERM, syscall.SIGINT)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}
	go func() {
		<-signals
		stop()
		select {
		case <-signals:
		case <-time.After(options.drain):
		}
		giveUp()
	}()
	if options.exitWithStdin {
		go func() {
			_, _ = io.Copy(io.Discard, os.Stdin)
			giveUp()
		}()
	}
	return stopping, outOfTime
}

func newLog(level zapcore.Level) *zap.Logger {
	encoding := zap.NewProductionEncoderConfig()
	encoding.EncodeTime = zapcore.ISO8601TimeEncoder
	return zap.New(zapcore.NewCore(zapcore.NewJSONEncoder(encoding), zapcore.Lock(os.Stderr), level))
}

func buildVersion() (string, string) {
	defaults := server.DefaultConfig()
	built, revision := defaults.Version, defaults.Commit
	if info, ok := debug.ReadBuildInfo(); ok {
		if info.Main.Version != "" && info.Main.Version != "(devel)" {
			built = info.Main.Version
		}
		for _, setting := range info.Settings {
			if setting.Key == "vcs.revision" {
				revision = setting.Value
			}
		}
	}
	return cmp.Or(version, built), cmp.Or(commit, revision)
}
