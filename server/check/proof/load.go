// Package proof shows that a check's rules can fail: each must catch a copy broken on purpose, and pass its sound twin.
// It is not meant for users.
package proof

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"

	"go.yaml.in/yaml/v3"
)

const (
	folder  = "proofs"
	listing = folder + "/proofs.yaml"
)

// Copy is what a client would send.
type Copy struct {
	Files   map[string][]byte
	Request json.RawMessage
}

// Twin is a sound copy, and those that were broken from it.
type Twin struct {
	Copy
	Broken []Broken
}

// Broken is a copy that each of its rules must catch.
type Broken struct {
	Copy
	Rules []string
	// NeedsReview says that the rules catch it by asking for a person, not by failing.
	NeedsReview bool
}

// object is a request of whichever check, as YAML gives it.
type object = map[string]any

type twinEntry struct {
	Files   []string
	Request object
	Broken  []brokenEntry
}

type brokenEntry struct {
	Rules       []string
	Files       []string
	Request     object
	Edit        map[string]string
	In          string
	NeedsReview bool `yaml:"needs_review"`
}

// Load reads the proofs that a check embeds, as docs/selftest.md describes them. A nil embedded has none.
func Load(embedded fs.FS) ([]Twin, error) {
	if embedded == nil {
		return nil, nil
	}
	text, err := fs.ReadFile(embedded, listing)
	if err != nil {
		return nil, err
	}
	var entries []twinEntry
	decoder := yaml.NewDecoder(bytes.NewReader(text))
	decoder.KnownFields(true)
	if err := decoder.Decode(&entries); err != nil {
		return nil, fmt.Errorf("%s: %w", listing, err)
	}
	twins := make([]Twin, len(entries))
	for i, entry := range entries {
		if twins[i].Copy, err = newCopy(embedded, entry.Files, entry.Request); err != nil {
			return nil, fmt.Errorf("%s, twin %d: %w", listing, i+1, err)
		}
		for _, change := range entry.Broken {
			broken, err := change.from(entry, embedded)
			if err != nil {
				return nil, fmt.Errorf("%s, twin %d, broken for %v: %w", listing, i+1, change.Rules, err)
			}
			twins[i].Broken = append(twins[i].Broken, broken)
		}
	}
	return twins, nil
}

func (b brokenEntry) from(twin twinEntry, embedded fs.FS) (Broken, error) {
	if len(b.Rules) == 0 {
		return Broken{}, errors.New("it names no rules")
	}
	if b.Files == nil {
		b.Files = twin.Files
	}
	broken, err := newCopy(embedded, b.Files, merged(twin.Request, b.Request))
	if err != nil {
		return Broken{}, err
	}
	for _, old := range slices.Sorted(maps.Keys(b.Edit)) {
		found := false
		for name, content := range broken.Files {
			if (b.In == "" || b.In == name) && bytes.Contains(content, []byte(old)) {
				broken.Files[name], found = bytes.ReplaceAll(content, []byte(old), []byte(b.Edit[old])), true
			}
		}
		if !found {
			return Broken{}, fmt.Errorf("no file holds %q", old)
		}
	}
	return Broken{Copy: broken, Rules: b.Rules, NeedsReview: b.NeedsReview}, nil
}

func newCopy(embedded fs.FS, entries []string, request object) (made Copy, err error) {
	made.Files = map[string][]byte{}
	for _, entry := range entries {
		name, stored, renamed := strings.Cut(entry, "=")
		if !renamed {
			stored = name
		}
		root := path.Join(folder, stored)
		err := fs.WalkDir(embedded, root, func(at string, found fs.DirEntry, err error) error {
			if err != nil || found.IsDir() {
				return err
			}
			sentAs, inFolder := strings.CutPrefix(at, root+"/")
			if !inFolder {
				sentAs = name
			}
			made.Files[sentAs], err = fs.ReadFile(embedded, at)
			return err
		})
		if err != nil {
			return made, err
		}
	}
	made.Request, err = json.Marshal(merged(nil, request))
	return made, err
}

// merged lays over on base, object by object.
func merged(base, over object) object {
	result := object{}
	maps.Copy(result, base)
	for key, value := range over {
		if inner, isObject := value.(object); isObject {
			under, _ := base[key].(object)
			value = merged(under, inner)
		}
		result[key] = value
	}
	return result
}
