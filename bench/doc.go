// Package bench holds Sinew's benchmarks, and the workload that they run.
//
//	go test ./bench -run '^$' -bench Crowd -cpu 1
//
// BenchmarkFrames times the frames that games have, and BenchmarkSweep looks for cliffs.
//
// The workload is made in code, so that `go test -c ./bench` gives one program for
// any machine. It checks each path against a float64 reference before it times
// it. docs/performance.md describes the workload and gives the figures.
package bench
