package media

/*
#include <malloc.h>

// glibc gives each thread an arena, and trims the top of the first alone. Since goroutines wander between threads,
// every arena would in time hold as much as the largest job took. This runs before Go starts any thread.
__attribute__((constructor)) static void keep_to_one_arena(void) { mallopt(M_ARENA_MAX, 1); }
*/
import "C"

// HeapBytes is what FFmpeg and the other C libraries have allocated in this process and not freed. Go's profiles do not see it.
func HeapBytes() int64 {
	heap := C.mallinfo2()
	return int64(heap.uordblks + heap.hblkhd)
}

// TrimHeap gives the memory that encoders have freed back to the system.
func TrimHeap() { C.malloc_trim(0) }
