module github.com/sinew/sinew

go 1.26.0

require (
	github.com/go-gl/glfw/v3.3/glfw v0.0.0-20260823155953-d41da22a9587
	github.com/go-gl/mathgl v1.0.0
	github.com/google/go-cmp v0.7.0
	github.com/inkyblackness/imgui-go/v4 v4.7.0
	github.com/klauspost/compress v1.20.5
	github.com/mlange-42/ark v0.6.4
	github.com/rajveermalviya/go-webgpu/wgpu v0.17.1
	github.com/rajveermalviya/go-webgpu/wgpuext/glfw v0.1.1
	github.com/schollz/progressbar/v3 v3.19.1
	github.com/spf13/cobra v1.10.2
	github.com/tidwall/rtree v1.10.0
	golang.org/x/image v0.48.0
	golang.org/x/sys v0.50.0
	golang.org/x/term v0.44.0
	golang.org/x/text v0.44.0
	pgregory.net/rapid v1.3.0
)

require (
	github.com/inconshreveable/mousetrap v1.1.0 // indirect
	github.com/mitchellh/colorstring v0.0.0-20190213212951-d06e56a500db // indirect
	github.com/rivo/uniseg v0.4.7 // indirect
	github.com/spf13/pflag v1.0.9 // indirect
	github.com/tidwall/geoindex v1.7.0 // indirect
)
