package browser

import (
	"github.com/chromedp/cdproto"
	"go.uber.org/zap"
)

// maxLoggedBytes keeps screenshots and scripts from filling the log.
const maxLoggedBytes = 400

// LogTraffic writes each DevTools command, reply and event to log at the debug level. nil stops it.
func (b *Browser) LogTraffic(log *zap.Logger) { b.connection.traffic.Store(log) }

func (c *connection) logMessage(direction string, message *cdproto.Message) {
	log := c.traffic.Load()
	if log == nil {
		return
	}
	body := message.Params
	if len(body) == 0 {
		body = message.Result
	}
	fields := []zap.Field{zap.String("direction", direction), zap.String("session", string(message.SessionID))}
	if message.ID != 0 {
		fields = append(fields, zap.Int64("call", message.ID))
	}
	if message.Method != "" {
		fields = append(fields, zap.String("method", string(message.Method)))
	}
	if message.Error != nil {
		fields = append(fields, zap.Error(message.Error))
	}
	log.Debug("protocol", append(fields, zap.ByteString("body", body[:min(len(body), maxLoggedBytes)]))...)
}
