package ledger

import (
	"cmp"
	"encoding/json"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/needs"
)

var (
	// A stylesheet that does anything has a brace or an at-rule.
	styleSyntax = regexp.MustCompile(`[{;\n]|/\*|^@import`)
	// A bare word or path does nothing as a script. With spaces or brackets in it, a name needs its extension.
	scriptName = regexp.MustCompile(`^(?:[\pL\pM\pN_./\\@~-]+|[^\n=;{]+\.[cm]?[jt]s)$`)
)

// namesFile reports whether an option whose flag reads a file has the name of one, and not its text.
func namesFile(option, value string) bool {
	value = strings.TrimSpace(value)
	if value == "" || variable.FindString(value) == value {
		return false
	}
	value = variable.ReplaceAllString(value, "x")
	switch option {
	case "css":
		return !styleSyntax.MatchString(value)
	case "init_script":
		return scriptName.MatchString(value)
	}
	return option == "storage_state"
}

// mapTexts copies options, with what change gives for each text and the option that it belongs to. That is
// empty under a key of the user's choosing, such as the name of a header. Keys go through change too.
func mapTexts(option string, value any, change func(option, text string) any) any {
	switch value := value.(type) {
	case object:
		changed := make(object, len(value))
		for _, key := range slices.Sorted(maps.Keys(value)) {
			inner := key
			if needs.UserKeyed(option) {
				inner = ""
			}
			changedKey, _ := change("", key).(string)
			changed[changedKey] = mapTexts(inner, value[key], change)
		}
		return changed
	case []any:
		changed := make([]any, len(value))
		for i, item := range value {
			changed[i] = mapTexts(option, item, change)
		}
		return changed
	case string:
		return change(option, value)
	}
	return value
}

// filesNamedIn lists the files that options stand for, as they are written.
func filesNamedIn(options object) (names []string) {
	mapTexts("", options, func(option, text string) any {
		if namesFile(option, text) {
			names = append(names, text)
		}
		return text
	})
	return names
}

// optionFile gives the path from the project's folder of a file that an option names. It counts from the root, as
// all paths in options do. A host's stylesheet is no part of the site, so it may also lie beside the project file.
func (p *Project) optionFile(written string) string {
	name := slashed(strings.TrimSpace(written))
	underRoot := path.Join(p.rootName, name)
	if _, err := os.Lstat(filepath.Join(p.Dir, underRoot)); err == nil {
		return underRoot
	}
	return path.Join(".", name)
}

// readOptionFile gives the value of an option that names a file, and notes the file's digest and secrets.
func (r *Request) readOptionFile(check Check, option, written string) (any, error) {
	name := check.project.optionFile(written)
	data, err := readRegular(filepath.Join(check.project.Dir, name))
	if errors.Is(err, fs.ErrNotExist) {
		return nil, mistakeAt(check.Line, "%s: there is no file %q; give its path from the root, with no ${NAME} in it", option, written)
	} else if err != nil {
		return nil, mistakeAt(check.Line, "%s: %v; name a file that can be read", option, err)
	}
	r.files[name] = digestOf(string(data))
	text, err := decodeText(data, name)
	if err != nil || option != "storage_state" {
		return string(text), err
	}
	var state api.StorageState
	var whole object
	if err := cmp.Or(json.Unmarshal(text, &state), json.Unmarshal(text, &whole)); err != nil {
		return nil, &Mistake{File: name, Message: "this is not a storage state; save it with Playwright's storageState"}
	}
	r.addSecretsOf(state, name)
	return whole, nil
}

// storedToken is a JSON string that is long, and has no spaces.
var storedToken = regexp.MustCompile(`"([\w.~+/=:-]{20,})"`)

// tokensIn gives only what looks like a key or a token, since a database also holds an app's ordinary words.
func tokensIn(databases []api.StoredDatabase) (tokens []string) {
	for _, database := range databases {
		for _, store := range database.Stores {
			for _, record := range store.Records {
				for _, match := range storedToken.FindAllSubmatch(slices.Concat(record.Value, record.ValueEncoded), -1) {
					tokens = append(tokens, string(match[1]))
				}
			}
		}
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// addSecretsOf leaves out short values, which are settings such as "dark" and would garble ordinary words.
func (r *Request) addSecretsOf(state api.StorageState, file string) {
	var values []string
	for _, cookie := range state.Cookies {
		values = append(values, cookie.Value)
	}
	for _, origin := range state.Origins {
		for _, item := range origin.LocalStorage {
			values = append(values, item.Value)
		}
		values = append(values, tokensIn(origin.IndexedDB)...)
	}
	const longest = 8 << 10 // bytes; what is longer is a cache, and too long to make a pattern of
	for _, value := range values {
		if len(value) >= shortestStart && len(value) <= longest {
			r.secrets = append(r.secrets, newSecret("[a value of "+file+"]", value))
		}
	}
}
