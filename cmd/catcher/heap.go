package main

import "runtime"

// heapFloor is added to the live heap that Go's collector paces itself by. catcher keeps only a few megabytes live, so
// under load the collector would otherwise run after every few dozen handoffs, and take a seventh of the CPU.
const heapFloor = 32 << 20

// raiseHeapFloor allocates memory that is never touched, so the system gives it no pages. Unlike a higher GOGC, it
// does not multiply what a large mail takes. The caller calls release when the server has stopped.
func raiseHeapFloor() (release func()) {
	floor := make([]byte, heapFloor)
	return func() { runtime.KeepAlive(floor) }
}
