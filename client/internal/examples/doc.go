// Package examples runs the SDK's examples against a real service. It is not meant for users to import.
//
// They cannot be in package client: what a package's tests import lands in the go.sum of every program that uses it.
package examples
