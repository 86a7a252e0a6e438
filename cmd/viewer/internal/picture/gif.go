package picture

import (
	"bytes"
	"cmp"
	"image"
	"image/color"
	"image/gif"
	"math"
	"slices"
)

// GIF returns the file of a loop, whose frames each last for some hundredths of a second.
// All share one palette and one pattern of dither, so that what keeps still does not flicker and is stored once.
func GIF(frames []Frame, delay int) ([]byte, error) {
	palette := choosePalette(frames)
	unchanged := uint8(len(palette))
	nearest := slices.Repeat([]uint8{unchanged}, bins)
	whole := append(slices.Clone(palette), color.RGBA{})
	bounds := frames[0].Image.Rect
	loop := gif.GIF{Config: image.Config{ColorModel: whole, Width: bounds.Dx(), Height: bounds.Dy()}}
	shown := slices.Repeat([]uint8{unchanged}, bounds.Dx()*bounds.Dy())
	for _, frame := range frames {
		changes := image.NewPaletted(bounds, whole)
		for i := range shown {
			bin := binOf(frame.Image.Pix[4*i:], dither[i/bounds.Dx()%2][i%bounds.Dx()%2])
			if nearest[bin] == unchanged {
				nearest[bin] = uint8(palette.Index(colorOf(bin)))
			}
			if changes.Pix[i] = unchanged; shown[i] != nearest[bin] {
				changes.Pix[i], shown[i] = nearest[bin], nearest[bin]
			}
		}
		loop.Image, loop.Delay, loop.Disposal = append(loop.Image, changes), append(loop.Delay, delay), append(loop.Disposal, gif.DisposalNone)
	}
	var data bytes.Buffer
	err := gif.EncodeAll(&data, &loop)
	return data.Bytes(), err
}

// Colours are counted in bins of six bits to a channel.
const bins = 1 << 18

var dither = [2][2]int{{-2, 0}, {1, -1}}

func binOf(pixel []uint8, offset int) (bin int) {
	for _, channel := range pixel[:3] {
		bin = bin<<6 | min(max(int(channel)+offset, 0), 255)>>2
	}
	return bin
}

func channel(bin, i int) int { return (bin>>(12-6*i)&63)<<2 + 2 }

func colorOf(bin int) color.RGBA {
	return color.RGBA{uint8(channel(bin, 0)), uint8(channel(bin, 1)), uint8(channel(bin, 2)), 255}
}

// A cluster is some bins that one colour will stand for.
type cluster struct {
	bins   []int
	mean   [3]float64
	widest int     // The channel in which they differ most,
	spread float64 // and the sum of their squared errors in it.
}

func newCluster(members []int, counts []int) cluster {
	c := cluster{bins: members}
	for i := range 3 {
		var weight, sum, squares float64
		for _, bin := range members {
			w, v := math.Sqrt(float64(counts[bin])), float64(channel(bin, i)) // The root keeps a large backdrop from taking every colour.
			weight, sum, squares = weight+w, sum+w*v, squares+w*v*v
		}
		if c.mean[i] = sum / weight; len(members) > 1 && squares-sum*c.mean[i] > c.spread {
			c.widest, c.spread = i, squares-sum*c.mean[i]
		}
	}
	return c
}

// choosePalette splits the cluster with the most error at its mean, until there are 255.
func choosePalette(frames []Frame) (palette color.Palette) {
	counts := make([]int, bins)
	var used []int
	for _, frame := range frames {
		for pixel := range slices.Chunk(frame.Image.Pix, 4) {
			bin := binOf(pixel, 0)
			if counts[bin]++; counts[bin] == 1 {
				used = append(used, bin)
			}
		}
	}
	clusters := []cluster{newCluster(used, counts)}
	for len(clusters) < 255 {
		slices.SortFunc(clusters, func(a, b cluster) int { return cmp.Compare(b.spread, a.spread) })
		worst := clusters[0]
		var halves [2][]int
		for _, bin := range worst.bins {
			if float64(channel(bin, worst.widest)) < worst.mean[worst.widest] {
				halves[0] = append(halves[0], bin)
			} else {
				halves[1] = append(halves[1], bin)
			}
		}
		if len(halves[0]) == 0 || len(halves[1]) == 0 {
			break
		}
		clusters = append(clusters[1:], newCluster(halves[0], counts), newCluster(halves[1], counts))
	}
	for _, c := range clusters {
		palette = append(palette, color.RGBA{uint8(c.mean[0] + 0.5), uint8(c.mean[1] + 0.5), uint8(c.mean[2] + 0.5), 255})
	}
	return palette
}
