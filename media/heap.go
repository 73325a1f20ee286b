package media

// #include <malloc.h>
import "C"

// HeapBytes is what FFmpeg and the other C libraries have allocated in this process and not freed. Go's profiles do not see it.
func HeapBytes() int64 {
	heap := C.mallinfo2()
	return int64(heap.uordblks + heap.hblkhd)
}

// TrimHeap gives the memory that encoders have freed back to the system. glibc would keep it in an arena for each thread,
// and since goroutines wander between threads, every arena would in time hold as much as the largest job took.
func TrimHeap() { C.malloc_trim(0) }
