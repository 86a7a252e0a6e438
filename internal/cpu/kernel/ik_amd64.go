//go:build !purego

package kernel

var ikAVX2 = IKSet{
	Compose: ikComposeAVX2, Turn: ikTurnAVX2, TurnPartly: ikTurnPartlyAVX2, Raise: ikRaiseAVX2, PlaceFoot: ikPlaceFootAVX2,
	TwoBone: ikTwoBoneAVX2, StartAim: ikStartAimAVX2, Aim: ikAimAVX2, FitFoot: ikFitFootAVX2,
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
