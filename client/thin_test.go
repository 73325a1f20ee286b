package client_test

import (
	"errors"
	"fmt"
	"go/parser"
	"go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
)

const module = "github.com/vernier/vernier"

var goLine = regexp.MustCompile(`(?m)^go (\S+)$`)

func TestAProgramGetsNoModulesAndNoPatchReleaseOfGo(t *testing.T) {
	repository, err := filepath.Abs("..")
	must(t, err)
	ours, err := os.ReadFile(filepath.Join(repository, "go.mod"))
	must(t, err)
	firstRelease := regexp.MustCompile(`^\d+\.\d+`).FindString(string(goLine.FindSubmatch(ours)[1])) + ".0"
	dir := folderOf(t, map[string]string{
		"go.mod":  fmt.Sprintf("module program\n\ngo %s\n\nrequire %s v0.0.0\n\nreplace %[2]s => %q\n", firstRelease, module, repository),
		"main.go": fmt.Sprintf("package main\n\nimport %q\n\nfunc main() { client.New(\"\") }\n", module+"/client"),
	})
	for _, command := range []string{"mod tidy", "build"} {
		run := exec.CommandContext(t.Context(), "go", strings.Fields(command)...)
		run.Dir, run.Env = dir, append(os.Environ(), "GOPROXY=off", "GOSUMDB=off", "GOWORK=off", "GOTOOLCHAIN=local", "CGO_ENABLED=0")
		if out, err := run.CombinedOutput(); err != nil {
			t.Fatalf("go %s, with no network: %v\n%s", command, err, out)
		}
	}
	sums, err := os.ReadFile(filepath.Join(dir, "go.sum"))
	if !errors.Is(err, fs.ErrNotExist) {
		must(t, err)
	}
	if len(sums) > 0 {
		t.Errorf("client, what it imports and their tests must use the standard library alone, but the program's go.sum has:\n%s", sums)
	}
	tidied, err := os.ReadFile(filepath.Join(dir, "go.mod"))
	must(t, err)
	if needed := string(goLine.FindSubmatch(tidied)[1]); needed != firstRelease {
		t.Errorf("the program was moved from Go %s to %s; name a patch release in go.mod's toolchain line, not in its go line", firstRelease, needed)
	}
}

// Client imports measure, so the service must not come in by way of that either.
func TestNothingUnderClientImportsTheService(t *testing.T) {
	repository := os.DirFS("..")
	for _, folder := range []string{"client", "measure"} {
		must(t, fs.WalkDir(repository, folder, func(name string, _ fs.DirEntry, err error) error {
			if err != nil || !strings.HasSuffix(name, ".go") || strings.HasSuffix(name, "_test.go") {
				return err
			}
			for _, imported := range importsOf(t, filepath.Join("..", name)) {
				if strings.HasPrefix(imported+"/", module+"/server/") {
					t.Errorf("%s imports %s", name, imported)
				}
			}
			return nil
		}))
	}
}

func importsOf(t *testing.T, path string) (paths []string) {
	t.Helper()
	file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ImportsOnly)
	must(t, err)
	for _, spec := range file.Imports {
		imported, err := strconv.Unquote(spec.Path.Value)
		must(t, err)
		paths = append(paths, imported)
	}
	return paths
}
