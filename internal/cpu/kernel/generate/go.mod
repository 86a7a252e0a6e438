module github.com/sinew/sinew/internal/cpu/kernel/generate

go 1.26.0

require (
	github.com/mmcloughlin/avo v0.6.0
	github.com/sinew/sinew v0.0.0
)

require (
	github.com/go-gl/mathgl v1.0.0 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/mod v0.43.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/tools v0.53.0 // indirect
)

replace github.com/sinew/sinew => ../../../..
