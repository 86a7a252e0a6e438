//go:build !purego

package kernel

var springsNEON = SpringSet{
	Width: 8, Load: springLoadNEON, Store: springStoreNEON,
	Run: [...]func(*SpringJob){
		springComposeNEON, springPrepareNEON, springAnchorNEON, springCenterNEON, springLineNEON,
		springFloorNEON, springIntegrateNEON, springSphereNEON, springCapsuleNEON, springPlaneNEON,
		springLimitNEON, springFinishNEON, springSeedNEON, springSwingNEON, springShowNEON,
	},
}

func springLoadNEON(job *SpringJob)
func springStoreNEON(job *SpringJob)
func springComposeNEON(job *SpringJob)
func springPrepareNEON(job *SpringJob)
func springAnchorNEON(job *SpringJob)
func springCenterNEON(job *SpringJob)
func springLineNEON(job *SpringJob)
func springFloorNEON(job *SpringJob)
func springIntegrateNEON(job *SpringJob)
func springSphereNEON(job *SpringJob)
func springCapsuleNEON(job *SpringJob)
func springPlaneNEON(job *SpringJob)
func springLimitNEON(job *SpringJob)
func springFinishNEON(job *SpringJob)
func springSeedNEON(job *SpringJob)
func springSwingNEON(job *SpringJob)
func springShowNEON(job *SpringJob)
