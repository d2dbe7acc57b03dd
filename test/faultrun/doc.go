// Package faultrun has only tests. They run the real binary under random load,
// kill it again and again, and check what an independent target and the clients
// saw against the guarantees. docs/faults.md gives the commands and the totals.
package faultrun
