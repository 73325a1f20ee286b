package ledger

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/baselines"
	"github.com/vernier/vernier/client/internal/canonical"
)

// BaselineFolder lies beside the project file, and is committed.
const BaselineFolder = "vernier.baselines"

// baselinesOf lists a cell's baselines by their paths from the project's folder. They are uploaded under the same
// names, so that the service's messages name the files as the project has them.
func baselinesOf(subject *Subject, check *Check) []string {
	if !api.TraitsOf(check.Kind).HasBaselines {
		return nil
	}
	return baselines.Of(check.Kind, check.Options, path.Join(BaselineFolder, baselines.Name(subject.ID, check.Name)))
}

// Baselines lists the files that the cell is compared with, from the project's folder. Most checks have none.
func (c *Cell) Baselines() []string { return baselinesOf(c.Subject, c.Check) }

// ApproveCommand adopts the cell's screenshots as its baselines.
func (c *Cell) ApproveCommand() string {
	withBaselines := filter(c.Subject.Checks, func(check Check) bool { return api.TraitsOf(check.Kind).HasBaselines })
	if len(withBaselines) > 1 {
		return commandOn("approve", c.Subject.ID, "--check", c.Check.Name)
	}
	return commandOn("approve", c.Subject.ID)
}

func isInBaselineFolder(name string) bool { return strings.Contains("/"+name, "/"+BaselineFolder+"/") }

// requestFilesOf gives the digests of the files that go into a cell's request: those that its options name, and its baselines.
func (d *disk) requestFilesOf(subject *Subject, check *Check) map[string]string {
	digests := d.optionFilesOf(check)
	for _, name := range baselinesOf(subject, check) {
		digests[name] = d.file(name)
	}
	return digests
}

// sentBaselines holds the bytes of each of a cell's baselines as a run read them. Those of a missing one are nil.
type sentBaselines map[string][]byte

// addBaselines names a cell's baselines in its request, reads them, and notes their digests.
func (r *Request) addBaselines(project *Project, cell *Cell) (sentBaselines, error) {
	names := cell.Baselines()
	if len(names) == 0 {
		return nil, nil
	}
	options := decodeObject(r.Body)
	if _, given := options[baselines.Option]; given {
		return nil, mistakeAt(cell.Check.Line, "%s: leave out %s, since the gate keeps each subject's own in %s", cell.Check.Name, baselines.Option, BaselineFolder)
	}
	r.Body = canonical.JSON(overlaid(options, object{baselines.Option: names[0]}))
	sent := sentBaselines{}
	for _, name := range names {
		onDisk := filepath.Join(project.Dir, name)
		if _, err := os.Lstat(onDisk); errors.Is(err, fs.ErrNotExist) {
			sent[name], r.files[name] = nil, ""
			continue
		}
		data, err := readRegular(onDisk)
		if err != nil {
			return nil, &Mistake{File: name, Message: fmt.Sprintf("this baseline cannot be read (%v); restore it, or delete it", err)}
		}
		sent[name], r.files[name] = data, digestOf(string(data))
	}
	return sent, nil
}

func (sent sentBaselines) uploads() (uploads []client.Upload) {
	for name, data := range sent {
		if data != nil {
			uploads = append(uploads, client.Bytes(name, data))
		}
	}
	return uploads
}

// takeBaselinesFrom moves the baselines out of the files that an answer says were loaded, since those count from the root,
// and words what the answer says of them for the project.
func (ran *cellRun) takeBaselinesFrom(answer *api.Result, request Request) {
	isOurs := func(name string) bool {
		_, ours := ran.baselines[name]
		return ours
	}
	for _, file := range answer.Loaded {
		if isOurs(file.Path) { // the site may hold a file of the same name, which the service then got for a missing one
			ran.files.Options[file.Path] = file.SHA256[:min(len(file.SHA256), digestLength)]
		}
	}
	answer.Loaded = filter(answer.Loaded, func(file api.Loaded) bool { return !isOurs(file.Path) })
	answer.Screenshots = filter(answer.Screenshots, func(shot api.Screenshot) bool { return isOurs(shot.Baseline) })
	for _, shot := range answer.Screenshots {
		for i, cause := range shot.Causes {
			shot.Causes[i] = request.Conceal(cause)
		}
	}
	baselines.Advise(answer, "Look at the screenshot, then: "+ran.cell.ApproveCommand())
}

// Orphans lists the PNGs in the folder of baselines that no cell is compared with, from the project's folder.
func (s *Status) Orphans() ([]string, error) {
	for _, c := range s.Project.crawls {
		if !c.current {
			return nil, mistakef("the routes of %s are not known for these files, so nothing tells which baselines are orphans; run vernier gate first", c.whole.ID)
		}
	}
	// A disk may list a file in another spelling than the one that it was written under.
	key := func(name string) string { return strings.ToLower(norm.NFC.String(name)) }
	used := map[string]bool{}
	for cell := range s.AllCells() {
		for _, name := range cell.Baselines() {
			used[key(name)] = true
		}
	}
	var orphans []string
	err := fs.WalkDir(os.DirFS(s.Project.Dir), BaselineFolder, func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && path.Ext(name) == ".png" && !used[key(name)] {
			orphans = append(orphans, name)
		}
		return err
	})
	if errors.Is(err, fs.ErrNotExist) {
		err = nil
	}
	slices.Sort(orphans)
	return orphans, err
}

// RemoveOrphans deletes the Orphans, and the folders that they leave empty. It lists the files that it deleted.
func (l *Ledger) RemoveOrphans() ([]string, error) {
	status, err := l.Status()
	if err != nil {
		return nil, err
	}
	orphans, err := status.Orphans()
	if err != nil {
		return nil, err
	}
	for i, name := range orphans {
		if err := os.Remove(filepath.Join(l.Dir, name)); err != nil {
			return orphans[:i], err
		}
		for folder := path.Dir(name); folder != BaselineFolder; folder = path.Dir(folder) {
			_ = os.Remove(filepath.Join(l.Dir, folder)) // one that holds anything stays
		}
	}
	return orphans, nil
}
