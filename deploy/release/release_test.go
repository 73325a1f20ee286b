//go:build dist

// Package release_test installs Vernier in the ways that its users do. `make test-dist` runs it, after `make dist`.
package release_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

func run(t *testing.T, environment []string, command ...string) string {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), command[0], command[1:]...)
	cmd.Dir, cmd.Env = t.TempDir(), environment
	out, err := cmd.CombinedOutput()
	if err != nil {
		t.Fatalf("%q: %v\n%s", command, err, out)
	}
	return strings.TrimSpace(string(out))
}

func project(t *testing.T) string {
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	return root
}

func TestTarballRunsTheDemoElsewhere(t *testing.T) {
	tarballs, _ := filepath.Glob(filepath.Join(project(t), "dist/*.tar.gz"))
	if len(tarballs) != 1 {
		t.Fatalf("dist has the tarballs %q; run make dist", tarballs)
	}
	elsewhere := filepath.Join(t.TempDir(), "some where")
	bare := []string{"PATH=" + os.Getenv("PATH"), "HOME=" + t.TempDir(), "VERNIER_CHROMIUM=" + os.Getenv("VERNIER_CHROMIUM")}
	run(t, bare, "mkdir", elsewhere)
	run(t, bare, "tar", "-xzf", tarballs[0], "-C", elsewhere)

	// This machine still has the libraries where they were built, so running alone would not show that they came along.
	glibc, carried := regexp.MustCompile(`^\s*(lib(c|m|mvec|dl|pthread|rt|resolv|util|anl)\.so|\S*ld-linux|linux-vdso)`), 0
	for line := range strings.Lines(run(t, bare, "ldd", filepath.Join(elsewhere, "vernier/bin/vernierd"))) {
		if strings.Contains(line, "=> "+elsewhere) {
			carried++
		} else if !glibc.MatchString(line) {
			t.Errorf("not in the tarball: %s", line)
		}
	}
	if carried < 7 {
		t.Errorf("%d libraries come from the tarball, and FFmpeg alone has 7", carried)
	}
	if got := run(t, bare, filepath.Join(elsewhere, "vernier/bin/vernier"), "doctor"); !strings.Contains(got, "pinned-") {
		t.Errorf("the tarball does not draw with the pinned fonts: %s", got)
	}
	t.Log(run(t, bare, filepath.Join(elsewhere, "vernier/deploy/demo.sh"))) // which fails on any surprise
}

// The repository is a local one that git is told to use in place of the module's URL.
func TestCommandLineInstallsFromGitWithoutCgo(t *testing.T) {
	const module = "github.com/vernier/vernier"
	repository, programs := t.TempDir(), t.TempDir()
	git := []string{"git", "--git-dir", repository, "--work-tree", project(t), "-c", "user.name=Test", "-c", "user.email=test@example.com"}
	environment := append(os.Environ(), "GIT_CONFIG_GLOBAL=/dev/null")
	run(t, environment, "git", "init", "--quiet", "--bare", repository)
	for _, arguments := range [][]string{{"add", "--all"}, {"commit", "--quiet", "--message", "Release"}, {"tag", "v0.1.0"}} {
		run(t, environment, append(git, arguments...)...)
	}
	// A module cache of its own keeps the made-up version out of the user's, which serves it the dependencies.
	proxies := "file://" + run(t, nil, "go", "env", "GOMODCACHE") + "/cache/download," + run(t, nil, "go", "env", "GOPROXY")
	run(t, append(environment,
		"GIT_CONFIG_COUNT=1", "GIT_CONFIG_KEY_0=url.file://"+repository+".insteadOf", "GIT_CONFIG_VALUE_0=https://"+module,
		"GOPRIVATE="+module, "GOSUMDB=off", "GOPROXY="+proxies, "GOMODCACHE="+t.TempDir(), "GOFLAGS=-modcacherw -trimpath", "GOBIN="+programs,
		"CGO_ENABLED=0", "CC=/no/compiler", "PKG_CONFIG=/no/pkg-config",
	), "go", "install", module+"/client/cmd/vernier@v0.1.0")

	vernier := filepath.Join(programs, "vernier")
	if got := run(t, nil, vernier, "--version"); !strings.Contains(got, "v0.1.0") {
		t.Errorf("it calls itself %q", got)
	}
	withService := append(os.Environ(), "PATH="+filepath.Join(project(t), "dist/vernier/bin")+":"+os.Getenv("PATH"))
	if got := run(t, withService, vernier, "doctor"); !strings.Contains(got, "made an MP4") {
		t.Errorf("vernier doctor said %s", got)
	}
}
