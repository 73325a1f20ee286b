package measure

import (
	"image"
	"math"
)

// WCAG 2.3.1 takes a field of view of 10 degrees to be a third of the width and height of a screen of 1024×768.
// A film is taken to be as large as that screen, in area, and is cut into cells of a quarter of a degree. Their
// means hide fine balanced patterns such as noise, which WCAG exempts.
const (
	fieldAcross, fieldDown = 40, 30 // cells
	screenCells            = 9 * fieldAcross * fieldDown
	flashingShare          = 0.25 // of a field, which flashes must exceed to count
	// flashWindowMS falls short of a second by what containers round off, so that exactly 3 Hz reads as 3.
	flashWindowMS = 998.5
)

// Flashing is the worst second of a film.
type Flashing struct {
	// PerSecond is half the number of opposing changes, since a flash is a pair of them.
	PerSecond float64
	// Red says that they are red flashes, and not general ones.
	Red bool
	// AtMS is when the last of them began to count.
	AtMS float64
	// Field is the field of view, in pixels, in which most flashed, and Percent how much of it did.
	Field   image.Rectangle
	Percent float64
}

// FlashMeter counts general flashes and red flashes as WCAG 2.3.1 defines them, in memory that does not grow.
type FlashMeter struct {
	size, grid          image.Point
	columnEnds, rowEnds []int // the x after each column of cells, and the y after each row
	light               []light
	touched             []bool // the cells whose light may have changed in the latest frame
	general, red        flashCounter
	broad, all          Flashing
}

// light is linear red, green and blue, from 0 to 1.
type light [3]float64

// NewFlashMeter is for pictures of one size, which must not be empty.
func NewFlashMeter(size image.Point) *FlashMeter {
	cellPx := math.Sqrt(float64(size.X*size.Y) / screenCells)
	cells := func(px int) int { return min(max(int(math.Round(float64(px)/cellPx)), 1), px) }
	m := &FlashMeter{size: size, grid: image.Pt(cells(size.X), cells(size.Y))}
	m.columnEnds, m.rowEnds = cellEnds(size.X, m.grid.X), cellEnds(size.Y, m.grid.Y)
	count := m.grid.X * m.grid.Y
	m.light, m.touched = make([]light, count), make([]bool, count)
	m.general, m.red = newFlashCounter(count, brightnessOf, apartInBrightness), newFlashCounter(count, rednessOf, apartInRed)
	return m
}

func cellEnds(pixels, cells int) []int {
	ends := make([]int, cells)
	for at := range pixels {
		ends[at*cells/pixels] = at + 1
	}
	return ends
}

// Add takes the next frame. Times must not fall, and alpha is ignored.
func (m *FlashMeter) Add(picture *image.NRGBA, atMS float64) {
	m.AddChanged(picture, []image.Rectangle{{Max: m.size}}, atMS)
}

// AddChanged is Add for a frame that is the same as the last outside these boxes. Those of the first frame must cover it.
func (m *FlashMeter) AddChanged(picture *image.NRGBA, changed []image.Rectangle, atMS float64) {
	m.average(picture, changed)
	for _, counter := range []*flashCounter{&m.red, &m.general} {
		counter.add(m.light, m.touched, atMS)
		for _, way := range []direction{rising, falling} {
			m.raise(&m.all, counter, way, atMS)
			m.raise(&m.broad, counter, way, atMS)
		}
	}
}

// Worst gives the fastest flashing so far that covered enough of a field of view. Of that, broad counts only
// patches at least three quarters of a degree across, and so leaves out the flicker of scrolling text.
func (m *FlashMeter) Worst() (broad, all Flashing) { return m.broad, m.all }

// average brings up to date the light of the cells that the boxes touch.
func (m *FlashMeter) average(picture *image.NRGBA, boxes []image.Rectangle) {
	cellAt := func(x, y int) image.Point { return image.Pt(x*m.grid.X/m.size.X, y*m.grid.Y/m.size.Y) }
	clear(m.touched)
	for _, box := range boxes {
		if box = box.Intersect(image.Rectangle{Max: m.size}); box.Empty() {
			continue
		}
		first, last := cellAt(box.Min.X, box.Min.Y), cellAt(box.Max.X-1, box.Max.Y-1)
		for y := first.Y; y <= last.Y; y++ {
			for x := first.X; x <= last.X; x++ {
				m.touched[y*m.grid.X+x] = true
			}
		}
	}
	top := 0
	for y, bottom := range m.rowEnds {
		left := 0
		for x, right := range m.columnEnds {
			if i := y*m.grid.X + x; m.touched[i] {
				m.light[i] = meanLight(picture.Pix[top*picture.Stride+4*left:], picture.Stride, right-left, bottom-top)
			}
			left = right
		}
		top = bottom
	}
}

// meanLight averages the cell that pix begins with. Four pixels at a time keep the sums from waiting on each other.
func meanLight(pix []uint8, stride, width, height int) light {
	var r, g, b float64
	of := &linear
	for y := range height {
		line, i := pix[y*stride:][:4*width], 0
		for ; i+16 <= len(line); i += 16 {
			p := (*[16]uint8)(line[i : i+16])
			r += of[p[0]] + of[p[4]] + of[p[8]] + of[p[12]]
			g += of[p[1]] + of[p[5]] + of[p[9]] + of[p[13]]
			b += of[p[2]] + of[p[6]] + of[p[10]] + of[p[14]]
		}
		for ; i+4 <= len(line); i += 4 {
			r, g, b = r+of[line[i]], g+of[line[i+1]], b+of[line[i+2]]
		}
	}
	n := float64(width * height)
	return light{r / n, g / n, b / n}
}

// raise adds one change to a record for as long as enough cells of one field have made that many in the last
// second, and are now changing together in this direction.
func (m *FlashMeter) raise(record *Flashing, counter *flashCounter, way direction, atMS float64) {
	fieldCells := float64(len(counter.cells)) / 9
	scale := math.Sqrt(fieldCells / (fieldAcross * fieldDown)) // under 1 in a film of few pixels
	field := image.Pt(int(math.Ceil(fieldAcross*scale)), int(math.Ceil(fieldDown*scale)))
	for {
		changes := int(2*record.PerSecond) + 1
		if float64(counter.flashing(way, changes)) <= flashingShare*fieldCells {
			return
		}
		flashing := newCellSet(m.grid, func(x, y int) bool { return counter.cells[y*m.grid.X+x].flashes(way, changes) })
		if record == &m.broad {
			flashing = flashing.opened(int(math.Round(scale)))
		}
		box, most := flashing.fullest(field)
		if float64(most) <= flashingShare*fieldCells {
			return
		}
		pixel := func(cell image.Point) image.Point {
			return image.Pt(cell.X*m.size.X/m.grid.X, cell.Y*m.size.Y/m.grid.Y)
		}
		*record = Flashing{
			PerSecond: float64(changes) / 2, Red: counter == &m.red, AtMS: atMS,
			Field: image.Rectangle{Min: pixel(box.Min), Max: pixel(box.Max)}, Percent: min(100*float64(most)/fieldCells, 100),
		}
	}
}
