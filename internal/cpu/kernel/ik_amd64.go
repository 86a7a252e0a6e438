//go:build !purego

package kernel

var ikAVX2 = IKSet{
	Compose: ikComposeAVX2, Turn: ikTurnAVX2, TurnPartly: ikTurnPartlyAVX2, Raise: ikRaiseAVX2, StartAim: ikStartAimAVX2, Aim: ikAimAVX2,
	TwoBone:   LimbKernel{ikTwoBoneAVX2, ikTwoBonePairAVX2},
	FitFoot:   LimbKernel{ikFitFootAVX2, ikFitFootPairAVX2},
	PlaceFoot: LimbKernel{ikPlaceFootAVX2, ikPlaceFootPairAVX2},
}

func ikComposeAVX2(job *IKJob)
func ikTurnAVX2(job *IKJob)
func ikTurnPartlyAVX2(job *IKJob)
func ikRaiseAVX2(job *IKJob)
func ikPlaceFootAVX2(job *IKJob)
func ikTwoBoneAVX2(job *IKJob)
func ikStartAimAVX2(job *IKJob)
func ikAimAVX2(job *IKJob)
func ikFitFootAVX2(job *IKJob)
func ikTwoBonePairAVX2(job *IKJob)
func ikFitFootPairAVX2(job *IKJob)
func ikPlaceFootPairAVX2(job *IKJob)
