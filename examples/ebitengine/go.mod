module github.com/sinew/sinew/examples/ebitengine

go 1.26.0

require (
	github.com/go-gl/mathgl v1.0.0
	github.com/hajimehoshi/ebiten/v2 v2.10.6
	github.com/sinew/sinew v0.0.0
)

require (
	github.com/ebitengine/gomobile v0.0.0-20260820040257-d11f821a26a6 // indirect
	github.com/ebitengine/hideconsole v1.0.0 // indirect
	github.com/ebitengine/purego v0.11.3 // indirect
	github.com/klauspost/compress v1.20.5 // indirect
	golang.org/x/image v0.48.0 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/sys v0.50.0 // indirect
	golang.org/x/text v0.44.0 // indirect
)

replace github.com/sinew/sinew => ../..
