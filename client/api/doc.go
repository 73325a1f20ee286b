// Package api holds the types that travel between Vernier's service and its clients. It is meant for users, and
// needs the standard library alone.
//
// A zero field asks for its default. The ratchet tag on an option of a check says which of its changes ask at least as
// much as before, and the fallback tag gives its default where that depends on it: see docs/ratchet.md.
package api
