package deploy_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"go/ast"
	"go/parser"
	gotoken "go/token"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
)

var record = flag.String("record", "", "write the released surface from the source in this `folder`")

const surfaceFile = "../testdata/released/surface.txt"

// Whatever a released program could name must still be there: each route, JSON field, rule, command and flag.
func TestReleasedSurface(t *testing.T) {
	if *record != "" {
		must(t, os.WriteFile(surfaceFile, []byte(strings.Join(surfaceOf(t, *record, build(t, *record, "server/cmd/vernierd")), "\n")+"\n"), 0o644))
		return
	}
	released, err := os.ReadFile(surfaceFile)
	must(t, err)
	now := surfaceOf(t, "..", vernierd)
	for line := range strings.Lines(string(released)) {
		if _, found := slices.BinarySearch(now, strings.TrimSpace(line)); !found {
			t.Errorf("gone or changed: %s", line)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func build(t *testing.T, source, program string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), filepath.Base(program))
	if out, err := exec.Command("go", "build", "-C", source, "-ldflags=-w", "-o", path, "./"+program).CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", program, err, out)
	}
	return path
}

func surfaceOf(t *testing.T, source, daemon string) []string {
	s := startProgram(t, daemon, t.TempDir(), "--lazy-browsers")
	service := client.New(s.url, client.WithToken(token))
	document, err := service.OpenAPI(t.Context())
	must(t, err)
	checks, err := service.Checks(t.Context())
	must(t, err)

	cli := build(t, source, "client/cmd/vernier")
	help := func(program string, arguments ...string) string {
		command := exec.Command(program, arguments...)
		command.Env = append(os.Environ(), "VERNIER_SERVER="+s.url, "VERNIER_TOKEN="+token)
		text, err := command.Output()
		must(t, err)
		return string(text)
	}
	lines := slices.Concat(httpSurface(t, document), jsonFields(t, source), flagsIn("vernierd", help(daemon, "--help")))
	_, listing, _ := strings.Cut(help(cli, "--help"), "Available Commands:")
	for _, command := range regexp.MustCompile(`(?m)^  ([a-z]+) `).FindAllStringSubmatch(listing, -1) {
		lines = append(lines, flagsIn("vernier "+command[1], help(cli, command[1], "--help"))...)
	}
	for _, check := range checks {
		lines = append(lines, flagsIn("vernier check "+check.Name, help(cli, "checks", check.Name))...)
		for _, rule := range check.Rules {
			lines = append(lines, fmt.Sprintf("rule %s/%s", check.Name, rule.Rule))
		}
	}
	slices.Sort(lines)
	return slices.Compact(lines)
}

func flagsIn(command, help string) (lines []string) {
	for _, found := range regexp.MustCompile(`(?m)^ +(?:(-\w), )?(--[a-z0-9-]+)`).FindAllStringSubmatch(help, -1) {
		lines = append(lines, strings.TrimSpace(fmt.Sprintf("flag %s %s %s", command, found[2], found[1])))
	}
	return lines
}

// schema is as much of a JSON Schema as gives a field's type and values.
type schema struct {
	Ref        string            `json:"$ref"`
	Type       json.RawMessage   `json:"type"`
	Enum       []string          `json:"enum"`
	Items      *schema           `json:"items"`
	Properties map[string]schema `json:"properties"`
}

func (s schema) String() string {
	if s.Items != nil {
		return "list of " + s.Items.String()
	}
	return strings.TrimPrefix(s.Ref, "#/components/schemas/") + strings.ReplaceAll(string(s.Type), `"`, "")
}

func httpSurface(t *testing.T, openAPI json.RawMessage) (lines []string) {
	var document struct {
		Paths      map[string]map[string]json.RawMessage
		Components struct{ Schemas map[string]schema }
	}
	must(t, json.Unmarshal(openAPI, &document))
	for path, methods := range document.Paths {
		for method := range methods {
			lines = append(lines, fmt.Sprintf("route %s %s", strings.ToUpper(method), path))
		}
	}
	for name, object := range document.Components.Schemas {
		for field, of := range object.Properties {
			lines = append(lines, strings.TrimSpace(fmt.Sprintf("field %s.%s %s", name, field, of)))
			for _, value := range of.Enum {
				lines = append(lines, fmt.Sprintf("value %s.%s %s", name, field, value))
			}
		}
	}
	return lines
}

// jsonFields are the names in all that the client's packages print or store, which apidiff does not look at.
// A type may move, so only the names count.
func jsonFields(t *testing.T, source string) (lines []string) {
	must(t, filepath.WalkDir(filepath.Join(source, "client"), func(path string, _ fs.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".go") || strings.HasSuffix(path, "_test.go") || strings.Contains(path, "ledgertest") {
			return err
		}
		file, err := parser.ParseFile(gotoken.NewFileSet(), path, nil, 0)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if field, ok := node.(*ast.Field); ok && field.Tag != nil {
				tag, _ := strconv.Unquote(field.Tag.Value)
				if name, _, _ := strings.Cut(reflect.StructTag(tag).Get("json"), ","); name != "" && name != "-" {
					lines = append(lines, "name "+name)
				}
			}
		}
		return nil
	}))
	return lines
}
