package oracle

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/browser"
	"github.com/vernier/vernier/server/servertest"
)

const app = `<!doctype html><p>App<script>
const done = request => new Promise((resolve, reject) => Object.assign(request, {onsuccess: () => resolve(request.result), onerror: reject}));
function database() {
  const opening = indexedDB.open("auth", 3);
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore("users", {keyPath: "id"}).createIndex("byName", "name");
    opening.result.createObjectStore("loose");
  };
  return done(opening);
}
async function signIn() {
  const writing = (await database()).transaction(["users", "loose"], "readwrite"), roles = ["admin"];
  writing.objectStore("users").put({id: 7, name: "Ada", since: new Date(86400000), key: new Uint8Array([1, 255]), roles, again: roles});
  await done(writing.objectStore("loose").put({plain: true}, ["a", 1]));
  await (await navigator.storage.getDirectory()).getFileHandle("draft.txt", {create: true});
}
database().then(async db => {
  const reading = db.transaction(["users", "loose"]);
  const user = await done(reading.objectStore("users").index("byName").get("Ada")), loose = await done(reading.objectStore("loose").get(["a", 1]));
  self.found = user && [user.id, user.since.getTime(), user.key[1], user.roles[0], user.roles === user.again, loose.plain].join(" ");
});
</script>`

func TestASignInThatPlaywrightSavedInIndexedDBIsRestored(t *testing.T) {
	site := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, app) }))
	defer site.Close()
	chromium, err := browser.Find()
	must(t, err)
	node := exec.Command("node", "testdata/save-state.mjs", chromium, site.URL)
	node.Stderr = os.Stderr
	saved, err := node.Output()
	must(t, err)

	request := api.MeasureRequest{Scene: api.Scene{Source: api.Source{URL: site.URL}}, Values: map[string]string{"found": "self.found"}}
	strictly := json.NewDecoder(bytes.NewReader(saved))
	strictly.DisallowUnknownFields()
	must(t, strictly.Decode(&request.Source.StorageState))
	measured, err := client.New(servertest.URL(t)).Measure(t.Context(), request)
	must(t, err)
	if got := string(measured.Frames[0].Values["found"]); got != `"7 86400000 255 admin true true"` {
		t.Errorf("the page found %s in %s", got, saved)
	}
	if notes := strings.Join(measured.Notes, "\n"); !strings.Contains(notes, "(opfs) of "+site.URL+" in storage_state was not restored") {
		t.Errorf("the notes are %q", notes)
	}
}
