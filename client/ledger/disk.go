package ledger

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/internal/canonical"
	"github.com/vernier/vernier/client/internal/needs"
)

// FileSet holds digests of files by path. That of a file that was looked for and is nowhere on disk is empty.
type FileSet struct {
	Loaded map[string]string `json:"loaded,omitempty"` // from the root
	Inputs map[string]string `json:"inputs,omitempty"` // from the project's folder
	// Options are the files that were read into the request, also from the project's folder.
	Options map[string]string `json:"options,omitempty"`
}

// Digest names the set by its contents.
func (s FileSet) Digest() string { return digestOf(string(canonical.JSON(s))) }

// joined holds the files of both sets, and says whether the two agree on each file that they share.
func (s FileSet) joined(other FileSet) (FileSet, bool) {
	both := FileSet{Loaded: map[string]string{}, Inputs: s.Inputs, Options: s.Options}
	maps.Copy(both.Loaded, s.Loaded)
	for name, digest := range other.Loaded {
		if known, shared := both.Loaded[name]; shared && known != digest {
			return both, false
		}
		both.Loaded[name] = digest
	}
	return both, maps.Equal(s.Inputs, other.Inputs) && maps.Equal(s.Options, other.Options)
}

// These stand for the digest of a file that is there, and cannot be read or is not sent.
const (
	unreadable = "unreadable"
	withheld   = "withheld"
)

// disk is one look at a project's files. It reads each once, and goes by contents, never by dates.
type disk struct {
	project   *Project
	listing   *needs.Listing
	loaded    map[string]string            // by name from the root
	rivals    map[string][]string          // the same
	hashed    map[string]string            // by name from the project's folder
	inputs    map[string]map[string]string // by their globs
	converted map[string][2]string         // the digests with LF and with CRLF, by place on disk
	sites     map[string]*disk             // by folder
}

func newDisk(project *Project) *disk {
	return &disk{
		project: project, listing: needs.NewListing(project.root), loaded: map[string]string{}, rivals: map[string][]string{},
		hashed: map[string]string{}, inputs: map[string]map[string]string{}, converted: map[string][2]string{}, sites: map[string]*disk{},
	}
}

// of is the same look, with names that count from a subject's own root.
func (d *disk) of(subject *Subject) *disk {
	if subject.Site == "" {
		return d
	}
	if d.sites[subject.Site] == nil {
		site := newDisk(d.project.For(subject))
		site.hashed, site.inputs, site.converted = d.hashed, d.inputs, d.converted
		d.sites[subject.Site] = site
	}
	return d.sites[subject.Site]
}

// upload is the digest of the file with just this name under the root.
func (d *disk) upload(name string) string {
	digest, known := d.loaded[name]
	if known {
		return digest
	}
	onDisk, refusal := d.project.root.Examine(name)
	if onDisk != "" {
		digest = hashFile(onDisk)
	} else if refusal != "" || !d.project.isBuild && d.project.root.Above(name) > 0 {
		digest = withheld
	}
	d.loaded[name] = digest
	return digest
}

// rivalsOf lists the other files that a page which asks for name may get, or that would keep it from getting that one.
func (d *disk) rivalsOf(name string) []string {
	rivals, known := d.rivals[name]
	if !known {
		rivals = filter(d.listing.Candidates(name), func(candidate string) bool { return candidate != name && d.upload(candidate) != "" })
		d.rivals[name] = rivals
	}
	return rivals
}

// unknownRivals lists the rivals of a set's files that the set does not hold.
func (d *disk) unknownRivals(set FileSet) (unknown []string) {
	for name := range set.Loaded {
		for _, rival := range d.rivalsOf(name) {
			if _, held := set.Loaded[rival]; !held {
				unknown = append(unknown, rival)
			}
		}
	}
	slices.Sort(unknown)
	return slices.Compact(unknown)
}

// file is the digest of a file by its name from the project's folder. It is empty if there is none.
func (d *disk) file(name string) string {
	digest, known := d.hashed[name]
	if known {
		return digest
	}
	onDisk := filepath.Join(d.project.Dir, name)
	digest = hashFile(onDisk)
	if digest == unreadable {
		if _, err := os.Lstat(onDisk); errors.Is(err, fs.ErrNotExist) {
			digest = ""
		}
	}
	d.hashed[name] = digest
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
		digests[name] = d.file(name)
	}
	d.inputs[key] = digests
	return digests
}

// requireInputs refuses an input that cannot be read, since nothing would tell when it changes.
func (d *disk) requireInputs() error {
	for _, subject := range firstOfEach(d.project.Subjects, func(s Subject) string { return strings.Join(s.Inputs, "\n") }) {
		inputs := d.inputsOf(&subject)
		refused := filter(slices.Sorted(maps.Keys(inputs)), func(name string) bool { return inputs[name] == unreadable })
		if len(refused) > 0 {
			return mistakeAt(subject.Line, "the inputs include what cannot be read: %s; fix the link or the permissions, or narrow the glob", firstFew(refused))
		}
	}
	return nil
}

func (p *Project) inputFiles(subject *Subject) []string {
	var files []string
	for _, pattern := range subject.Inputs {
		names, _ := glob(p.Dir, pattern) // a file that can no longer be found counts as deleted
		files = append(files, names...)
	}
	return files
}

func (d *disk) optionFilesOf(check *Check) map[string]string {
	digests := map[string]string{}
	for _, written := range check.files {
		name := d.project.optionFile(written)
		digests[name] = d.file(name)
	}
	return digests
}

// changesSince lists how a subject's own files now differ from a set.
func (d *disk) changesSince(set FileSet, subject *Subject) []Change {
	d = d.of(subject)
	var changes []Change
	if _, known := set.Loaded[subject.File]; subject.Site != "" && !known { // another page answers at the route now
		changes = d.note(changes, path.Join(subject.Site, subject.File), "", d.upload(subject.File))
	}
	for name, before := range set.Loaded {
		if now := d.upload(name); now != before {
			changes = d.note(changes, path.Join(d.project.rootName, name), before, now)
		}
	}
	for _, name := range d.unknownRivals(set) {
		changes = d.note(changes, path.Join(d.project.rootName, name), "", d.upload(name))
	}
	return d.compare(changes, set.Inputs, d.inputsOf(subject))
}

// compare adds the differences between two sets of digests, by name from the project's folder, and sorts the changes.
func (d *disk) compare(changes []Change, before, now map[string]string) []Change {
	if !maps.Equal(before, now) {
		for _, names := range []map[string]string{now, before} {
			for name := range names {
				changes = d.note(changes, name, before[name], now[name])
			}
		}
	}
	slices.SortFunc(changes, func(a, b Change) int { return strings.Compare(a.Path, b.Path) })
	return changes
}

// note adds the change of one file, if there is one and it is not yet listed.
func (d *disk) note(changes []Change, name, before, now string) []Change {
	if before == now || slices.ContainsFunc(changes, func(c Change) bool { return c.Path == name }) {
		return changes
	}
	change := Change{What: "file", Text: name + " changed", Path: name}
	switch {
	case now == withheld && before == "":
		change.Text = name + " was added where it is not sent"
	case now == withheld:
		change.Text = name + " was deleted, or is no longer sent"
	case before == "":
		change.Text = name + " was added"
	case now == "":
		change.Text = name + " was deleted"
	case d.differsInLineEnds(filepath.Join(d.project.Dir, name), before):
		change.Text, change.LineEnds = name+" differs only in its line ends", true
	}
	return append(changes, change)
}
