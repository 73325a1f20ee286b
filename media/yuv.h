#include <libavutil/frame.h>

// A way to code colours: the shares of red and blue in luma, and the levels that black and each full swing take.
typedef struct {
	float kr, kb;
	float black, luma_swing, chroma_swing;
} coding;

// A part of a frame, in pixels. Its left is even.
typedef struct {
	int left, top, right, bottom;
} box;

// Writes a box of a planar 4:2:0 frame of 8 to 16 bits to its place among RGBA rows with no gap. Scratch holds 3 * (width + 4) floats.
void yuv420_to_rgba(const AVFrame *from, box in, int bits, coding k, uint8_t *to, float *scratch);

// Fills an 8 bit planar 4:2:0 frame, its chroma sited left, from an RGBA or RGB frame. Scratch is as above.
void rgba_to_yuv420(const AVFrame *from, coding k, AVFrame *to, float *scratch);

// Writes an RGB frame as RGBA rows with no gap.
void rgb_to_rgba(const AVFrame *from, uint8_t *to);
