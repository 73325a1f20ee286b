package media

// This file is the inside of a worker process.

import (
	"encoding/gob"
	"errors"
	"fmt"
	"image"
	"io"
	"os"
	"syscall"

	"github.com/vernier/vernier/client/api"
	"github.com/vernier/vernier/media/pcm"
)

// workerVariable, when set, makes any program that imports this package a worker and nothing else.
const workerVariable = "VERNIER_MEDIA_WORKER"

// A worker reads its Limits and then requests from standard input, and has two more files.
const (
	replyDescriptor  = 3
	canvasDescriptor = 4 // memory shared with the parent, which holds the frame last asked for
)

type operation int

const (
	opProbe operation = iota
	opRetag
	opMakeSeekable
	opMix
	opDub
	opOpen
	opNext
	opAt
	opClose
)

type request struct {
	Op        operation
	Path, Out string
	Tags      api.ColorTags
	MS        float64
	Mix       string // the path of a file of pcm's samples
	Cues      []pcm.Cue
	Format    Format
}

type reply struct {
	Fault *fault
	EOF   bool
	// Percent, if over 0, makes this a report on work that goes on: the answer is still to come.
	Percent         int
	Copied          bool
	SoundMS, PeakDB float64
	Probe           api.Probe
	Info            Info
	AtMS            float64
	Index           int
	Changed         []image.Rectangle // the parts of the canvas that were drawn anew
}

func serveIfWorker() {
	if os.Getenv(workerVariable) == "" {
		return
	}
	fmt.Fprintln(os.Stderr, "media worker:", serve())
	os.Exit(1)
}

// server is a worker's state.
type server struct {
	limits Limits
	tell   *gob.Encoder
	player *player
	shared *os.File // what canvas maps
	canvas []byte
	drawn  int // the index of the frame on the canvas
}

// serve returns only if it fails.
func serve() error {
	var s server
	from, to := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.NewFile(replyDescriptor, "replies"))
	if err := from.Decode(&s.limits); err != nil {
		return err
	}
	if bytes := uint64(s.limits.MemoryBytes); bytes > 0 {
		if err := syscall.Setrlimit(syscall.RLIMIT_DATA, &syscall.Rlimit{Cur: bytes, Max: bytes}); err != nil {
			return err
		}
	}
	countDemuxerErrors()
	s.tell, s.shared = to, os.NewFile(canvasDescriptor, "frame")
	requests := make(chan request)
	// The pipe closes when the parent dies, however it dies, and this goroutine sees that even while a decoder
	// is stuck. Pdeathsig would also fire when the parent merely retired the thread that started us.
	go func() {
		for {
			var r request
			if from.Decode(&r) != nil {
				os.Exit(0)
			}
			requests <- r
		}
	}()
	for {
		answer, err := s.do(<-requests)
		if answer.EOF = errors.Is(err, io.EOF); err != nil && !answer.EOF {
			answer.Fault = &fault{Message: err.Error()}
			errors.As(err, &answer.Fault)
		}
		if err := to.Encode(answer); err != nil {
			return err
		}
		if s.player != nil {
			_ = s.player.lookAhead() // while the parent is busy with this frame; the next request gets any error
		}
	}
}

func (s *server) do(r request) (answer reply, err error) {
	switch r.Op {
	case opProbe:
		answer.Probe, err = probe(r.Path, s.limits, s.reporter(), s.player)
	case opRetag:
		err = retag(r.Path, r.Out, r.Tags, s.limits, s.reporter())
	case opMakeSeekable:
		answer.Copied, err = makeSeekable(r.Path, r.Out, s.limits, s.reporter())
	case opMix:
		answer.SoundMS, err = mix(r.Path, r.Mix, r.Cues, s.limits, s.reporter())
	case opDub:
		answer.PeakDB, err = dub(r.Path, r.Mix, r.Out, r.Format, s.reporter())
	case opOpen:
		if answer.Info, err = s.open(r.Path); err != nil {
			err = errors.Join(err, s.close())
		}
	case opNext:
		return s.show(s.player.next())
	case opAt:
		return s.show(s.player.seek(r.MS))
	case opClose:
		err = s.close()
	}
	return answer, err
}

func (s *server) open(path string) (info Info, err error) {
	if s.player, err = openPlayer(path, s.limits); err != nil {
		return Info{}, err
	}
	if info, err = s.player.info(path); err != nil {
		return Info{}, err
	}
	s.drawn = -1
	s.canvas, err = mapCanvas(s.shared, info, syscall.PROT_READ|syscall.PROT_WRITE)
	return info, err
}

// show puts the player's frame on the canvas, unless moving to it failed.
func (s *server) show(moved error) (answer reply, err error) {
	if moved != nil {
		return reply{}, moved
	}
	if s.drawn != s.player.index {
		if answer.Changed, err = s.player.display.draw(s.canvas, s.player.shown); err != nil {
			return reply{}, err
		}
		s.drawn = s.player.index
	}
	answer.AtMS, answer.Index = s.player.shownMS, s.player.index
	return answer, nil
}

func (s *server) close() (err error) {
	if s.player != nil {
		s.player.close()
	}
	if s.canvas != nil {
		err = errors.Join(syscall.Madvise(s.canvas, syscall.MADV_REMOVE), syscall.Munmap(s.canvas))
	}
	s.player, s.canvas = nil, nil
	return err
}
