package ledger

import (
	"encoding/json"
	"maps"
	"net/url"
	"path"
	"path/filepath"
	"slices"
)

// The files of a static Storybook: the page that shows one story alone, and the list of stories since version 7.
const (
	storyPage  = "iframe.html"
	storyIndex = "index.json"
)

// storiesOf gives a subject, with only an id and a source, for each story. Pages of documentation are left out.
func (p *Project) storiesOf(e entry) ([]Subject, error) {
	const remedy = "run storybook build (version 7 or later) first"
	whole, err := p.openBuild(e, e.storybook, storyPage, remedy)
	if err != nil {
		return nil, err
	}
	name := path.Join(whole.Site, storyIndex)
	var index struct {
		Entries map[string]struct{ Type string }
	}
	text, err := readRegular(filepath.Join(p.Dir, name))
	if err != nil {
		return nil, mistakeAt(e.line, "%s, which lists the stories, is missing or cannot be read; %s", name, remedy)
	}
	if err := json.Unmarshal(text, &index); err != nil {
		return nil, mistakeAt(e.line, "%s is not a list of stories (%v); %s", name, err, remedy)
	}
	var subjects []Subject
	for _, id := range slices.Sorted(maps.Keys(index.Entries)) {
		if index.Entries[id].Type == "story" && !matchesAny(e.exclude, id) {
			story := whole
			story.ID, story.Route = whole.ID+"/"+slug(id), "/"+storyPage+"?id="+url.QueryEscape(id)+"&viewMode=story"
			subjects = append(subjects, story)
		}
	}
	if len(subjects) == 0 {
		return nil, mistakeAt(e.line, "%s lists no story, or exclude leaves none; add one and build again, or narrow exclude", name)
	}
	return subjects, nil
}
