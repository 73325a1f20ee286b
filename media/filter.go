package media

import (
	"fmt"
	"image"

	"github.com/asticode/go-astiav"
)

// exactScaling makes the scale filter round properly; its defaults are off by up to 3 levels.
const exactScaling = "flags=bicubic+accurate_rnd+full_chroma_int+full_chroma_inp"

// shape is all that a filter graph must know in advance about the frames at one input.
type shape struct {
	size   image.Point
	format astiav.PixelFormat
	colors colors
}

func shapeOf(f *astiav.Frame) shape {
	return shape{image.Pt(f.Width(), f.Height()), f.PixelFormat(), frameColors(f)}
}

func (s shape) describe(parameters *astiav.BuffersrcFilterContextParameters) {
	parameters.SetWidth(s.size.X)
	parameters.SetHeight(s.size.Y)
	parameters.SetPixelFormat(s.format)
	parameters.SetColorSpace(s.colors.space)
	parameters.SetColorRange(s.colors.levels)
	parameters.SetTimeBase(astiav.NewRational(1, 1))
}

// filter is a graph of FFmpeg's filters with one output. Its inputs are labelled in0, in1 and so on.
type filter struct {
	graph   *astiav.FilterGraph
	sources []*astiav.BuffersrcFilterContext
	sink    *astiav.BuffersinkFilterContext
	out     *astiav.Frame
}

// source is an input of a graph: the filter that takes its frames, and what that is told of them.
type source struct {
	filter   string
	describe func(*astiav.BuffersrcFilterContextParameters)
}

func newFilter(description string, inputs ...shape) (*filter, error) {
	var sources []source
	for _, input := range inputs {
		sources = append(sources, source{"buffer", input.describe})
	}
	return newFilterFrom(description, sources...)
}

// newFilterFrom gives out the kind of frames, pictures or sound, that its first input takes.
func newFilterFrom(description string, inputs ...source) (*filter, error) {
	f := &filter{graph: astiav.AllocFilterGraph(), out: astiav.AllocFrame()}
	f.graph.SetThreadCount(1)
	if err := f.build(description, inputs); err != nil {
		f.free()
		return nil, fmt.Errorf("setting up the filter %q: %w", description, err)
	}
	return f, nil
}

func (f *filter) build(description string, inputs []source) (err error) {
	var sourceEnds *astiav.FilterInOut
	defer func() {
		if sourceEnds != nil {
			sourceEnds.Free() // and the rest of the list
		}
	}()
	for i, input := range inputs {
		label := fmt.Sprint("in", i)
		source, err := f.addSource(label, input)
		if err != nil {
			return err
		}
		end := looseEnd(label, source.FilterContext())
		if sourceEnds != nil {
			end.SetNext(sourceEnds)
		}
		sourceEnds = end
	}
	if f.sink, err = f.graph.NewBuffersinkFilterContext(astiav.FindFilterByName(inputs[0].filter+"sink"), "out"); err != nil {
		return err
	}
	sinkEnd := looseEnd("out", f.sink.FilterContext())
	defer sinkEnd.Free()
	if err := f.graph.Parse("[in0]"+description+"[out]", sinkEnd, sourceEnds); err != nil {
		return err
	}
	return f.graph.Configure()
}

func (f *filter) addSource(label string, input source) (*astiav.BuffersrcFilterContext, error) {
	source, err := f.graph.NewBuffersrcFilterContext(astiav.FindFilterByName(input.filter), label)
	if err != nil {
		return nil, err
	}
	f.sources = append(f.sources, source)
	parameters := astiav.AllocBuffersrcFilterContextParameters()
	defer parameters.Free()
	input.describe(parameters)
	if err := source.SetParameters(parameters); err != nil {
		return nil, err
	}
	return source, source.Initialize(nil)
}

func looseEnd(label string, context *astiav.FilterContext) *astiav.FilterInOut {
	end := astiav.AllocFilterInOut()
	end.SetName(label)
	end.SetFilterContext(context)
	return end
}

// push gives a frame to an input; nil ends that input.
func (f *filter) push(input int, frame *astiav.Frame) error {
	return f.sources[input].AddFrame(frame, astiav.NewBuffersrcFlags(astiav.BuffersrcFlagKeepRef))
}

// pull returns the next frame out, which is good until the next pull.
func (f *filter) pull() (*astiav.Frame, error) {
	f.out.Unref()
	return f.out, f.sink.GetFrame(f.out, 0)
}

// apply runs one frame through a graph that gives one for one.
func (f *filter) apply(frame *astiav.Frame) (*astiav.Frame, error) {
	if err := f.push(0, frame); err != nil {
		return nil, err
	}
	return f.pull()
}

// drain gives a frame to the only input, or nil to end it, and hands on all that comes out.
func (f *filter) drain(frame *astiav.Frame, take func(*astiav.Frame) error) error {
	err := f.push(0, frame)
	for err == nil {
		if frame, err = f.pull(); drained(err) {
			return nil
		} else if err == nil {
			err = take(frame)
		}
	}
	return err
}

func (f *filter) free() {
	if f != nil {
		f.graph.Free()
		f.out.Free()
	}
}

// copyRGBA copies an RGBA frame's pixels to pix, with no gap between rows.
func copyRGBA(pix []byte, frame *astiav.Frame) {
	stride := 4 * frame.Width()
	for y := range frame.Height() {
		copy(pix[y*stride:], frameRow(frame, y, stride))
	}
}

// prepare makes frame ready to be written in this shape. It keeps the frame's buffer if nothing else uses it.
func (s shape) prepare(frame *astiav.Frame) error {
	if frame.IsWritable() && shapeOf(frame) == s {
		return nil
	}
	frame.Unref()
	frame.SetWidth(s.size.X)
	frame.SetHeight(s.size.Y)
	frame.SetPixelFormat(s.format)
	s.colors.tagFrame(frame)
	return frame.AllocBuffer(0)
}

// fillFrame makes frame hold a copy of the picture.
func fillFrame(frame *astiav.Frame, p *image.NRGBA) error {
	if err := rgbaShape(p.Rect.Size()).prepare(frame); err != nil {
		return err
	}
	for y := range p.Rect.Dy() {
		copy(frameRow(frame, y, 4*p.Rect.Dx()), p.Pix[y*p.Stride:])
	}
	return nil
}

func rgbaShape(size image.Point) shape { return shape{size, astiav.PixelFormatRgba, plainRGB} }
