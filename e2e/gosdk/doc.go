// Package gosdk tests catcher with the providers' official Go SDKs. It is a module of its own, so that catcher does
// not depend on them. Postmark has no official Go SDK.
//
//	CATCHER_BINARY=/path/to/catcher go test ./...
package gosdk
