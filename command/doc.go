// Package command lets many goroutines work for one system, with a result that
// does not depend on how they were scheduled.
//
//   - A [Queue] collects items from any number of [Writer] handles, and gives
//     them to one reader in a repeatable order.
//   - A [Dependency] stands for work that may still be running. [Go] starts
//     some, [All] joins several, and a [Signal] is completed by hand.
//   - A [Pool] spreads a loop over cores.
//
// Each reuses its memory, so a steady frame allocates nothing.
package command
