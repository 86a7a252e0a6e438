//go:build !amd64

package frame

import "github.com/go-gl/mathgl/mgl32"

func setAffines(to []Affine, from []mgl32.Mat4) int { return setAffinesInGo(to, from) }
