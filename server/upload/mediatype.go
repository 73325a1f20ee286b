package upload

import (
	"bytes"
	"io"
	"net/http"
	"os"
	"path"
	"slices"
	"strings"

	"golang.org/x/net/html"
)

// extensions is our own table because mime.TypeByExtension reads the machine's, and replicas must agree.
var extensions = map[string]string{
	"text/html":                 ".html .htm",
	"application/xhtml+xml":     ".xhtml",
	"text/css":                  ".css",
	"text/javascript":           ".js .mjs .cjs",
	"application/json":          ".json .map .geojson .topojson",
	"application/manifest+json": ".webmanifest",
	"application/wasm":          ".wasm",
	"application/xml":           ".xml .xsl .xslt",
	"application/pdf":           ".pdf",
	"text/plain":                ".txt .glsl .vert .frag .wgsl",
	"text/markdown":             ".md",
	"text/csv":                  ".csv",
	"text/vtt":                  ".vtt",
	"image/svg+xml":             ".svg",
	"image/png":                 ".png",
	"image/apng":                ".apng",
	"image/jpeg":                ".jpg .jpeg .jfif",
	"image/gif":                 ".gif",
	"image/webp":                ".webp",
	"image/avif":                ".avif",
	"image/heic":                ".heic .heif",
	"image/jxl":                 ".jxl",
	"image/bmp":                 ".bmp",
	"image/tiff":                ".tif .tiff",
	"image/x-icon":              ".ico .cur",
	"video/mp4":                 ".mp4 .m4v",
	"video/webm":                ".webm",
	"video/quicktime":           ".mov",
	"video/x-matroska":          ".mkv",
	"video/x-msvideo":           ".avi",
	"video/mpeg":                ".mpg .mpeg",
	"video/ogg":                 ".ogv",
	"audio/mpeg":                ".mp3",
	"audio/mp4":                 ".m4a",
	"audio/aac":                 ".aac",
	"audio/ogg":                 ".ogg .oga .opus",
	"audio/wav":                 ".wav",
	"audio/flac":                ".flac",
	"font/woff":                 ".woff",
	"font/woff2":                ".woff2",
	"font/ttf":                  ".ttf",
	"font/otf":                  ".otf",
	"model/gltf+json":           ".gltf",
	"model/gltf-binary":         ".glb",
}

var typeByExtension = func() map[string]string {
	types := map[string]string{}
	for mediaType, list := range extensions {
		for extension := range strings.FieldsSeq(list) {
			types[extension] = mediaType
		}
	}
	return types
}()

// headBytes is how far into a file a declaration of its charset is looked for.
const headBytes = 64 << 10

// Head gives the file's first bytes, enough to tell what it is.
func (f File) Head() ([]byte, error) {
	file, err := os.Open(f.Path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, headBytes))
}

// ContentType is the header to serve the file with: by its extension, else by its first bytes. Text is UTF-8
// unless it declares a charset, which a header would overrule. A browser puts a BOM above both.
func (f File) ContentType() (string, error) {
	head, err := f.Head()
	if err != nil {
		return "", err
	}
	mediaType, known := typeByExtension[strings.ToLower(path.Ext(f.Name))]
	if !known {
		mediaType, _, _ = strings.Cut(http.DetectContentType(bytes.TrimPrefix(head, []byte("\uFEFF"))), ";")
	}
	switch {
	case mediaType == "text/html" && declaresCharset(head),
		mediaType == "text/css" && bytes.HasPrefix(head, []byte(`@charset "`)),
		mediaType == "text/xml",
		!strings.HasPrefix(mediaType, "text/"):
		return mediaType, nil
	}
	return mediaType + "; charset=utf-8", nil
}

func declaresCharset(page []byte) bool {
	tokens := html.NewTokenizer(bytes.NewReader(page))
	for tokens.Next() != html.ErrorToken {
		token := tokens.Token()
		if token.Data == "body" && token.Type == html.StartTagToken {
			break
		}
		for _, attribute := range token.Attr {
			if token.Data == "meta" && (attribute.Key == "charset" || attribute.Key == "content" && strings.Contains(strings.ToLower(attribute.Val), "charset=")) {
				return true
			}
		}
	}
	return false
}

// IsAsset says that a name's extension is that of a known kind of file other than a page.
func IsAsset(name string) bool {
	extension := strings.ToLower(path.Ext(name))
	for mediaType, list := range extensions {
		if slices.Contains(strings.Fields(list), extension) {
			return !strings.Contains(mediaType, "html")
		}
	}
	return false
}
