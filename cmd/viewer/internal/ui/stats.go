package ui

import (
	"fmt"
	"slices"
	"time"

	"github.com/inkyblackness/imgui-go/v4"

	"github.com/sinew/sinew"
)

// pace is how long the last frames that changed took.
type pace struct {
	frames []float32 // In milliseconds.
	update time.Duration
}

func (p *pace) note(frame float64, update time.Duration) {
	p.frames, p.update = append(p.frames[max(len(p.frames)-119, 0):], float32(1000*frame)), update
}

func milliseconds(d time.Duration) string { return fmt.Sprintf("%.3f ms", 1000*d.Seconds()) }

func byteSize(count int64) string {
	switch size := float64(count); {
	case size >= 1<<20:
		return fmt.Sprintf("%.1f MiB", size/(1<<20))
	case size >= 1<<10:
		return fmt.Sprintf("%.1f KiB", size/(1<<10))
	}
	return fmt.Sprint(count, " B")
}

func (u *UI) statsPanel() {
	stats, adapter := u.s.Stage.Stats(), u.s.Stage.GPU.Adapter()
	u.heading("Back end")
	if onGPU := stats.Backend == "gpu"; toggle("GPU", onGPU) && !onGPU {
		u.s.Report(u.s.Stage.UseGPU(true))
	}
	imgui.SameLine()
	if onCPU := stats.Backend != "gpu"; toggle("CPU", onCPU) && !onCPU {
		u.s.Report(u.s.Stage.UseGPU(false))
	}
	dim(adapter.String())
	if adapter.Software {
		colored(warningColor, "This adapter is software, so its times say nothing about a GPU.")
	}

	u.heading("Frame")
	if frames := u.pace.frames; len(frames) > 1 {
		imgui.PlotLinesV("##frames", frames, 0, fmt.Sprintf("%.1f ms", frames[len(frames)-1]), 0, 1.5*slices.Max(frames), xy(imgui.ContentRegionAvail().X, 44))
	}
	fact("Characters posed", fmt.Sprint(stats.Frame.Evaluated))
	fact("Viewer's update", milliseconds(u.pace.update))
	fact("Service's update", milliseconds(stats.Frame.Time))
	fact("Pose pass", milliseconds(stats.Frame.Pose))
	fact("Skin pass", milliseconds(stats.Frame.Skin))
	fact("Dispatches", fmt.Sprint(stats.Frame.Dispatches))
	fact("Uploaded", byteSize(int64(stats.Frame.UploadedBytes)))
	fact("Resident clips", fmt.Sprintf("%d, and %d loading", stats.ResidentClips, stats.LoadingClips))

	u.heading("Heaps")
	for _, heap := range []struct {
		name string
		sinew.HeapStats
	}{
		{"Bones", stats.Bones}, {"Animation", stats.Animation}, {"Indices", stats.Indices}, {"Records", stats.Records},
		{"Plays", stats.Plays}, {"Meshes", stats.Meshes}, {"Output", stats.Output},
	} {
		fact(heap.name, byteSize(heap.Bytes)+" of "+byteSize(heap.BufferBytes))
	}
}
