package job

import (
	"path"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media"
	"github.com/vernier/vernier/server/egress"
	"github.com/vernier/vernier/server/upload"
)

// location is where a scene's source is. One field is set.
type location struct {
	pageURL   string
	mediaPath string
}

// Precheck refuses a scene whose source is not there or cannot be shown that way, without waiting for a slot.
func (j *Job) Precheck(s api.Scene) error {
	_, err := j.locate(s)
	return err
}

func (j *Job) locate(s api.Scene) (location, error) {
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
		return location{pageURL: address}, nil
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
