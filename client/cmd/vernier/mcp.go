package main

import (
	"bytes"
	"context"
	"errors"
	"net/http"
	"strings"
	"sync"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/vernier/vernier/client"
	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/client/internal/exit"
	"github.com/vernier/vernier/client/internal/request"
	"github.com/vernier/vernier/client/internal/show"
)

const mcpInstructions = `Vernier opens pages in a real browser and answers with numbers and pictures. After changing a page, call look.
A source is a file or a folder under the working folder, or a URL. "No verdict" is never a pass.`

func mcpCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve look, check, render, measure, compare and gate to a coding agent, over the Model Context Protocol",
		Long: `Serve the Model Context Protocol on stdin and stdout. The tools read and write only under the working folder,
and cannot approve, waive or accept.`,
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			server := mcp.NewServer(&mcp.Implementation{Name: "vernier", Version: version}, &mcp.ServerOptions{Instructions: mcpInstructions})
			shared := &warmService{app: a, life: cmd.Context()}
			for _, t := range tools {
				server.AddTool(t.describe(), shared.handlerOf(t))
			}
			if err := server.Run(cmd.Context(), &mcp.StdioTransport{}); err != nil && cmd.Context().Err() == nil {
				return err
			}
			return nil
		},
	}
}

// warmService is the one service of all calls. It is started by the first, and again if it is lost.
type warmService struct {
	app  *app
	life context.Context

	mu     sync.Mutex
	client *client.Client
}

func (w *warmService) connect(ctx context.Context) (_ *client.Client, err error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	if w.client != nil {
		if _, err := w.client.Info(ctx); !exit.Unreachable(err) || ctx.Err() != nil {
			return w.client, err
		}
		w.app.disconnect()
	}
	w.client, err = w.app.connect(w.life)
	return w.client, err
}

// toolCall is one use of a tool. What it prints is the text of the answer.
type toolCall struct {
	*show.Console
	connect  func(context.Context) (*client.Client, error)
	progress func(done, total int) // nil unless the agent has asked to be told
	pictures [][]byte
}

// mostPictures bounds what one answer puts into a model's context.
const mostPictures = 4

func (w *warmService) handlerOf(t tool) mcp.ToolHandler {
	return func(ctx context.Context, asked *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var text bytes.Buffer
		call := &toolCall{Console: show.NewTranscript(&text), connect: w.connect, progress: progressOf(ctx, asked)}
		arguments := request.Options{}
		var err error
		if raw := asked.Params.Arguments; len(raw) > 0 {
			err = request.DecodeJSON(raw, &arguments)
		}
		if err == nil {
			err = t.run(ctx, call, arguments)
		}
		// A verdict is an answer, whatever it is. Only work that could not be done is an error.
		code, isCode := errors.AsType[exit.Code](err)
		result := &mcp.CallToolResult{IsError: err != nil && (!isCode || code == exit.Usage || code == exit.CouldNotRun)}
		if err != nil && !isCode {
			call.Stdout.Linef("%s", strings.ReplaceAll(exit.Explain(err), "\n", " "))
		}
		if over := len(call.pictures) - mostPictures; over > 0 {
			call.Stdout.Linef("%d more pictures are not shown.", over)
		}
		result.Content = []mcp.Content{&mcp.TextContent{Text: cutToLines(text.String())}}
		for _, data := range call.pictures[:min(len(call.pictures), mostPictures)] {
			result.Content = append(result.Content, &mcp.ImageContent{Data: data, MIMEType: http.DetectContentType(data)})
		}
		return result, nil
	}
}

// cutToLines keeps the start of a long text, and its last line, which has the tally.
func cutToLines(text string) string {
	const mostBytes = 12_000
	if text = strings.TrimSpace(text); len(text) <= mostBytes {
		return text
	}
	start := text[:mostBytes]
	if end := strings.LastIndex(start, "\n"); end > 0 {
		start = start[:end]
	}
	last := text[max(strings.LastIndex(text, "\n"), len(text)-1000)+1:]
	return strings.ToValidUTF8(start+"\n… more is left out; the command line prints it all.\n"+last, "")
}

// progressOf counts on across the jobs of one call, since the protocol's progress may only rise.
func progressOf(ctx context.Context, asked *mcp.CallToolRequest) func(done, total int) {
	token := asked.Params.GetProgressToken()
	if token == nil {
		return nil
	}
	var before, last int
	return func(done, total int) {
		if done < last {
			before += last
		} else if done == last {
			return
		}
		last = done
		// An agent that has gone is found out by the answer.
		_ = asked.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(before + done), Total: float64(before + total)})
	}
}

// working does one job on the service, and tells the agent how far it has come.
func (c *toolCall) working(ctx context.Context, work func(context.Context, *client.Client) error) error {
	service, err := c.connect(ctx)
	if err != nil {
		return err
	}
	if c.progress != nil {
		var unfollow func()
		ctx, unfollow = followJob(ctx, service, func(job api.Job) { c.progress(job.Done, job.Total) })
		defer unfollow()
	}
	return work(ctx, service)
}

// show adds a picture to the answer, at a size that a model takes.
func (c *toolCall) show(png []byte) {
	if small, err := fitForModel(png); err == nil {
		c.pictures = append(c.pictures, small)
	} else {
		c.Stdout.Linef("A picture could not be shown: %v", err)
	}
}
