// Every loop here runs along a row without branches, so that the compiler turns it into vector code.
#include "yuv.h"

#include <libavutil/macros.h>

#ifdef __x86_64__
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

#define INLINE static inline __attribute__((always_inline))

INLINE uint8_t *row(const AVFrame *frame, int plane, int y) {
	return frame->data[plane] + (ptrdiff_t)y * frame->linesize[plane];
}

INLINE float sample(const uint8_t *line, int x, int deep) { return deep ? ((const uint16_t *)line)[x] : line[x]; }

INLINE float between_rows(const uint8_t *near, const uint8_t *far, int x, int deep) {
	return 0.75f * sample(near, x, deep) + 0.25f * sample(far, x, deep);
}

INLINE uint32_t level(float value) {
	int rounded = (int)(value + 0.5f);
	rounded = FFMAX(rounded, 0);
	return FFMIN(rounded, 255);
}

// Interpolates one chroma plane, about zero, for the pixels of row y that lie in a box.
INLINE void widen_chroma(const AVFrame *from, int plane, int y, box in, int deep, float zero, float *restrict half, float *restrict full) {
	int first = in.left / 2, across = (in.right + 1) / 2 - first, down = (from->height + 1) / 2;
	const uint8_t *near = row(from, plane, y / 2);
	const uint8_t *far = row(from, plane, y % 2 ? FFMIN(y / 2 + 1, down - 1) : FFMAX(y / 2 - 1, 0));
	for (int x = 0; x < across; x++)
		half[x + 1] = between_rows(near, far, first + x, deep) - zero;
	half[0] = between_rows(near, far, FFMAX(first - 1, 0), deep) - zero;
	half[across + 1] = between_rows(near, far, FFMIN(first + across, (from->width - 1) / 2), deep) - zero;

	// JPEG sites a chroma sample between its two pixels, and video on the left one.
	int centred = from->chroma_location == AVCHROMA_LOC_CENTER;
	float before = centred ? 0.25f : 0, after = centred ? 0.25f : 0.5f;
	for (int x = 0; x < across; x++) {
		full[2 * x] = half[x + 1] + before * (half[x] - half[x + 1]);
		full[2 * x + 1] = half[x + 1] + after * (half[x + 2] - half[x + 1]);
	}
}

INLINE void decode(const AVFrame *from, box in, int bits, int deep, coding k, uint8_t *to, float *scratch) {
	int width = in.right - in.left;
	float *cb = scratch, *cr = cb + width + 4, *half = cr + width + 4;
	float gain = 255 / k.luma_swing, kg = 1 - k.kr - k.kb;
	float red = 2 * (1 - k.kr) * 255 / k.chroma_swing, blue = 2 * (1 - k.kb) * 255 / k.chroma_swing;
	float green_cr = red * k.kr / kg, green_cb = blue * k.kb / kg;
	for (int y = in.top; y < in.bottom; y++) {
		widen_chroma(from, 1, y, in, deep, 1 << (bits - 1), half, cb);
		widen_chroma(from, 2, y, in, deep, 1 << (bits - 1), half, cr);
		const uint8_t *luma = row(from, 0, y) + (in.left << deep);
		uint32_t *restrict pixels = (uint32_t *)to + (ptrdiff_t)y * from->width + in.left;
		for (int x = 0; x < width; x++) {
			float grey = (sample(luma, x, deep) - k.black) * gain;
			pixels[x] = level(grey + red * cr[x]) | level(grey - green_cr * cr[x] - green_cb * cb[x]) << 8 |
				level(grey + blue * cb[x]) << 16 | 0xff000000;
		}
		if (from->format == AV_PIX_FMT_YUVA420P) {
			const uint8_t *alpha = row(from, 3, y) + in.left;
			for (int x = 0; x < width; x++)
				pixels[x] = (pixels[x] & 0xffffff) | (uint32_t)alpha[x] << 24;
		}
	}
}

VECTORISED void yuv420_to_rgba(const AVFrame *from, box in, int bits, coding k, uint8_t *to, float *scratch) {
	if (bits > 8) // a constant in each call, so that each depth gets loops of its own
		decode(from, in, bits, 1, k, to, scratch);
	else
		decode(from, in, bits, 0, k, to, scratch);
}

// Averages sums of two rows down to half width, weighing 1:2:1 about each even pixel. Sums start at index 1.
INLINE void narrow_chroma(float *restrict sums, int width, float gain, uint8_t *restrict to) {
	sums[0] = sums[1];
	sums[width + 1] = sums[width];
	for (int x = 0; x < (width + 1) / 2; x++)
		to[x] = level(128 + gain / 8 * (sums[2 * x] + 2 * sums[2 * x + 1] + sums[2 * x + 2]));
}

INLINE uint32_t *add_alpha(const uint8_t *restrict rgb, int width, uint8_t *restrict rgba) {
	for (int x = 0; x < width; x++) {
		rgba[4 * x] = rgb[3 * x];
		rgba[4 * x + 1] = rgb[3 * x + 1];
		rgba[4 * x + 2] = rgb[3 * x + 2];
		rgba[4 * x + 3] = 255;
	}
	return (uint32_t *)rgba;
}

VECTORISED void rgb_to_rgba(const AVFrame *from, uint8_t *to) {
	for (int y = 0; y < from->height; y++)
		add_alpha(row(from, 0, y), from->width, to + (ptrdiff_t)4 * y * from->width);
}

VECTORISED void rgba_to_yuv420(const AVFrame *from, coding k, AVFrame *to, float *scratch) {
	int width = from->width, height = from->height;
	float *restrict blue = scratch, *restrict red = scratch + width + 4;
	uint8_t *with_alpha = (uint8_t *)(scratch + 2 * (width + 4));
	float kg = 1 - k.kr - k.kb, gain = k.luma_swing / 255;
	for (int pair = 0; pair < (height + 1) / 2; pair++) {
		for (int x = 1; x <= width; x++)
			blue[x] = red[x] = 0;
		for (int i = 0; i < 2; i++) {
			int y = FFMIN(2 * pair + i, height - 1);
			const uint32_t *restrict pixels =
				from->format == AV_PIX_FMT_RGB24 ? add_alpha(row(from, 0, y), width, with_alpha) : (const uint32_t *)row(from, 0, y);
			uint8_t *restrict luma = row(to, 0, y);
			for (int x = 0; x < width; x++) {
				float r = (int)(pixels[x] & 255), g = (int)(pixels[x] >> 8 & 255), b = (int)(pixels[x] >> 16 & 255);
				float grey = k.kr * r + kg * g + k.kb * b;
				luma[x] = level(k.black + gain * grey);
				blue[x + 1] += b - grey;
				red[x + 1] += r - grey;
			}
			if (to->format == AV_PIX_FMT_YUVA420P) {
				uint8_t *restrict alpha = row(to, 3, y);
				for (int x = 0; x < width; x++)
					alpha[x] = pixels[x] >> 24;
			}
		}
		narrow_chroma(blue, width, k.chroma_swing / 255 / (2 * (1 - k.kb)), row(to, 1, pair));
		narrow_chroma(red, width, k.chroma_swing / 255 / (2 * (1 - k.kr)), row(to, 2, pair));
	}
}
