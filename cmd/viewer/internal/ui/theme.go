package ui

import (
	"image/color"
	"math"

	"github.com/inkyblackness/imgui-go/v4"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/font/gofont/goregular"
)

var (
	panelColor       = color.NRGBA{29, 32, 39, 255}
	wellColor        = color.NRGBA{21, 23, 29, 255}
	controlColor     = color.NRGBA{45, 50, 61, 255}
	hoverColor       = color.NRGBA{58, 65, 80, 255}
	textColor        = color.NRGBA{222, 227, 236, 255}
	dimColor         = color.NRGBA{142, 151, 168, 255}
	accentColor      = color.NRGBA{58, 110, 190, 255}
	accentHoverColor = color.NRGBA{74, 128, 210, 255}
	accentTextColor  = color.NRGBA{128, 178, 255, 255}
	warningColor     = color.NRGBA{250, 190, 76, 255}
	errorColor       = color.NRGBA{248, 104, 98, 255}
	goodColor        = color.NRGBA{96, 214, 168, 255}
)

// seriesColor returns one of a few colours that are told apart on a dark ground.
func seriesColor(index int) color.NRGBA {
	colors := [...]color.NRGBA{
		{104, 166, 250, 255}, {244, 164, 84, 255}, {110, 204, 140, 255}, {226, 120, 170, 255},
		{168, 142, 244, 255}, {222, 206, 96, 255}, {88, 202, 214, 255}, {238, 118, 106, 255},
	}
	return colors[index%len(colors)]
}

func faded(c color.NRGBA, opacity float32) color.NRGBA {
	c.A = uint8(float32(c.A) * opacity)
	return c
}

// mixed returns the colour that is a share of the way from one to another.
func mixed(a, b color.NRGBA, share float32) color.NRGBA {
	mix := func(a, b uint8) uint8 { return uint8(float32(a) + min(max(share, 0), 1)*(float32(b)-float32(a)) + 0.5) }
	return color.NRGBA{mix(a.R, b.R), mix(a.G, b.G), mix(a.B, b.B), mix(a.A, b.A)}
}

func vector(c color.NRGBA) imgui.Vec4 {
	return imgui.Vec4{X: float32(c.R), Y: float32(c.G), Z: float32(c.B), W: float32(c.A)}.Times(1.0 / 255)
}

func packed(c color.NRGBA) imgui.PackedColor { return imgui.PackedColorFromVec4(vector(c)) }

func applyTheme() {
	style := imgui.CurrentStyle()
	for c, uses := range map[color.NRGBA][]imgui.StyleColorID{
		panelColor:        {imgui.StyleColorWindowBg, imgui.StyleColorTab, imgui.StyleColorTabUnfocused},
		{35, 39, 48, 255}: {imgui.StyleColorPopupBg},
		wellColor:         {imgui.StyleColorMenuBarBg, imgui.StyleColorFrameBg},
		controlColor: {
			imgui.StyleColorButton, imgui.StyleColorBorder, imgui.StyleColorSeparator, imgui.StyleColorFrameBgHovered, imgui.StyleColorFrameBgActive,
			imgui.StyleColorTabActive, imgui.StyleColorTabUnfocusedActive, imgui.StyleColorScrollbarGrab,
		},
		hoverColor: {
			imgui.StyleColorButtonHovered, imgui.StyleColorHeaderHovered, imgui.StyleColorTabHovered,
			imgui.StyleColorScrollbarGrabHovered, imgui.StyleColorScrollbarGrabActive,
		},
		textColor:                {imgui.StyleColorText},
		dimColor:                 {imgui.StyleColorTextDisabled},
		accentColor:              {imgui.StyleColorButtonActive, imgui.StyleColorHeaderActive, imgui.StyleColorSliderGrabActive, imgui.StyleColorTextSelectedBg},
		faded(accentColor, 0.6):  {imgui.StyleColorHeader, imgui.StyleColorSliderGrab},
		accentTextColor:          {imgui.StyleColorCheckMark, imgui.StyleColorPlotLines},
		faded(wellColor, 0.6):    {imgui.StyleColorModalWindowDarkening},
		faded(controlColor, 0.0): {imgui.StyleColorScrollbarBg},
	} {
		for _, use := range uses {
			style.SetColor(use, vector(c))
		}
	}
	style.SetWindowPadding(imgui.Vec2{X: padding, Y: 7})
	style.SetFramePadding(imgui.Vec2{X: 8, Y: 5})
	style.SetItemSpacing(imgui.Vec2{X: 7, Y: 6})
	style.SetWindowMinSize(imgui.Vec2{X: 1, Y: 1})
	style.SetIndentSpacing(11)
	style.SetScrollbarSize(10)
	style.SetGrabMinSize(8)
	style.SetWindowBorderSize(0)
	style.SetFrameBorderSize(0)
	style.SetAntiAliasedLinesUseTex(false) // That texture is for one pixel to a point.
	for _, round := range []func(float32){style.SetFrameRounding, style.SetGrabRounding, style.SetTabRounding, style.SetPopupRounding, style.SetChildRounding} {
		round(4)
	}
}

// The sizes of the fonts.
const textPoints, smallPoints = 16, 13

type fonts struct{ heading, small imgui.Font }

// loadFonts draws the fonts at the screen's own density. The first is the default.
func loadFonts(io imgui.IO, scale float32) (fonts, *imgui.RGBA32Image) {
	var builder imgui.GlyphRangesBuilder
	builder.Add(' ', 'ӿ') // Latin, Greek and Cyrillic.
	builder.Add('‐', '›') // Punctuation.
	ranges := builder.Build()
	defer ranges.Free()
	add := func(data []byte, points float64) imgui.Font {
		return io.Fonts().AddFontFromMemoryTTFV(data, float32(math.Round(points*float64(scale))), imgui.DefaultFontConfig, ranges.GlyphRanges)
	}
	add(goregular.TTF, textPoints)
	f := fonts{heading: add(gomedium.TTF, textPoints), small: add(goregular.TTF, smallPoints)}
	io.SetFontGlobalScale(1 / scale)
	io.Fonts().SetTextureID(fontTexture)
	return f, io.Fonts().TextureDataRGBA32()
}
