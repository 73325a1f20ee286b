package main

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/server/check"
	"github.com/vernier/vernier/server/check/all"
)

// These tests hold what the manual shows to the built programs.

const repository = "../../.."

var (
	fenced     = regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```")
	inlineCode = regexp.MustCompile("(?m)`([^`\n]+)`|^ {4}(.+)$")
	// ourCommand finds either program where a shell would take it for a command.
	ourCommand = regexp.MustCompile(`(?m)(?:^|\$ |\$\(|&& |\| |; |run: )\s*(?:[A-Z_]+=\S* )*(?:\./|bin/)?(vernierd?) (.*)`)
	shellWord  = regexp.MustCompile(`(?:'[^']*'|"[^"]*"|\S)+`)
	flagWord   = regexp.MustCompile(`^\[?(--?[a-z][a-z0-9-]*)`)
)

// manual gives the text of README.md and of each page under docs, by path.
func manual(t *testing.T) map[string]string {
	root, pages := os.DirFS(repository), map[string]string{}
	names, _ := fs.Glob(root, "docs/*.md")
	deeper, _ := fs.Glob(root, "docs/*/*.md")
	for _, name := range slices.Concat(names, deeper, []string{"README.md"}) {
		text, err := fs.ReadFile(root, name)
		if err != nil {
			t.Fatal(err)
		}
		pages[name] = strings.ReplaceAll(string(text), "\\\n", " ")
	}
	return pages
}

// commandsIn gives the words of each of our commands that a page shows.
func commandsIn(page string) (commands [][]string) {
	var code []string
	for _, block := range fenced.FindAllStringSubmatch(page, -1) {
		for line := range strings.Lines(block[2]) {
			if block[1] != "go" && (block[1] != "console" || strings.HasPrefix(line, "$ ")) {
				code = append(code, line)
			}
		}
	}
	for _, span := range inlineCode.FindAllStringSubmatch(fenced.ReplaceAllString(page, ""), -1) {
		code = append(code, span[1]+span[2])
	}
	for len(code) > 0 {
		found := ourCommand.FindStringSubmatch(code[0])
		if code = code[1:]; found == nil {
			continue
		}
		words := shellWord.FindAllString(found[2], -1)
		if end := slices.IndexFunc(words, func(word string) bool { return strings.ContainsAny(word[:1], "#|&;>") }); end >= 0 {
			words, code = words[:end], append(code, strings.Join(words[end:], " "))
		}
		commands = append(commands, append([]string{found[1]}, words...))
	}
	return commands
}

// helpReader asks each command for its help once.
type helpReader struct {
	workspace
	texts map[string]string
}

func (h helpReader) of(command []string) string {
	key := strings.Join(command, " ")
	if _, asked := h.texts[key]; !asked {
		h.program = filepath.Join(programs, command[0])
		run := h.run(exit.Holds, append(slices.Clone(command[1:]), "--help")...)
		h.texts[key] = run.stdout.String() + run.stderr.String()
	}
	return h.texts[key]
}

// unknownIn names the first command, check or flag among a command's words that the program lacks.
func (h helpReader) unknownIn(words []string) string {
	command := words[:1:1]
	isName := regexp.MustCompile(`^[a-z][a-z,-]*$`).MatchString
	for i, word := range words[1:] {
		help, previous := h.of(command), words[i]
		_, subcommands, _ := strings.Cut(help, "Available Commands:")
		switch flag := flagWord.FindStringSubmatch(word); {
		case flag != nil:
			if !regexp.MustCompile(`(?m)^ +(-\w, )?` + flag[1] + `[ ,\n]`).MatchString(help) {
				return flag[1]
			}
		case !isName(word):
		case strings.Contains(subcommands, "\n  "+word+" "):
			command = append(command, word)
		case strings.HasPrefix(previous, "-"):
		case subcommands != "" && len(command) == 1:
			return word
		case slices.Contains([]string{"check", "checks", "selftest"}, previous):
			for name := range strings.SplitSeq(word, ",") {
				if !slices.ContainsFunc(all.Checks, func(c check.Check) bool { return c.Name == name }) {
					return name
				}
			}
		}
	}
	return ""
}

func TestTheManualsCommandsExist(t *testing.T) {
	help := helpReader{newWorkspace(t, standIn(t, nil).URL, nil), map[string]string{}}
	var found []string
	for _, words := range commandsIn("`vernier chek a` and `bin/vernierd --listen :1 --alow x`\n```sh\n" +
		"vernier render a --at-ms 1 --at 2\nA=b vernier check smoke a --step '--x' | grep --y && vernier --json check smoke,sceo a\n```\n") {
		found = append(found, help.unknownIn(words))
	}
	if slices.Sort(found); !slices.Equal(found, []string{"", "--alow", "--at", "chek", "sceo"}) {
		t.Fatalf("in a page with four mistakes, these were found: %q", found)
	}
	for name, page := range manual(t) {
		for _, words := range commandsIn(page) {
			if unknown := help.unknownIn(words); unknown != "" {
				t.Errorf("%s shows %q, and there is no %s", name, strings.Join(words, " "), unknown)
			}
		}
	}
}

// A console block about the gallery is run. In what it shows, … stands for any text.
func TestTheManualsOutputIsReal(t *testing.T) {
	w := served(t, nil)
	w.must(os.CopyFS(w.path("testdata/gallery"), os.DirFS(repository+"/testdata/gallery")))
	orders, err := os.ReadFile(repository + "/testdata/orders.html")
	w.must(err)
	w.save("testdata/orders.html", string(orders))
	w.must(os.Symlink(programs, w.path("bin")))
	for name, page := range manual(t) {
		for _, block := range fenced.FindAllStringSubmatch(page, -1) {
			for example := range strings.SplitSeq("\n"+block[2], "\n$ ") {
				command, shown, _ := strings.Cut(example, "\n")
				if block[1] == "console" && ourCommand.MatchString(command) && strings.Contains(command, "testdata/") {
					w.printed(name, command, shown)
				}
			}
		}
	}
}
