package ledger

import (
	"fmt"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

// buildFolders are where the usual tools write a site, in the order in which they are tried.
var buildFolders = []string{"dist", "dist/*/browser", "dist/client", "build", "build/client", "out", "_site", ".output/public"}

// The folder public is the build of Hugo and Gatsby, and a source of most other tools.
const publicBuilders = "{hugo.*,gatsby-config.*}"

var (
	// Hosts answer with these when no page fits, so they are no sign that each route has a file.
	fallbackPages = []string{homePage, "200.html", "404.html"}
	uncompiled    = regexp.MustCompile(`(?i)<script[^>]+src\s*=\s*["']?[^"'\s>]+\.(jsx|tsx?|vue|svelte)["'\s>]`)
	sourceModule  = regexp.MustCompile(`(?i)<script[^>]+src\s*=\s*["']?\.?/?src/`)
)

// siteEntry is the item of subjects: for the site that has been built in dir, or empty.
func siteEntry(dir string) string {
	folders := buildFolders
	if found, _ := glob(dir, publicBuilders); len(found) > 0 {
		folders = append(slices.Clone(folders), "public")
	}
	for _, pattern := range folders {
		homes, _ := glob(dir, path.Join(pattern, homePage)) // a folder that cannot be searched is no build to gate
		if len(homes) == 0 || isStorybook(dir, path.Dir(homes[0])) {
			continue
		}
		folder := path.Dir(homes[0])
		text := fmt.Sprintf("  - id: site\n    site: %s\n", yamlText(folder))
		if routesInScript(filepath.Join(dir, folder)) {
			text += "    spa: true # index.html answers at every route\n"
		}
		return text + "    routes: crawl # all that links lead to; or a list, such as [/, /pricing]\n" +
			"    # matrix: {device: [desktop, phone], color_scheme: [light, dark]}\n"
	}
	return ""
}

// routesInScript reports a site with a script and a single page.
func routesInScript(folder string) bool {
	pages, _ := glob(folder, anyPage)
	home, _ := readRegular(filepath.Join(folder, homePage))
	return len(without(pages, fallbackPages)) == 0 && strings.Contains(strings.ToLower(string(home)), "<script")
}

// storybookEntry is the item of subjects: for the static Storybook in dir or in a folder of it, or empty.
func storybookEntry(dir string) string {
	pages, _ := glob(dir, "{*,dist/*}/"+storyPage)
	for _, page := range append([]string{storyPage}, pages...) {
		if isStorybook(dir, path.Dir(page)) {
			return fmt.Sprintf("  - id: stories\n    storybook: %s\n", yamlText(path.Dir(page)))
		}
	}
	return ""
}

func isStorybook(dir, folder string) bool {
	return exists(filepath.Join(dir, folder, storyPage)) && exists(filepath.Join(dir, folder, storyIndex))
}

// isBundlerSource reports an index.html that only a bundler such as Vite can make a page of.
func isBundlerSource(dir string) bool {
	home, _ := readRegular(filepath.Join(dir, homePage))
	manifest, _ := readRegular(filepath.Join(dir, "package.json"))
	return uncompiled.Match(home) || sourceModule.Match(home) && strings.Contains(string(manifest), `"vite"`)
}
