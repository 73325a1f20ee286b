package report

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"mime"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/vernier/vernier/client/bundle"
	"github.com/vernier/vernier/client/ledger"
)

//go:embed board/page.html board/*.css board/*.js
var assets embed.FS

// The page's own files, in order. The scripts share one scope, and main.js follows those of the sections.
var (
	styles  = []string{"theme.css", "summary.css", "table.css", "drawer.css", "picture.css"}
	scripts = []string{
		"dom.js", "state.js", "address.js", "filters.js", "summary.js", "table.js", "readings.js",
		"modal.js", "picture.js", "bodies.js", "drawer.js", "live.js",
	}
)

// Section is a further view on the board, with a tab of its own.
type Section struct {
	// ID is a plain word. The script sets sections[ID] to a function from the data to the view's element;
	// it may use all that board/dom.js declares, and pictureURL and openDrawer.
	ID, Title string
	// Script and Style are the text of a .js and a .css file. board/theme.css has the colours.
	Script, Style string
	// Data is asked whenever the board looks at the ledger, and encoded as JSON. With nil there is no tab.
	Data func(*ledger.Ledger, *ledger.Status) (any, error)
}

// Board is a ledger as a page.
type Board struct {
	ledger   *ledger.Ledger
	sections []Section
}

// NewBoard returns the board of a ledger.
func NewBoard(l *ledger.Ledger, sections ...Section) *Board {
	return &Board{l, append([]Section{screenshots}, sections...)}
}

// contents is what a page starts from. A live one fetches the details and pictures that a file holds.
type contents struct {
	View     json.RawMessage                  `json:"view"`
	Live     bool                             `json:"live"`
	Trouble  string                           `json:"trouble,omitempty"` // why the view may be out of date
	Token    string                           `json:"token,omitempty"`   // with which a live page approves
	Written  time.Time                        `json:"written,omitzero"`
	Details  map[string]map[string]cellDetail `json:"details,omitempty"`  // by subject and check
	Pictures map[string]string                `json:"pictures,omitempty"` // data URLs by file
}

// File is the board as one HTML file that needs nothing else.
func (b *Board) File(status *ledger.Status) ([]byte, error) {
	view, err := b.view(status)
	if err != nil {
		return nil, err
	}
	c := contents{Written: b.ledger.Now().UTC(), Details: map[string]map[string]cellDetail{}, Pictures: map[string]string{}}
	if c.View, err = json.Marshal(view); err != nil {
		return nil, err
	}
	embedPicture := func(file string) {
		// A picture that is gone shows as missing.
		if data, err := os.ReadFile(b.ledger.PicturePath(file)); err == nil {
			c.Pictures[file] = "data:" + mime.TypeByExtension(filepath.Ext(file)) + ";base64," + base64.StdEncoding.EncodeToString(data)
		}
	}
	for _, row := range view.Rows {
		embedPicture(row.Thumbnail)
		c.Details[row.ID] = map[string]cellDetail{}
	}
	for cell := range status.AllCells() {
		detail, err := b.detail(status, cell)
		if err != nil {
			return nil, err
		}
		c.Details[cell.Subject.ID][cell.Check.Name] = detail
		for _, picture := range detail.Evidence {
			embedPicture(picture.File)
		}
	}
	for _, file := range screenshotFiles(view) {
		embedPicture(file)
	}
	return b.page(c)
}

func asset(names ...string) string { return bundle.Join(assets, "board", names...) }

// page holds users' text only inside the JSON, where < is escaped, and its policy lets no script run but its own.
func (b *Board) page(c contents) ([]byte, error) {
	data, err := json.Marshal(c)
	if err != nil {
		return nil, err
	}
	style, script := asset(styles...), asset(scripts...)
	for _, section := range b.sections {
		style, script = style+section.Style+"\n", script+section.Script+"\n"
	}
	// A browser hashes the script with its line ends made LF, whatever a checkout did to them.
	script = strings.ReplaceAll(script+asset("main.js"), "\r\n", "\n")
	hash := sha256.Sum256([]byte(script))
	policy := fmt.Sprintf("default-src 'none'; script-src 'sha256-%s'; style-src 'unsafe-inline'; img-src 'self' data:; connect-src 'self'; base-uri 'none'",
		base64.StdEncoding.EncodeToString(hash[:]))
	filler := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{contents}}", string(data), "{{script}}", script)
	return []byte(filler.Replace(asset("page.html"))), nil
}
