package job

import (
	"net/url"
	"path"
	"regexp"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/scene"
	"github.com/vernier/vernier/server/upload"
)

// location is where a scene's source is: a page or a media file.
type location struct {
	pageURL   string
	mediaPath string
	upload    string // the name of the page's file, if it has one
}

// Precheck refuses a scene whose source is not there or cannot be shown that way, without waiting for a slot.
func (j *Job) Precheck(s api.Scene) error {
	_, err := j.locate(s)
	return err
}

// MarkFolder ends a source.file that names a folder in a slash, which is how a site is told from a lone scene.
func (j *Job) MarkFolder(source *api.Source) {
	name, query := scene.CutQuery(source.File)
	if _, isFolder := j.uploads.Find(path.Join(name, "index.html")); isFolder && name != "" {
		source.File = strings.TrimSuffix(name, "/") + "/" + query
	}
}

func (j *Job) locate(s api.Scene) (location, error) {
	at, err := j.locateSource(s)
	if err == nil && s.Source.Path != "" {
		at.pageURL = routeURL(at.pageURL, s.Source.Path, at.upload != "")
	}
	return at, err
}

// routeURL puts a route under the folder of a source's address, whose query stays unless the route has its own.
// The last part of a server's address is taken for a folder unless it names a page: /app, and not /app/index.html.
func routeURL(address, route string, isUpload bool) string {
	folder, query := scene.CutQuery(address)
	parsed, err := url.Parse(folder)
	if err == nil && (isUpload || pageName.MatchString(parsed.Path)) {
		folder, _ = path.Split(folder)
	}
	query, _, _ = strings.Cut(query, "#")
	if bare, own := scene.CutQuery(route); !strings.HasPrefix(own, "?") {
		route = bare + query + own
	}
	return strings.TrimSuffix(folder, "/") + route
}

var pageName = regexp.MustCompile(`(?i)\.(x?html?|php)$`)

func (j *Job) locateSource(s api.Scene) (location, error) {
	switch {
	case s.Source.URL != "":
		return location{pageURL: s.Source.URL}, nil
	case s.Source.HTML != "":
		return location{pageURL: egress.URL("")}, nil
	}
	file, address, err := j.sourceFile(s.Source.File)
	if err != nil {
		return location{}, err
	}
	isMedia, err := sniff(file)
	switch {
	case err != nil:
		return location{}, err
	case !isMedia:
		return location{pageURL: address, upload: file.Name}, nil
	case s.Source.Path != "" || s.Source.SPA:
		return location{}, api.Problemf(api.Invalid, "source.path and source.spa need a site, and %s is an image or a video; remove them", file.Name)
	case len(s.Steps) > 0:
		return location{}, api.Problemf(api.Invalid,
			"steps need a page, and %s is an image or a video; remove them, and choose the moment with at_ms or times_ms", file.Name)
	case s.View.Selector != "":
		return location{}, api.Problemf(api.Invalid, "view.selector needs a page, and %s is an image or a video; remove it", file.Name)
	}
	return location{mediaPath: file.Path}, nil
}

// sourceFile finds the upload that source.file means, and its address with any ?query or #fragment.
// A folder opens at its own address, as it does for a visitor: a client-side router knows no /index.html.
func (j *Job) sourceFile(source string) (file upload.File, address string, err error) {
	name, query, isFolder := source, "", false
	if cut := strings.IndexAny(source, "?#"); cut >= 0 {
		if _, wholeIsName := j.uploads.Find(source); !wholeIsName {
			name, query = source[:cut], source[cut:]
		}
	}
	if index, found := j.uploads.Find(path.Join(name, "index.html")); found {
		name, isFolder = index.Name, true
	} else if files := j.uploads.Files(); name == "" && len(files) == 1 {
		name = files[0].Name
	} else if name == "" {
		return file, "", api.Problemf(api.Invalid, "source is not given, and the uploads (%s) are not one file or a site with an index.html; "+
			"set source.html, source.url or source.file, or send a page as a files part", j.uploads.Summary())
	}
	if file, err = j.uploads.Read(name); err != nil {
		return file, "", api.Problemf(api.Invalid, "source.file: %v", err)
	}
	if isFolder {
		folder, _ := path.Split(file.Name)
		return file, egress.URL(folder) + query, nil
	}
	return file, egress.URL(file.Name) + query, nil
}

// sniff tells media from a page by content. A file that is neither would be judged as the browser's
// placeholder for it, so it is refused.
func sniff(file upload.File) (isMedia bool, err error) {
	head, err := file.Head()
	if err != nil {
		return false, err
	}
	if media.Sniff(head) {
		return true, nil
	}
	contentType, err := file.ContentType()
	if err != nil {
		return false, err
	}
	if strings.HasPrefix(contentType, "text/") || strings.HasSuffix(contentType, "xml") || strings.HasSuffix(contentType, "json") {
		return false, nil
	}
	return false, api.Problemf(api.UnreadableMedia, "%s is not a page, and its content is no image or video that can be read; "+
		"check that it is whole and not a pointer to one, or convert it to PNG or MP4", file.Name)
}
