// Package colortags judges what a video says about its own colours. The export and media checks share it. It is not meant for users.
package colortags

import (
	"fmt"
	"slices"
	"strings"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/server/check"
)

// The rules that Judge writes for.
var (
	TagsRule = check.Rule{
		Name: "color-tags", Unit: "count", Limit: check.AtMost(0),
		About: "Colour tags that a video's bitstream could state and does not.",
	}
	LayersRule = check.Rule{
		Name: "color-layers", Unit: "count", Limit: check.AtMost(0),
		About: "Colour tags on which a video's container contradicts its bitstream.",
	}
)

// tag is one of the four things that a layer can state.
type tag struct {
	name string
	of   func(api.ColorTags) string
	// synonyms are names for the very same numbers.
	synonyms []string
}

var (
	matrix    = tag{"matrix", func(t api.ColorTags) string { return t.ColorSpace }, []string{"bt470bg", "smpte170m"}}
	span      = tag{"range", func(t api.ColorTags) string { return t.ColorRange }, nil}
	primaries = tag{"primaries", func(t api.ColorTags) string { return t.ColorPrimaries }, []string{"smpte170m", "smpte240m"}}
	transfer  = tag{"transfer", func(t api.ColorTags) string { return t.ColorTransfer }, []string{"bt709", "smpte170m", "bt2020-10", "bt2020-12"}}
	everyTag  = []tag{matrix, span, primaries, transfer}
)

// canState lists what each codec's bitstream has room for. The rest are RGB, or have one fixed meaning, or have no room.
var canState = map[string][]tag{
	"h264": everyTag, "hevc": everyTag, "vvc": everyTag, "av1": everyTag, "mpeg4": everyTag,
	"prores":     {matrix, primaries, transfer}, // always limited range
	"mpeg2video": {matrix, primaries, transfer}, // always limited range
	"vp9":        {matrix, span},
}

// Judge writes both rules for one file. It writes nothing for a file whose codec has no tags to state.
func Judge(sheet *check.Sheet, probe api.Probe, where api.Where) {
	// In AVIF and HEIC the container's tags rule by definition, so no reader guesses or disagrees.
	if probe.Video == nil || canState[probe.Video.Codec] == nil || probe.Format == "avif" || probe.Format == "heic" {
		return
	}
	stated := tags(*probe.Video, *sheet.Rule(TagsRule.Name).Limit().Max)
	several := where.Stage != "" // files, each of which is then listed
	stated.Where, stated.Itemize = where, several
	sheet.Rule(TagsRule.Name).Observe(stated)
	if agreed, compared := layers(probe.Video.Color); compared {
		agreed.Where, agreed.Itemize = where, several
		sheet.Rule(LayersRule.Name).Observe(agreed)
	}
}

func known(value string) bool { return value != "" && value != api.UnknownTag && value != "reserved" }

func tags(video api.VideoProbe, limit float64) check.Observation {
	var stated, missing []string
	outside := false
	for _, t := range canState[video.Codec] {
		if value := t.of(video.Color.Bitstream); known(value) {
			stated = append(stated, t.name+" "+value)
		} else {
			missing = append(missing, t.name)
			outside = outside || known(t.of(video.Color.Container))
		}
	}
	if len(missing) == 0 {
		return check.Observation{Message: "The bitstream states " + strings.Join(stated, ", ") + "."}
	}
	players := "Players will guess"
	if outside {
		players = "The container has tags, but players that read only the bitstream will guess"
	}
	return check.Observation{
		Value: float64(len(missing)),
		Message: fmt.Sprintf("The bitstream leaves %s of its colour tags unstated (%s); the limit is %g. %s: %s. %s.",
			check.Amount, strings.Join(missing, ", "), limit, players, guess(video), remedy(video.Codec)),
	}
}

// guess is what players commonly assume of an untagged video.
func guess(video api.VideoProbe) string {
	if video.Width >= 1280 || video.Height > 576 {
		return "at this size most take limited range BT.709, and some BT.601"
	}
	return "at this size most take limited range BT.601, and some BT.709"
}

func remedy(codec string) string {
	if codec == "h264" || codec == "hevc" {
		return "Fix it without re-encoding: `vernier retag`, or POST /v1/media/retag"
	}
	return "Encode it again with its colours stated"
}

// layers has nothing to compare where the bitstream states nothing.
func layers(color api.ColorLayers) (seen check.Observation, compared bool) {
	var clashes []string
	for _, t := range everyTag {
		inner, outer := t.of(color.Bitstream), t.of(color.Container)
		compared = compared || known(inner)
		same := inner == outer || (slices.Contains(t.synonyms, inner) && slices.Contains(t.synonyms, outer))
		if known(inner) && known(outer) && !same {
			clashes = append(clashes, fmt.Sprintf("%s %s against %s", t.name, outer, inner))
		}
	}
	if len(clashes) == 0 {
		return check.Observation{Message: "The container does not contradict the bitstream."}, compared
	}
	return check.Observation{
		Value: float64(len(clashes)),
		Message: fmt.Sprintf("The container contradicts the bitstream on %s of the colour tags (%s), so players will disagree until it is retagged",
			check.Amount, strings.Join(clashes, ", ")),
	}, true
}
