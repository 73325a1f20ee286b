package browser

import (
	"context"
	"sync"

	"go.uber.org/zap"

	"github.com/vernier/vernier/client/api"
)

// PoolConfig says how many browsers to keep, and how.
type PoolConfig struct {
	Config
	// Browsers is the most that ever run at once.
	Browsers int
	// Queue is how many jobs may wait for one.
	Queue int
	// RecycleJobs is how many jobs a browser does before it is replaced, and RecycleBytes is the most memory that it
	// may hold between jobs. 0 sets no bound.
	RecycleJobs  int
	RecycleBytes int64
	// Lazy launches no browser until a page needs one. A GPU is proved at the start all the same.
	Lazy bool
	// OnDemand launches one browser at the start, and each of the others only when a job gets its slot.
	OnDemand bool
	// Prove is run on each new browser, which also warms it. It may be nil.
	Prove func(context.Context, *Browser) error
	// Warm is given each spare tab unless a job is waiting, to do ahead what would delay the next one. It may be nil.
	Warm func(*Tab)
	// Folder, if set, looks after Dir.
	Folder Folder
	// Log may be nil.
	Log *zap.Logger
}

// Pool lends slots, each with one browser, first come first served. It only keeps the queue: a browser belongs
// to its slot's goroutine, or to the Lease while there is one.
type Pool struct {
	config PoolConfig
	// version is set before NewPool returns.
	version string
	closing context.Context
	stop    context.CancelFunc
	slots   []*slot
	ended   sync.WaitGroup

	mu       sync.Mutex
	idle     []*slot
	waiting  []*ticket
	running  int // jobs
	leased   int // slots
	broken   int
	replaced map[Why]int
	renderer string // the first browser's
}

// Load is what a pool is doing at one moment.
type Load struct {
	Running, Queued int
	// Leased counts the slots that running jobs hold.
	Leased int
	// Broken counts the slots whose last launch failed.
	Broken int
}

var errClosing = api.Problemf(api.Draining, "the service is shutting down; send the request again, to another replica or once it is back")

// NewPool launches the browsers, and returns when the first has been proved. ctx bounds only that wait.
func NewPool(ctx context.Context, config PoolConfig) (*Pool, error) {
	if config.Log == nil {
		config.Log = zap.NewNop()
	}
	config.Lazy = config.Lazy && config.GPU == ""
	p := &Pool{config: config, replaced: map[Why]int{}}
	p.closing, p.stop = context.WithCancel(context.Background())
	launches := make(chan firstLaunch, config.Browsers)
	addSlot := func(lazy bool) {
		s := &slot{pool: p, profile: Profile{Compositor: api.CompositorGL}, lazy: lazy, returned: make(chan struct{}, 1)}
		p.slots = append(p.slots, s)
		p.ended.Go(func() { s.run(launches) })
	}
	for i := 0; i < config.Browsers && (i == 0 || !config.OnDemand); i++ {
		addSlot(config.Lazy)
	}
	var first firstLaunch
	select {
	case first = <-launches:
	case <-ctx.Done():
		first.err = context.Cause(ctx)
	}
	if first.err != nil {
		p.Close()
		return nil, first.err
	}
	for len(p.slots) < config.Browsers {
		addSlot(true)
	}
	p.version = first.version
	if config.Lazy {
		p.version = installedVersion(ctx, config.Path)
	}
	if err := checkVersion(config.Path, p.version); err != nil {
		p.Close()
		return nil, err
	}
	return p, nil
}

// Version is Chromium's. It is empty only for a lazy pool whose program does not run.
func (p *Pool) Version() string { return p.version }

// Load counts jobs now.
func (p *Pool) Load() Load {
	p.mu.Lock()
	defer p.mu.Unlock()
	return Load{Running: p.running, Queued: len(p.waiting), Leased: p.leased, Broken: p.broken}
}

// Replaced counts the browsers that have been ended for a reason.
func (p *Pool) Replaced(why Why) int {
	p.mu.Lock()
	defer p.mu.Unlock()
	return p.replaced[why]
}

// MemoryBytes is what the browsers hold now.
func (p *Pool) MemoryBytes() (total int64) {
	for _, s := range p.slots {
		if b := s.browser.Load(); b != nil {
			total += b.memoryBytes()
		}
	}
	return total
}

// Close waits for every lease to be released, and ends the browsers. Jobs in the queue are refused.
func (p *Pool) Close() {
	p.stop()
	p.ended.Wait()
}

func (p *Pool) count(counter *int, change int) {
	p.mu.Lock()
	defer p.mu.Unlock()
	*counter += change
}
