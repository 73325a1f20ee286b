// Package page is one open page: its loading, its clock, its steps, its pictures and its facts.
// It is not meant for users.
//
// # How the clock works
//
// Chrome can run a page on virtual time, which passes only when it is granted a budget, and can draw frames only when
// asked. The virtual clock uses both. To go from one moment to a later one it repeats three things for each tick of
// the display: grant the time up to the tick, let the page come to rest, and draw a frame stamped with that time.
//
// A page is at rest when a whole round passes with no sign of work. A paused page runs no tasks at all, so each round
// grants it one microsecond, and then asks every document what it is waiting for. Requests are heard from Chrome.
// Other work that ends in real time, such as decoding or IndexedDB, is reported by the scripts in scripts/, which run
// ahead of the page's own. The microseconds add up, but the page's clocks show whole milliseconds, and the sum is
// paid back before it could show. Work that outlasts Options.Patience is left behind, and named in a note.
//
// Frame times must rise, and Chrome rounds them to 0.1 ms, at random where they lie between two steps. So a frame that
// is always drawn gets the next step, and one whose need depends on the machine's speed is only a microsecond later.
//
// The real clock grants nothing. It draws frames at the display's rate, and waits by the wall clock.
//
// # Which goroutine owns what
//
// The caller's goroutine owns the Page: its clock, camera, canvas and story. Nothing else touches those.
//
// The browser connection's reader delivers events to the watch, which keeps all that they say under its own lock. Its
// methods that begin with "hear" run there with the lock held, so they must not block, and send any command from a new
// goroutine. Everyone else asks the watch through the methods in snapshot.go. Events and replies come in order, so
// once a call has returned, the watch has heard everything that happened before it.
//
// Two more goroutines draw frames: the real clock's, and one that sees a document out through its view transition. The
// screen lets one of them, or the caller, draw at a time.
package page
