//go:build !purego

package kernel

var springsAVX2 = SpringSet{
	Width: 8, Load: springLoadAVX2, Store: springStoreAVX2,
	Run: [...]func(*SpringJob){
		springComposeAVX2, springPrepareAVX2, springAnchorAVX2, springCenterAVX2, springLineAVX2,
		springFloorAVX2, springIntegrateAVX2, springSphereAVX2, springCapsuleAVX2, springPlaneAVX2,
		springLimitAVX2, springFinishAVX2, springSeedAVX2, springSwingAVX2, springShowAVX2,
	},
}

var springsAVX512 = SpringSet{
	Width: 16, Load: springLoadAVX512, Store: springStoreAVX512,
	Run: [...]func(*SpringJob){
		springComposeAVX512, springPrepareAVX512, springAnchorAVX512, springCenterAVX512, springLineAVX512,
		springFloorAVX512, springIntegrateAVX512, springSphereAVX512, springCapsuleAVX512, springPlaneAVX512,
		springLimitAVX512, springFinishAVX512, springSeedAVX512, springSwingAVX512, springShowAVX512,
	},
}

func springLoadAVX2(job *SpringJob)
func springStoreAVX2(job *SpringJob)
func springComposeAVX2(job *SpringJob)
func springPrepareAVX2(job *SpringJob)
func springAnchorAVX2(job *SpringJob)
func springCenterAVX2(job *SpringJob)
func springLineAVX2(job *SpringJob)
func springFloorAVX2(job *SpringJob)
func springIntegrateAVX2(job *SpringJob)
func springSphereAVX2(job *SpringJob)
func springCapsuleAVX2(job *SpringJob)
func springPlaneAVX2(job *SpringJob)
func springLimitAVX2(job *SpringJob)
func springFinishAVX2(job *SpringJob)
func springSeedAVX2(job *SpringJob)
func springSwingAVX2(job *SpringJob)
func springShowAVX2(job *SpringJob)

func springLoadAVX512(job *SpringJob)
func springStoreAVX512(job *SpringJob)
func springComposeAVX512(job *SpringJob)
func springPrepareAVX512(job *SpringJob)
func springAnchorAVX512(job *SpringJob)
func springCenterAVX512(job *SpringJob)
func springLineAVX512(job *SpringJob)
func springFloorAVX512(job *SpringJob)
func springIntegrateAVX512(job *SpringJob)
func springSphereAVX512(job *SpringJob)
func springCapsuleAVX512(job *SpringJob)
func springPlaneAVX512(job *SpringJob)
func springLimitAVX512(job *SpringJob)
func springFinishAVX512(job *SpringJob)
func springSeedAVX512(job *SpringJob)
func springSwingAVX512(job *SpringJob)
func springShowAVX512(job *SpringJob)
