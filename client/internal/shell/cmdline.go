package shell

// CmdLine is the command line on which Windows' cmd runs a line as it is written. With /S, cmd drops the first and the last
// quote and leaves all between them; it does not read the backslashes with which other programs' arguments are quoted.
// /D leaves out the user's AutoRun commands.
func CmdLine(line string) string { return `cmd /D /S /C "` + line + `"` }
