package ledger

import (
	"crypto/sha256"
	"encoding/hex"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/needs"
)

// FileSet holds digests of files by path. That of a file that was looked for and not found is empty.
type FileSet struct {
	Loaded map[string]string `json:"loaded,omitempty"` // from the root
	Inputs map[string]string `json:"inputs,omitempty"` // from the project's folder
}

// Digest names the set by its contents.
func (s FileSet) Digest() string { return digestOf(string(canonical.JSON(s))) }

// joined holds the files of both sets, and says whether the two agree on each file that they share.
func (s FileSet) joined(other FileSet) (FileSet, bool) {
	both := FileSet{Loaded: map[string]string{}, Inputs: s.Inputs}
	maps.Copy(both.Loaded, s.Loaded)
	for name, digest := range other.Loaded {
		if known, shared := both.Loaded[name]; shared && known != digest {
			return both, false
		}
		both.Loaded[name] = digest
	}
	return both, maps.Equal(s.Inputs, other.Inputs)
}

// unreadable stands for the digest of a file that is there and cannot be read.
const unreadable = "unreadable"

// disk is one look at a project's files. It reads each once, and goes by contents, never by dates.
type disk struct {
	project *Project
	loaded  map[string]string
	inputs  map[string]map[string]string // by their globs
}

func newDisk(project *Project) *disk {
	return &disk{project: project, loaded: map[string]string{}, inputs: map[string]map[string]string{}}
}

func (d *disk) hash(onDisk string) string {
	file, err := os.Open(onDisk)
	if err != nil {
		return unreadable
	}
	defer func() { _ = file.Close() }()
	sum := sha256.New()
	if _, err := io.Copy(sum, file); err != nil {
		return unreadable
	}
	return hex.EncodeToString(sum.Sum(nil))[:digestLength]
}

// upload is the digest of what a page would get if it asked for name.
func (d *disk) upload(name string) string {
	digest, known := d.loaded[name]
	if known {
		return digest
	}
	onDisk, there := d.project.root.Locate(name)
	if !there {
		// It may be a folder's index, or differ in capitals.
		if found := needs.NewFinder(d.project.root).Find([]string{name}); len(found) > 0 {
			onDisk, there = found[0].Path, true
		}
	}
	if there {
		digest = d.hash(onDisk)
	}
	d.loaded[name] = digest
	return digest
}

func (d *disk) inputsOf(subject *Subject) map[string]string {
	key := strings.Join(subject.Inputs, "\n")
	digests, known := d.inputs[key]
	if known || key == "" {
		return digests
	}
	digests = map[string]string{}
	for _, name := range d.project.inputFiles(subject) {
		digests[name] = d.hash(filepath.Join(d.project.Dir, name))
	}
	d.inputs[key] = digests
	return digests
}

func (p *Project) inputFiles(subject *Subject) []string {
	var files []string
	for _, pattern := range subject.Inputs {
		names, _ := glob(p.Dir, pattern) // a file that can no longer be found counts as deleted
		files = append(files, names...)
	}
	return files
}

// changesSince lists how a subject's files now differ from a set.
func (d *disk) changesSince(set FileSet, subject *Subject) []Change {
	var changes []Change
	note := func(name, before, now string) {
		verb := " changed"
		switch {
		case before == now:
			return
		case before == "":
			verb = " was added"
		case now == "":
			verb = " was deleted"
		}
		if !slices.ContainsFunc(changes, func(c Change) bool { return c.Path == name }) {
			changes = append(changes, Change{What: "file", Text: name + verb, Path: name})
		}
	}
	for name, before := range set.Loaded {
		if now := d.upload(name); now != before {
			note(path.Join(d.project.rootName, name), before, now)
		}
	}
	if inputs := d.inputsOf(subject); !maps.Equal(inputs, set.Inputs) {
		for name, now := range inputs {
			note(name, set.Inputs[name], now)
		}
		for name, before := range set.Inputs {
			note(name, before, inputs[name])
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}
