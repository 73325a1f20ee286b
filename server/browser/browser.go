// Package browser starts, supervises and lends headless Chromium processes, with the flags and the empty tabs that
// package page needs of them.
// It is not meant for users.
package browser

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/chromedp"

	"github.com/vernier/vernier/client/tail"
)

// Config says how to start a browser.
type Config struct {
	// Path is the program. See Find.
	Path string
	// Sandbox keeps Chromium's own sandbox on. It cannot be for root.
	Sandbox bool
	// Dir holds the browsers' profiles. Empty means the system's temporary folder.
	Dir string
	// PageBytes caps the memory of each page. 0 sets no cap.
	PageBytes int64
	// FontConfig, if set, is a fontconfig file that takes the place of the machine's and the user's.
	// Painting then does without what only some processors have, too.
	FontConfig string
	// GPU, if set, is EGL or Vulkan, through which the machine's driver composites and draws WebGL.
	GPU string
}

// Profile is what a browser is given at launch, and so keeps for life.
type Profile struct {
	Compositor string
	// SecureOrigin, if set, is an http origin that counts as secure.
	SecureOrigin string
}

// Browser is one running Chromium. Its Session talks to the browser itself.
type Browser struct {
	Session
	Profile
	// Version is Chromium's, such as 156.0.8078.159.
	Version string
	// Renderer names what composites and draws WebGL.
	Renderer string

	process    *exec.Cmd
	profileDir string
	footing    footing
	stderr     *tail.Writer
	killed     sync.Once
	why        atomic.Pointer[Why]
	spare      *Spare
	disposal   atomic.Pointer[Reply[cdp.Empty]] // of the last tab, unless it has been waited for
	jobs       int                              // that have used it
	vitals     []int                            // process ids, set before the browser is first lent
}

var errNoBrowser = errors.New("no headless Chromium on PATH: install Debian's chromium-headless-shell or Google's chrome-headless-shell, " +
	"or name one with --chromium")

// Find looks on PATH for a headless shell, the only build of Chromium that has frame control.
func Find() (string, error) {
	for _, name := range []string{"chromium-headless-shell", "chrome-headless-shell", "headless_shell", "headless-shell"} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return "", errNoBrowser
}

// Launch starts a browser and waits until it answers. ctx bounds the wait, not the browser's life.
func Launch(ctx context.Context, config Config, compositor string) (*Browser, error) {
	return launch(ctx, config, Profile{Compositor: compositor})
}

func launch(ctx context.Context, config Config, profile Profile) (*Browser, error) {
	if config.Path == "" {
		return nil, errNoBrowser
	}
	profileDir, err := os.MkdirTemp(config.Dir, "browser-")
	if err != nil {
		return nil, err
	}
	b := &Browser{Profile: profile, profileDir: profileDir, stderr: tail.New(keptStderrBytes)}
	if err := b.start(config); err != nil {
		return nil, errors.Join(fmt.Errorf("starting %s: %w", config.Path, err), os.RemoveAll(profileDir))
	}
	version, err := Call(ctx, b.Session, cdpbrowser.GetVersion, cdp.Empty{})
	if err == nil && config.PageBytes > 0 {
		err = b.capPages(config.PageBytes)
	}
	if err == nil {
		err = b.proveRenderer(ctx, config)
	}
	if err != nil {
		b.Close()
		return nil, launchFailure(config, err, b.stderr.String())
	}
	_, b.Version, _ = strings.Cut(version.Product, "/")
	if err := checkVersion(config.Path, b.Version); err != nil {
		b.Close()
		return nil, err
	}
	return b, nil
}

func (b *Browser) start(config Config) error {
	commandsOut, commandsIn, err := os.Pipe()
	if err != nil {
		return err
	}
	defer func() { _ = commandsOut.Close() }()
	repliesOut, repliesIn, err := os.Pipe()
	if err != nil {
		return errors.Join(err, commandsIn.Close())
	}
	defer func() { _ = repliesIn.Close() }()
	pipe := chromedp.NewPipeConn(repliesOut, commandsIn)

	b.process = exec.Command(config.Path, flagsFor(config, b.Compositor, b.profileDir)...)
	b.process.ExtraFiles = []*os.File{commandsOut, repliesIn}                                // Chromium exits when these close, so it cannot outlive us
	b.process.Env = append(inheritedEnvironment(), "TMPDIR="+b.profileDir, "LC_ALL=C.UTF-8") // in the C locale, file names with accents are lost
	if config.FontConfig != "" {
		b.process.Env = append(b.process.Env, "FONTCONFIG_FILE="+config.FontConfig)
	}
	if config.GPU != "" {
		b.process.Env = append(b.process.Env, driverEnvironment()...)
	}
	// Every child inherits stderr, so waiting for it to close waits for them all.
	b.process.Stderr = b.stderr
	b.process.WaitDelay = 2 * time.Second
	b.process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	if b.SecureOrigin != "" {
		if err := b.trustOrigin(config); err != nil {
			return errors.Join(err, pipe.Close())
		}
	}
	if err := b.process.Start(); err != nil {
		return errors.Join(err, pipe.Close())
	}
	b.Session = Session{connection: newConnection(pipe)}
	return nil
}

// inheritedEnvironment is only what finds programs, libraries and fonts: the rest may hold secrets.
func inheritedEnvironment() []string {
	needed := []string{"PATH", "HOME", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH", "XDG_DATA_HOME",
		"XDG_DATA_DIRS", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"}
	return slices.DeleteFunc(os.Environ(), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return !slices.Contains(needed, name)
	})
}

// Gone is closed once the browser has died or been closed.
func (b *Browser) Gone() <-chan struct{} { return b.connection.gone }

// Close ends the browser and all its processes, and removes its profile. It may be called once.
func (b *Browser) Close() {
	b.kill()
	if b.spare != nil {
		_ = b.spare.Proxy.Close()
	}
	_ = b.process.Wait()
	b.reapOrphans()
	_ = b.connection.transport.Close()
	<-b.connection.gone
	_ = os.RemoveAll(b.profileDir)
}

// kill may be called at any time. Only the first call signals, and Close makes one before it reaps the leader,
// so the group's id cannot have passed to another process.
func (b *Browser) kill() {
	b.killed.Do(func() { _ = syscall.Kill(-b.process.Process.Pid, syscall.SIGKILL) })
}
