package page_test

import (
	"slices"
	"testing"
)

func TestTheAudioClockIsPageTime(t *testing.T) {
	o := script(`setTimeout(() => { window.audio = new AudioContext; window.states = []; audio.onstatechange = () => states.push(audio.state) }, 100)
		setTimeout(() => audio.suspend(), 350); setTimeout(() => audio.resume(), 600)`).open(t)
	o.inkAt(1000)
	o.wantValue(`[audio.currentTime, states, audio instanceof AudioContext, audio instanceof OfflineAudioContext]`,
		`[0.65,["running","suspended","running"],true,false]`)
	if got := o.facts().Uncontrolled; len(got) != 0 {
		t.Errorf("uncontrolled is %q", got)
	}
}

// The tone rises from 0 by 3000 Hz a second. A bin is 48000/2048 Hz wide, and the analyser hears the last 43 ms.
func TestAnAnalyserFollowsPageTimeAndRepeats(t *testing.T) {
	var runs []string
	for range 3 {
		o := script(`const audio = new AudioContext, tone = new OscillatorNode(audio, {frequency: 0})
			const ear = new AnalyserNode(audio, {maxDecibels: 0, smoothingTimeConstant: 0})
			tone.frequency.setValueAtTime(0, 0).linearRampToValueAtTime(3000, 1); tone.connect(ear); tone.start(); tone.stop(1.2)
			tone.onended = () => window.endedMs = performance.now()
			window.bins = new Uint8Array(1024); window.sum = 0
			requestAnimationFrame(function draw() { ear.getByteFrequencyData(bins); sum += bins.reduce((a, b) => a + b); requestAnimationFrame(draw) })`).open(t)
		o.inkAt(500)
		o.wantValue(`bins.indexOf(Math.max(...bins))`, "61") // 1434 Hz
		o.inkAt(1500)
		o.wantValue(`endedMs >= 1200 && endedMs <= 1217`, "true")
		sum, err := o.Value(t.Context(), "sum")
		o.must(err)
		runs = append(runs, string(sum))
	}
	if len(slices.Compact(runs)) != 1 {
		t.Errorf("what the analyser gave adds up to %v", runs)
	}
}

func TestAContextThatRunsOutIsNamed(t *testing.T) {
	o := script(`for (let i = 0; i < 5; i++) window.audio = new AudioContext({sampleRate: 8000});
	setTimeout(() => new OscillatorNode(audio).start(), 29900)`).open(t)
	o.inkAt(30200)
	if got := o.facts().Uncontrolled; len(got) != 1 || got[0] != "an AudioContext that had to be stopped" {
		t.Errorf("uncontrolled is %q", got)
	}
}
