package shell

import "testing"

func TestCmdGetsQuotesAsTheyAreWritten(t *testing.T) {
	const want = `cmd /D /S /C ""C:\Program Files\node.exe" -e "say('a b')""`
	if got := CmdLine(`"C:\Program Files\node.exe" -e "say('a b')"`); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
