package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// savedAs ends the sentence before a block that a guide has its reader save.
var savedAs = regexp.MustCompile("(?:this|it) as `([^`]+)`[^`]*$")

// printed runs a command of the manual in a shell, and holds what it prints to what is shown, in which … stands for anything.
func (w workspace) printed(page, command, shown string) bool {
	shell := exec.CommandContext(w.Context(), "sh", "-c", command)
	shell.Dir, shell.Env = w.dir, append(w.env, "PATH="+programs+":"+os.Getenv("PATH"))
	printed, _ := shell.CombinedOutput() // an example may well show a failure
	pattern := regexp.QuoteMeta(strings.TrimSpace(shown))
	pattern = "(?s)^" + strings.NewReplacer("\n…\n", "\n(?:.*\n)?", "\n…", ".*", "…\n", ".*", "…", ".*").Replace(pattern) + "$"
	matches := regexp.MustCompile(pattern).MatchString(strings.TrimSpace(string(printed)))
	if !matches {
		w.Errorf("%s shows\n$ %s\n%s\nbut it prints\n%s", page, command, shown, printed)
	}
	return matches
}

func TestEachGuideWorksFromAnEmptyFolder(t *testing.T) {
	guides := 0
	for name, page := range manual(t) {
		if !strings.HasPrefix(name, "docs/guides/") {
			continue
		}
		guides++
		t.Run(filepath.Base(name), func(t *testing.T) {
			w, read := served(t, nil), 0
			for _, at := range fenced.FindAllStringSubmatchIndex(page, -1) {
				prose, language, block := page[read:at[0]], page[at[2]:at[3]], page[at[4]:at[5]]
				read = at[1]
				if language != "console" {
					file := savedAs.FindStringSubmatch(prose)
					if file == nil {
						t.Fatalf("the reader is not told what to do with\n%s", block)
					}
					w.must(os.MkdirAll(filepath.Dir(w.path(file[1])), 0o777))
					w.save(file[1], block)
					continue
				}
				for _, example := range strings.Split("\n"+block, "\n$ ")[1:] {
					if command, shown, _ := strings.Cut(example, "\n"); !w.printed(name, command, shown) {
						return
					}
				}
			}
		})
	}
	if guides != 4 {
		t.Errorf("%d guides were found", guides)
	}
}
